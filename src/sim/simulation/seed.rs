//! The particles at the start: on the lattice, and in hydrostatic balance where they rest on a wall
//! or a solid.

use std::ops::Range;

use glam::{DVec3, I64Vec3};

use crate::error::Result;
use crate::geometry::Line;
use crate::scene::Fill;
use crate::sim::live::LiveValues;
use crate::sim::model::{Model, Obstacles, TIE_BREAK};

/// In spacings. The device's copy of a mesh is rounded and coarsened, so a particle that started
/// nearer might be on the wrong side of it.
const CLEARANCE: f64 = 0.2;

/// Calls `place` with each particle's position, its fill, and whether it rests on the floor or a solid.
pub fn for_each_particle<'a>(
    model: &'a Model,
    live: &LiveValues,
    mut place: impl FnMut(DVec3, &'a Fill, bool) -> Result<()>,
) -> Result<()> {
    let (lattice, tank) = (&model.lattice, model.scene.tank());
    let (axis, obstacles) = (lattice.upright, Obstacles::new(&model.scene));
    let gravity = if model.periodic()[axis] { 0.0 } else { live.gravity[axis] };
    // Heights count against gravity, whichever way that points.
    let up = if gravity > 0.0 { -1.0 } else { 1.0 };
    let has_floor = !model.scene.settings.domain.open[axis + if up > 0.0 { 0 } else { 3 }];
    let floor = if has_floor { (up * tank.min[axis]).min(up * tank.max[axis]) } else { f64::NEG_INFINITY };
    let has_lid = !model.scene.settings.domain.open[axis + if up > 0.0 { 3 } else { 0 }];
    let lid = has_lid.then_some((up * tank.min[axis]).max(up * tank.max[axis]));
    let (pitch, softness) = (lattice.pitch[axis], gravity.abs() / (live.k * live.sums().response()));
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
        // Liquid that reaches a roof may hang from that. It gets its gradient of pressure, but must not come away.
        let hangs = |pool: &Range<f64>| {
            let roofs = column.blocked.iter().filter(|span| span.end.is_finite() && span.start.is_finite());
            let mut roofs = roofs.map(|span| heights(span.clone()).start).chain(lid);
            live.air_pressure > 0.0 && roofs.any(|roof| (roof - pool.end).abs() < pitch)
        };
        let layers = |weight: &dyn Fn(usize) -> f64| -> f64 {
            let weighted = column
                .filled
                .iter()
                .map(|stretch| stretch.layers.clone().count() as f64 * weight(stretch.fill));
            weighted.sum()
        };
        let mass_ratio = |fill: usize| live.liquids[model.scene.fills[fill].phase.liquid].mass_ratio;
        let softness = softness * (layers(&mass_ratio) / layers(&|_| 1.0));
        let clearance = CLEARANCE * lattice.spacing;
        let near_meshes = obstacles.near_meshes(Line::along(axis, point(0)), clearance);
        for stretch in column.liquid {
            for mut point in stretch.layers.clone().map(point) {
                let height = up * point[axis];
                let tops = column.blocked.iter().map(|span| heights(span.clone()).end);
                let base = tops.filter(|&top| top <= height).fold(floor, f64::max);
                let resting = pools.iter().find(|pool| pool.contains(&height) && pool.start < base + pitch);
                if let Some(pool) = resting {
                    let depth = pool.end - base;
                    let stretch = if hangs(pool) { depth / squeezed(depth, depth, softness) } else { 1.0 };
                    point[axis] = up * (base + stretch * squeezed(height - base, depth, softness));
                }
                if near_meshes.iter().any(|span| span.contains(&point[axis])) {
                    point = obstacles
                        .clear_of_meshes(point - TIE_BREAK * lattice.pitch, clearance)
                        .unwrap_or(point);
                }
                place(
                    point - model.origin,
                    &model.scene.fills[stretch.fill],
                    resting.is_some() && gravity != 0.0,
                )?;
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
