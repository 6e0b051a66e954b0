//! How a quantity is spread over the particles: see `kernels/observe/histogram.cl`.

use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::Simulation;
use crate::sim::model::SPACE;

pub const BINS: usize = 64;

/// In the order of [`Field`](crate::param::Field), and then the count of neighbours.
pub const BINNED: [&str; 4] = ["speed", "pressure", "density", "neighbours"];

#[derive(Clone, Debug)]
pub struct Histogram {
    /// Its place in [`BINNED`].
    pub quantity: usize,
    pub unit: &'static str,
    pub low: f64,
    /// Of a bin. The first and last also hold what lies beyond them.
    pub width: f64,
    pub counts: Vec<u64>,
}

impl Simulation {
    /// A state that has been put back has no neighbour map until its next step.
    pub fn can_bin(&self, quantity: usize) -> bool {
        BINNED[quantity] != "neighbours" || !self.is_restored
    }

    pub fn histogram(&self, quantity: usize) -> Result<Histogram> {
        let (live, bins) = (&self.live, BINS as f64);
        let top_pressure = live.ro0 * live.specific_energy();
        let most_neighbours = 1.25 * SPACE.ball(live.support);
        let (unit, low, width) = [
            ("m/s", 0.0, 1.5 * live.fall_speed() / bins),
            ("Pa", 0.0, 1.5 * top_pressure / bins),
            ("kg/m³", live.ro0 - 2.0 * top_pressure / live.k, 4.0 * top_pressure / live.k / bins),
            ("", -0.5, (most_neighbours / bins).ceil()),
        ][quantity];
        let (moment, teams, state) =
            (self.clock.moment(self.clock.seconds()), self.gpu.team_count(), &self.state);
        let parts = Buffer::<u32>::new(&self.gpu, teams * BINS)?;
        self.observer.count_in_bins.launch_teams(
            teams,
            &[
                &self.at(&moment),
                &state.grid,
                &state.cell_start,
                &state.map,
                &state.map_extent,
                &(quantity as u32),
                &(low as f32),
                &(width as f32),
                &parts,
            ],
        )?;
        let parts = parts.read_all()?;
        let counts = (0..BINS).map(|bin| parts[bin..].iter().step_by(BINS).copied().map(u64::from).sum());
        Ok(Histogram { quantity, unit, low, width, counts: counts.collect() })
    }
}
