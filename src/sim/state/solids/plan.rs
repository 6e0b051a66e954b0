//! The scene's solids, drains and probes as the device takes them.

use glam::{DQuat, Vec4};
use rayon::prelude::*;

use super::{bodies, forms, motion, pivot, probes};
use crate::error::Result;
use crate::scene::{self, List, ObjectId};
use crate::sim::model::Model;
use crate::sim::state::structs::{Body, Knot, Motion, Pose, Probe, Solid};

/// In spacings. Particles keep half of one from a wall, so they would pass over a thinner drain.
const THINNEST_DRAIN: f64 = 1.0;

/// Making it needs no device, and refuses distance fields that would be too large.
pub struct Plan {
    pub(super) tank_motion: Motion,
    pub(super) knots: Vec<Knot>,
    pub(super) solids: Vec<Solid>,
    pub(super) bodies: Vec<Body>,
    pub(super) fields: forms::Fields,
    pub(super) points: Vec<Vec4>,
    pub(super) probes: Vec<Probe>,
}

impl Plan {
    pub fn new(model: &Model) -> Result<Self> {
        let (scene, origin) = (&model.scene, model.origin);
        let (mut knots, mut points, mut fields) = (Vec::new(), Vec::new(), forms::Fields::default());
        let tank_motion = motion::on_device(
            &scene.motion,
            motion::center(&scene.motion).unwrap_or(origin) - origin,
            &mut knots,
        );
        let (mut solids, mut bodies) = (Vec::new(), Vec::new());
        let mut add = |solid: Solid| {
            bodies.push(Body {
                pose: Pose::at_rest(solid.motion.center.as_dvec3(), DQuat::IDENTITY),
                ..Body::default()
            });
            solids.push(solid);
        };
        let contact_points: Vec<_> = scene.solids.par_iter().map(bodies::contact_points).collect();
        for (index, solid) in scene.solids.iter().enumerate() {
            let (pivot, id) = (pivot(solid), ObjectId { list: List::Solid, index });
            let described = Solid {
                form: fields.add(model, id, &solid.shape, pivot, Some(solid))?,
                motion: motion::on_device(&solid.motion, pivot - origin, &mut knots),
                friction: solid.friction.unwrap_or(-1.0) as f32,
                first_point: points.len() as u32,
                ..bodies::inertia(solid, scene.tank())
            };
            points.extend(contact_points[index].iter().map(|point| point.as_vec3().extend(index as f32)));
            add(described);
        }
        for (index, shape) in scene.drains.iter().enumerate() {
            let (pivot, id) = (shape.bounds().center(), ObjectId { list: List::Drain, index });
            let motion = motion::on_device(&scene::Motion::Still, pivot - origin, &mut knots);
            let thickness =
                shape.bounds().intersection(scene.tank()).map_or(0.0, |within| within.size().min_element());
            let margin = (THINNEST_DRAIN * model.spacing - thickness).max(0.0) as f32;
            add(Solid {
                form: fields.add(model, id, shape, pivot, None)?,
                motion,
                margin,
                ..Solid::default()
            });
        }
        let probes: Vec<_> = (0..scene.probes.len())
            .map(|probe| probes::on_device(model, probe, &mut fields))
            .collect::<Result<_>>()?;
        for (body, solid) in bodies.iter_mut().zip(&scene.solids) {
            let Some(free) = &solid.body else { continue };
            (body.pose.velocity, body.pose.spin) = (free.velocity.as_vec3(), free.spin.as_vec3());
        }
        Ok(Self { tank_motion, knots, solids, bodies, fields, points, probes })
    }
}
