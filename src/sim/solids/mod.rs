//! Solids and drains on the device: see `kernels/solids/`.

mod bodies;
mod forms;
mod motion;
mod probes;
mod terrain;

use glam::{DQuat, Vec4};

pub use bodies::pivot;
pub use forms::field_scale;
pub use terrain::raise_terrain;

use super::model::Model;
use super::structs::{Body, Contact, Knot, Motion, Pose, Probe, Solid};
use crate::error::Result;
use crate::geometry::{BRICK_CELLS, INSIDE, OUTSIDE};
use crate::gpu::{Buffer, Gpu, Group, Recipe};
use crate::scene::{self, List, ObjectId};

/// Of a body: one for each octant of its surface and each axis.
const CONTACT_SLOTS: usize = 24;

/// Four vectors: see `kernels/solids/impulses.cl`.
const IMPULSE_VALUES: usize = 12;

/// So few particles share a sum that it can neither overflow nor hold them up.
pub fn impulse_buckets(model: &Model) -> usize {
    (model.supply.capacity as usize).div_ceil(1 << 15).max(2)
}

/// Adds the numbers that the kernels share with this module.
pub fn define(recipe: Recipe) -> Recipe {
    recipe
        .define("CONTACT_SLOTS", CONTACT_SLOTS)
        .define("SURFACE_PATCHES", bodies::SURFACE_PATCHES)
        .define("IMPULSE_VALUES", IMPULSE_VALUES)
        .define("NO_SOLID", probes::NO_SOLID)
        .define("BRICK_CELLS", BRICK_CELLS)
        .define("BRICK_INSIDE", INSIDE)
        .define("BRICK_OUTSIDE", OUTSIDE)
        .enumerate("FORM", &forms::KINDS)
        .enumerate("MOTION", &motion::KINDS)
}

pub struct World {
    pub tank_motion: Motion,
    pub knots: Buffer<Knot>,
    /// The solids, then the drains.
    solids: Buffer<Solid>,
    pub bodies: Buffer<Body>,
    impulses: Buffer<i32>,
    fields: forms::DeviceFields,
    /// On the free bodies' surfaces: a place in the body's frame, and the body's number.
    pub points: Buffer<Vec4>,
    pub point_count: usize,
    pub patches: Buffer<Vec4>,
    pub contact_keys: Buffer<u32>,
    pub contacts: Buffer<Contact>,
    pub probes: Buffer<Probe>,
}

impl World {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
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
        for (index, solid) in scene.solids.iter().enumerate() {
            let (pivot, id) = (pivot(solid), ObjectId { list: List::Solid, index });
            let described = Solid {
                form: fields.add(model, id, &solid.shape, pivot, Some(solid))?,
                motion: motion::on_device(&solid.motion, pivot - origin, &mut knots),
                friction: solid.friction.unwrap_or(-1.0) as f32,
                first_point: points.len() as u32,
                ..bodies::inertia(solid)
            };
            points.extend(
                bodies::contact_points(solid).iter().map(|point| point.as_vec3().extend(index as f32)),
            );
            add(described);
        }
        for (index, shape) in scene.drains.iter().enumerate() {
            let (pivot, id) = (shape.bounds().center(), ObjectId { list: List::Drain, index });
            let motion = motion::on_device(&scene::Motion::Still, pivot - origin, &mut knots);
            add(Solid { form: fields.add(model, id, shape, pivot, None)?, motion, ..Solid::default() });
        }
        let probes: Vec<_> = (0..scene.probes.len())
            .map(|probe| probes::on_device(model, probe, &mut fields))
            .collect::<Result<_>>()?;
        let count = scene.solids.len();
        Ok(Self {
            tank_motion,
            probes: Buffer::from_slice(gpu, &probes)?,
            knots: Buffer::from_slice(gpu, &knots)?,
            solids: Buffer::from_slice(gpu, &solids)?,
            bodies: Buffer::from_slice(gpu, &bodies)?,
            impulses: Buffer::new(gpu, count * impulse_buckets(model) * IMPULSE_VALUES)?,
            fields: fields.upload(gpu, model)?,
            points: Buffer::from_slice(gpu, &points)?,
            point_count: points.len(),
            patches: Buffer::from_slice(
                gpu,
                &scene.solids.iter().flat_map(bodies::patches).collect::<Vec<_>>(),
            )?,
            contact_keys: Buffer::new(gpu, count * CONTACT_SLOTS)?,
            contacts: Buffer::new(gpu, count * CONTACT_SLOTS)?,
        })
    }

    /// `WORLD_ARGUMENTS`
    pub fn arguments(&self) -> Group<'_, 8> {
        let forms::DeviceFields { bricks, nodes, list_starts, lists, triangles } = &self.fields;
        Group([&self.solids, &self.bodies, &self.impulses, bricks, nodes, list_starts, lists, triangles])
    }

    pub fn bytes(&self) -> u64 {
        let forms::DeviceFields { bricks, nodes, list_starts, lists, triangles } = &self.fields;
        let fields = bricks.bytes() + nodes.bytes() + list_starts.bytes() + lists.bytes() + triangles.bytes();
        fields
            + self.knots.bytes()
            + self.impulses.bytes()
            + self.points.bytes()
            + self.patches.bytes()
            + self.contacts.bytes()
    }
}
