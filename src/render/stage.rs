//! What there is to draw besides the vertices.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3};

use super::{Legend, Scenery};
use crate::error::Result;
use crate::geometry::Bounds;
use crate::param::Settings;
use crate::sim::{Poses, Simulation};

#[derive(Clone, Debug)]
pub struct Stage {
    /// The point of the scene that the vertices, the tank and the camera count from.
    pub origin: DVec3,
    /// At rest.
    pub tank: Bounds,
    /// Between particles at rest, m.
    pub spacing: f64,
    pub particles: usize,
    /// Liquid beyond this corner is hidden, in the frame of the tank at rest.
    pub cut: DVec3,
    pub legend: Legend,
    pub scenery: Arc<Scenery>,
    pub poses: Poses,
    /// The numbers of the solids that are free.
    pub free_bodies: Vec<usize>,
}

impl Stage {
    pub fn new(
        simulation: &Simulation,
        time: f64,
        settings: &Settings,
        scenery: &Arc<Scenery>,
    ) -> Result<Self> {
        let (model, solids) = (&simulation.model, &simulation.model.scene.solids);
        Ok(Self {
            origin: model.origin,
            tank: model.tank(),
            spacing: simulation.liquid.spacing,
            particles: simulation.count(),
            cut: DVec3::select(
                settings.view.cut.cmpgt(DVec3::ZERO),
                model.tank().max - settings.view.cut * model.tank().size(),
                DVec3::splat(f32::MAX.into()),
            ),
            legend: Legend::new(settings.view.color_by, &simulation.liquid),
            scenery: scenery.clone(),
            poses: simulation.poses(time)?,
            free_bodies: (0..solids.len()).filter(|&solid| solids[solid].body.is_some()).collect(),
        })
    }

    /// A `placement` in the scene's coordinates, as a shader takes it.
    pub(super) fn matrix(&self, placement: DAffine3) -> [[f32; 4]; 4] {
        let shift = DAffine3::from_translation(self.origin);
        DMat4::from(shift.inverse() * placement * shift).as_mat4().to_cols_array_2d()
    }
}
