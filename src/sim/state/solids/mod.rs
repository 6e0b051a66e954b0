//! Solids and drains on the device: see `kernels/solids/`.

mod bodies;
mod forms;
mod motion;
mod plan;
mod probes;
mod terrain;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

pub use bodies::{CONTACT_TEAMS, pivot};
pub use forms::field_scale;
pub use plan::Plan;
pub use terrain::raise_terrain;

use super::structs::{Body, Contact, Knot, Motion, Probe, Solid};
use crate::error::Result;
use crate::geometry::{BRICK_CELLS, INSIDE, OUTSIDE};
use crate::gpu::{Buffer, Gpu, Group, Recipe};
use crate::sim::model::Model;

/// Of a body: one for each octant of its surface and each axis.
const CONTACT_SLOTS: usize = 24;

/// Five vectors and two numbers: see `kernels/solids/impulses.cl`.
const IMPULSE_VALUES: usize = 17;

/// So few particles share a sum that it can neither overflow nor hold them up.
pub fn impulse_buckets(model: &Model) -> usize {
    (model.supply.capacity as usize).div_ceil(1 << 15).max(2)
}

/// In the books of the solids and the tank together.
pub fn book_values(model: &Model) -> usize {
    (model.scene.solids.len() + 1) * impulse_buckets(model) * IMPULSE_VALUES
}

/// Adds the numbers that the kernels share with this module.
pub fn define(recipe: Recipe) -> Recipe {
    recipe
        .define("CONTACT_SLOTS", CONTACT_SLOTS)
        .define("CONTACT_POINTS", bodies::CONTACT_POINTS)
        .define("CONTACT_TEAMS", CONTACT_TEAMS)
        .define("SURFACE_PATCHES", bodies::SURFACE_PATCHES)
        .define("IMPULSE_VALUES", IMPULSE_VALUES)
        .define("CORNER_ROUNDING", format!("{}f", forms::CORNER_ROUNDING))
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
    /// The middle of each one's shape, in its own frame.
    middles: Vec<Vec3>,
    /// A book for each solid, and then the tank's.
    pub impulses: Buffer<i32>,
    fields: forms::DeviceFields,
    /// On the free bodies' surfaces: a place in the body's frame, and the body's number.
    pub points: Buffer<Vec4>,
    pub patches: Buffer<Vec4>,
    pub contact_keys: Buffer<u32>,
    pub contacts: Buffer<Contact>,
    pub probes: Buffer<Probe>,
}

impl World {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let Plan { tank_motion, knots, solids, bodies, fields, points, probes } = Plan::new(model)?;
        let scene = &model.scene;
        let count = scene.solids.len();
        Ok(Self {
            tank_motion,
            middles: solids.iter().map(|solid| solid.form.middle).collect(),
            probes: Buffer::from_slice(gpu, &probes)?,
            knots: Buffer::from_slice(gpu, &knots)?,
            solids: Buffer::from_slice(gpu, &solids)?,
            bodies: Buffer::from_slice(gpu, &bodies)?,
            impulses: Buffer::new(gpu, book_values(model))?,
            fields: fields.upload(gpu)?,
            points: Buffer::from_slice(gpu, &points)?,
            patches: Buffer::from_slice(
                gpu,
                &scene.solids.par_iter().flat_map_iter(bodies::patches).collect::<Vec<_>>(),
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

    pub fn forget_impulses(&self) -> Result<()> {
        self.impulses.fill(self.impulses.len(), 0)
    }

    /// Outputs need each body's middle before the next step has worked it out.
    pub fn put_back(&self, bodies: impl Iterator<Item = Body>) -> Result<()> {
        let placed = bodies.zip(&self.middles).map(|(body, middle)| Body {
            middle: body.pose.placement().transform_point3(middle.as_dvec3()).as_vec3(),
            ..body
        });
        self.bodies.write(0, &Vec::from_iter(placed))
    }

    pub fn bytes(&self) -> u64 {
        let forms::DeviceFields { bricks, nodes, list_starts, lists, triangles } = &self.fields;
        let fields = bricks.bytes() + nodes.bytes() + list_starts.bytes() + lists.bytes() + triangles.bytes();
        fields + self.knots.bytes() + self.points.bytes() + self.patches.bytes() + self.contacts.bytes()
    }
}
