//! Lays space out in the cell table, whose length follows the particle count and not the tank.

use glam::{BVec3, DVec3};

use super::Layout;
use super::structs::Grid;
use crate::geometry::R2;
use crate::sim::model::Model;

/// Cells along x in one h. Finer cells trim each run closer to the sphere of neighbours.
pub const CELLS_PER_H: u32 = 4;

/// A scattered row takes at most this share of the table, so that those around a point can stay apart.
const SCATTERED_ROWS: u32 = 64;

/// In h. Few candidates are over 2h away along an axis, so few wrap around to look near.
pub const TAG_RANGE: f64 = 3.0;

/// In h. A mirror image's neighbour is at most 3h away, and must not wrap around to within h.
const PACKED_RANGE: f64 = 4.1;

pub fn layout(model: &Model, sizes: &Layout, h: f64) -> Grid {
    let (tank, periodic) = (model.tank(), BVec3::from(model.periodic()));
    let finest = DVec3::new(h / f64::from(CELLS_PER_H), h, h);
    // Whole cells span a periodic axis; elsewhere there is a margin for the rows that look past a wall.
    let margin = DVec3::new(f64::from(2 * CELLS_PER_H + 2), 3.0, 3.0);
    let cells = DVec3::select(
        periodic,
        (tank.size() / finest + 1e-9).floor(),
        (tank.size() / finest).ceil() + margin,
    );
    let table = sizes.cells as u32 - 1;

    // A range that fits whole times into a periodic axis wraps with it.
    let range = |least: f64| {
        DVec3::select(
            periodic,
            tank.size() / (tank.size() / least).floor().max(DVec3::ONE),
            DVec3::splat(least),
        )
    };
    let with_rows = |columns: u32, cells_x: f64, (stride_y, stride_z): (f64, f64)| {
        let cell = DVec3::select(periodic, tank.size() / cells.with_x(cells_x), finest);
        let fixed_point = |fraction: f64| (fraction.fract() * 2f64.powi(32)) as u32;
        Grid {
            cells_per_metre: cell.recip().as_vec3(),
            shift: (-tank.min / cell).fract_gl().with_x(0.0).as_vec3(),
            cell_over_h: (cell / h).as_vec3(),
            period: tank.size().as_vec3(),
            tag_laps: range(TAG_RANGE * h).recip().as_vec3(),
            packed_laps: range(PACKED_RANGE * h).recip().as_vec3(),
            packed_step: (range(PACKED_RANGE * h) / 2f64.powi(32)).as_vec3(),
            cells_per_h: (h / cell.x).min(f64::from(CELLS_PER_H)) as f32,
            h_squared: (h * h) as f32,
            columns,
            column_offset: CELLS_PER_H as i32 + 1 - (tank.min.x / cell.x).floor() as i32,
            rows_y: cells.y as i32,
            rows_z: cells.z as i32,
            stride_y: fixed_point(stride_y),
            stride_z: fixed_point(stride_z),
            row_starts: table.saturating_sub(columns),
            map_words: sizes.map_words as u32,
            plane: sizes.slots as u32,
        }
    };

    // In order, rows that are near in space are near in memory. That needs room for the liquid's depth.
    let row = (cells.x + 2.0) / (f64::from(table) - cells.x);
    let depth = (model.liquid.size().y / h).ceil().max(5.0);
    let in_order = (row > 0.0 && row * cells.z * depth <= 1.0)
        .then(|| with_rows(cells.x as u32, cells.x, (row * cells.z, row)));

    // Otherwise the R2 sequence spreads any block of rows evenly over the table.
    let laps = (cells.x / f64::from(table / SCATTERED_ROWS)).ceil();
    let columns = (cells.x / laps).floor();
    let scattered = (1..).map(|turn| {
        with_rows(columns as u32, columns * laps, (R2.0 * f64::from(turn), R2.1 * f64::from(turn)))
    });
    in_order.into_iter().chain(scattered).find(|grid| keeps_rows_apart(grid, periodic)).unwrap_or_default()
}

/// Whether the 25 rows around any point lie apart in the table; if not, a neighbour could count twice.
fn keeps_rows_apart(grid: &Grid, periodic: BVec3) -> bool {
    let steps = |rows: i32, wraps: bool| {
        let laps = move |step| [step, step - rows, step + rows].into_iter().take(if wraps { 3 } else { 1 });
        (-4..=4).flat_map(laps).filter(move |step: &i32| !wraps || step.abs() < rows)
    };
    steps(grid.rows_y, periodic.y).all(|dy| {
        steps(grid.rows_z, periodic.z).filter(|&dz| (dy, dz) != (0, 0)).all(|dz| {
            let fraction =
                (dy as u32).wrapping_mul(grid.stride_y).wrapping_add((dz as u32).wrapping_mul(grid.stride_z));
            (u64::from(fraction.min(fraction.wrapping_neg())) * u64::from(grid.row_starts)) >> 32
                >= u64::from(grid.columns)
        })
    })
}
