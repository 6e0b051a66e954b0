//! The particles at the start: on the lattice, and in hydrostatic balance where they rest on a wall
//! or a solid.

use std::ops::Range;

use glam::{DVec3, I64Vec3};

use super::lattice::TIE_BREAK;
use super::liquid::Liquid;
use super::model::Model;
use super::obstacles::Obstacles;
use crate::error::Result;
use crate::geometry::Line;
use crate::scene::Fill;

/// In spacings. The device's copy of a mesh is rounded and coarsened, so a particle that started
/// nearer might be on the wrong side of it.
const CLEARANCE: f64 = 0.2;

/// Calls `place` with each particle's position and fill.
pub fn for_each_particle<'a>(
    model: &'a Model,
    liquid: &Liquid,
    mut place: impl FnMut(DVec3, &'a Fill) -> Result<()>,
) -> Result<()> {
    let (lattice, tank) = (&model.lattice, model.scene.tank());
    let (axis, obstacles) = (lattice.upright, Obstacles::new(&model.scene));
    let gravity = if model.periodic()[axis] { 0.0 } else { liquid.gravity[axis] };
    // Heights count against gravity, whichever way that points.
    let up = if gravity > 0.0 { -1.0 } else { 1.0 };
    let floor = (up * tank.min[axis]).min(up * tank.max[axis]);
    let (pitch, softness) = (lattice.pitch[axis], gravity.abs() / (liquid.k * liquid.sums().response()));
    let heights =
        |span: Range<f64>| (up * span.start).min(up * span.end)..(up * span.start).max(up * span.end);
    lattice.for_each_column(&model.scene, |column| {
        let point = |layer| lattice.point(column.index + I64Vec3::AXES[axis] * layer);
        let pools: Vec<_> = column
            .filled
            .chunk_by(|a, b| a.layers.end == b.layers.start)
            .map(|unbroken| {
                heights(
                    point(unbroken[0].layers.start)[axis] - pitch / 2.0
                        ..point(unbroken[unbroken.len() - 1].layers.end)[axis] - pitch / 2.0,
                )
            })
            .collect();
        let layers = |weight: &dyn Fn(usize) -> f64| -> f64 {
            let weighted = column
                .filled
                .iter()
                .map(|stretch| stretch.layers.clone().count() as f64 * weight(stretch.fill));
            weighted.sum()
        };
        let inertia = |fill: usize| {
            model.scene.fills[fill]
                .tint
                .liquid
                .checked_sub(1)
                .map_or(1.0, |number| liquid.further[number].inertia)
        };
        let softness = softness * (layers(&inertia) / layers(&|_| 1.0));
        let clearance = CLEARANCE * lattice.spacing;
        let near_meshes = obstacles.near_meshes(Line::along(axis, point(0)), clearance);
        for stretch in column.liquid {
            for mut point in stretch.layers.clone().map(point) {
                let height = up * point[axis];
                let tops = column.blocked.iter().map(|span| heights(span.clone()).end);
                let base = tops.filter(|&top| top <= height).fold(floor, f64::max);
                if let Some(pool) =
                    pools.iter().find(|pool| pool.contains(&height) && pool.start < base + pitch / 2.0)
                {
                    point[axis] = up * (base + squeezed(height - base, pool.end - base, softness));
                }
                if near_meshes.iter().any(|span| span.contains(&point[axis])) {
                    point = obstacles
                        .clear_of_meshes(point - TIE_BREAK * lattice.pitch, clearance)
                        .unwrap_or(point);
                }
                place(point - model.origin, &model.scene.fills[stretch.fill])?;
            }
        }
        Ok(())
    })
}

/// Where `height` in an unsqueezed column comes to rest. The liquid above it, d deep, gives
/// ρ/ro0 = 1 + softness · d; this is the integral of the inverse.
fn squeezed(height: f64, depth: f64, softness: f64) -> f64 {
    if softness * depth < 1e-12 {
        return height;
    }
    (softness * height / (1.0 + softness * (depth - height))).ln_1p() / softness
}
