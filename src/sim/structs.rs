//! What the host and the kernels share. Positions are relative to the model's origin.

use glam::Vec3;

crate::gpu::device_structs! {
    /// The live values. Kernels get a copy with each launch, so a slider needs no rebuild.
    Params {
        tank_min: Vec3,
        tank_max: Vec3,
        gravity: Vec3,
        h: f32,
        inverse_h: f32,
        /// Between particles at the present rest density.
        spacing: f32,
        ro0: f32,
        inverse_ro0: f32,
        k: f32,
        viscosity: f32,
        friction: f32,
        speed_loss: f32,
        /// Turns a sum of `smoothing` into a density.
        density_scale: f32,
        /// Turns `smoothing_slope` × offset into −m ∇W.
        slope_scale: f32,
        sound_damping: f32,
        artificial_viscosity: f32,
        max_step: f32,
        /// The farthest that a particle may move in a step.
        max_move: f32,
        /// A particle faster than this has diverged.
        runaway_speed: f32,
    }

    /// How space maps to the cell table: see `kernels/lib/grid.cl`.
    Grid {
        cells_per_metre: Vec3,
        cell_over_h: Vec3,
        /// The tank's size, for its periodic axes.
        period: Vec3,
        cells_per_h: f32,
        h_squared: f32,
        /// Cells in a row of the table.
        columns: u32,
        column_offset: i32,
        rows_y: i32,
        rows_z: i32,
        stride_y: u32,
        stride_z: u32,
        /// How many places a row can start at.
        row_starts: u32,
        /// Words of the neighbour map a particle.
        map_words: u32,
    }

    /// The part of the state that is not a particle's. The host reads it after a batch of steps.
    Status {
        ticks: u64,
        diverged_ticks: u64,
        /// Particles alive.
        count: u32,
        /// Seconds that the step moves the particles for.
        drift: f32,
        /// Seconds that it accelerates them for: the same, except at the start.
        kick: f32,
        /// The bits of the greatest speed, if it shortens the next step; else 0.
        fastest: u32,
        diverged: u32,
        diverged_at: Vec3,
    }

    /// The sort's notes on a particle, and on the slot with the same index.
    Ticket {
        cell: u32,
        arrival: u32,
        member: u32,
    }

    /// A time within the last step.
    Moment {
        /// Seconds before the step's end.
        rewind: f32,
        /// How much of the step's change of velocity has happened by then.
        share_of_kick: f32,
    }

    /// A particle as outputs see it.
    Sample {
        position: Vec3,
        velocity: Vec3,
        density: f32,
        pressure: f32,
    }
}
