//! What there is to draw besides the vertices.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use glam::{DAffine3, DMat4, DVec3};

use super::{Layout, Legend, Look, Scenery, Studio};
use crate::error::Result;
use crate::geometry::Bounds;
use crate::param::{FurtherLiquids, Settings, View};
use crate::sim::{Poses, Simulation};

static SERIALS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct Stage {
    /// No two stages have the same.
    pub serial: u64,
    pub time: f64,
    /// Its number in a recording.
    pub frame: Option<u64>,
    pub view: View,
    pub layout: Layout,
    /// These two are for the water and traced styles.
    pub look: Look,
    pub studio: Option<Arc<Mutex<Studio>>>,
    /// The side of a cube that holds the liquid, m.
    pub liquid_size: f64,
    /// The point of the scene that the vertices, the tank and the camera count from.
    pub origin: DVec3,
    /// At rest.
    pub tank: Bounds,
    /// Between particles at rest, m.
    pub spacing: f64,
    /// Liquid beyond this corner is hidden, in the frame of the tank at rest.
    pub cut: DVec3,
    pub legend: Legend,
    /// Whether there are several liquids, or dye.
    pub is_tinted: bool,
    pub liquids: FurtherLiquids,
    pub further_count: usize,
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
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            time,
            frame: None,
            view: settings.view.clone(),
            layout: Layout::default(),
            look: Look::default(),
            studio: None,
            liquid_size: model.particles_across().max(1.0) * model.lattice.spacing,
            origin: model.origin,
            tank: model.tank(),
            spacing: simulation.live.spacing,
            cut: DVec3::select(
                settings.view.cut.cmpgt(DVec3::ZERO),
                model.tank().max - settings.view.cut * model.tank().size(),
                DVec3::splat(f32::MAX.into()),
            ),
            legend: Legend::new(settings.view.color_by, &simulation.live),
            is_tinted: simulation.phases().is_some(),
            liquids: settings.liquids.clone(),
            further_count: model.scene.liquids.len(),
            scenery: scenery.clone(),
            poses: simulation.poses(time)?,
            free_bodies: (0..solids.len()).filter(|&solid| solids[solid].body.is_some()).collect(),
        })
    }

    /// The sRGB colours of the dye, and then of each liquid.
    pub(super) fn palette(&self) -> impl Iterator<Item = DVec3> {
        [self.view.dye_color, self.view.color]
            .into_iter()
            .chain(self.liquids.0[..self.further_count].iter().map(|liquid| liquid.color))
    }

    /// A `placement` in the scene's coordinates, as it acts on points that count from the origin.
    pub(super) fn local(&self, placement: DAffine3) -> DAffine3 {
        let shift = DAffine3::from_translation(self.origin);
        shift.inverse() * placement * shift
    }

    /// The same, as a shader takes it.
    pub(super) fn matrix(&self, placement: DAffine3) -> [[f32; 4]; 4] {
        DMat4::from(self.local(placement)).as_mat4().to_cols_array_2d()
    }
}
