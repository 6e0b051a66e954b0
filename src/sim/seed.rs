//! The particles at the start: on the lattice, and in hydrostatic balance where they rest on a wall.

use std::ops::Range;

use glam::{DVec3, I64Vec3};

use super::lattice::Stretch;
use super::liquid::Liquid;
use super::model::Model;
use crate::error::Result;

/// Calls `place` with each particle's position and velocity.
pub fn for_each_particle(
    model: &Model,
    liquid: &Liquid,
    mut place: impl FnMut(DVec3, DVec3) -> Result<()>,
) -> Result<()> {
    let (lattice, tank) = (&model.lattice, model.scene.tank());
    let axis = lattice.upright;
    let gravity = if model.periodic()[axis] { 0.0 } else { liquid.gravity[axis] };
    let floor = if gravity < 0.0 { tank.min[axis] } else { tank.max[axis] };
    let all_layers = lattice.layers(axis, tank.min[axis]..tank.max[axis]);
    let softness = gravity.abs() / (liquid.k * liquid.sums().response());
    lattice.for_each_column(&model.scene, |index, column| {
        let resting = resting_layers(column, &all_layers, gravity);
        let depth = (resting.end - resting.start) as f64 * lattice.pitch[axis];
        for stretch in column {
            for layer in stretch.layers.clone() {
                let mut point = lattice.point(index + I64Vec3::AXES[axis] * layer);
                if resting.contains(&layer) {
                    point[axis] =
                        floor - gravity.signum() * squeezed((point[axis] - floor).abs(), depth, softness);
                }
                place(point - model.origin, model.scene.fills[stretch.fill].velocity)?;
            }
        }
        Ok(())
    })
}

/// The unbroken layers of a column that start at the wall toward which gravity points.
fn resting_layers(column: &[Stretch], all: &Range<i64>, gravity: f64) -> Range<i64> {
    if gravity < 0.0 {
        all.start
            ..column
                .iter()
                .fold(all.start, |top, next| if next.layers.start == top { next.layers.end } else { top })
    } else if gravity > 0.0 {
        column.iter().rfold(all.end, |top, next| if next.layers.end == top { next.layers.start } else { top })
            ..all.end
    } else {
        0..0
    }
}

/// Where `height` in an unsqueezed column comes to rest. The liquid above it, d deep, gives
/// ρ/ro0 = 1 + softness · d; this is the integral of the inverse.
fn squeezed(height: f64, depth: f64, softness: f64) -> f64 {
    (softness * height / (1.0 + softness * (depth - height))).ln_1p() / softness
}
