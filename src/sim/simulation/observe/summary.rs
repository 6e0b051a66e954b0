//! A few numbers that sum the liquid up.

use glam::DVec3;

use crate::error::Result;
use crate::sim::Simulation;
use crate::sim::state::Field;
use crate::sim::state::structs::Totals;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The mean of max(ρ/ro0 − 1, 0).
    pub mean_compression: f64,
    /// The mean of |p|, Pa.
    pub mean_pressure: f64,
    pub max_speed: f64,
    pub rms_speed: f64,
    /// The same, as seen from the tank.
    pub speed_in_tank: f64,
    /// Kinetic and potential, J. The potential counts from the tank's lowest corner.
    pub energy: f64,
    /// What its stiffness stores, J.
    pub elastic_energy: f64,
    /// About the model's origin, kg m²/s.
    pub angular_momentum: DVec3,
}

impl Simulation {
    pub fn summary(&self) -> Result<Summary> {
        let (moment, totals) = (self.clock.moment(self.clock.seconds()), &self.observer.totals);
        let phase = &self.state.particles[Field::Phase];
        self.observer.summarise.launch_teams(totals.len(), &[&self.at(&moment), phase, totals])?;
        let (teams, count, mass) = (totals.read_all()?, self.count().max(1) as f64, self.model.mass);
        let sum = |part: fn(&Totals) -> f32| teams.iter().map(|team| f64::from(part(team))).sum::<f64>();
        Ok(Summary {
            mean_compression: sum(|team| team.compression) / count,
            mean_pressure: sum(|team| team.pressure) / count,
            max_speed: teams.iter().map(|team| f64::from(team.top_speed_squared)).fold(0.0, f64::max).sqrt(),
            rms_speed: (2.0 * sum(|team| team.kinetic) / count).sqrt(),
            speed_in_tank: (2.0 * sum(|team| team.kinetic_in_tank) / count).sqrt(),
            energy: mass * (sum(|team| team.kinetic) + sum(|team| team.potential)),
            elastic_energy: mass * sum(|team| team.elastic),
            angular_momentum: mass * teams.iter().map(|team| team.angular_momentum.as_dvec3()).sum::<DVec3>(),
        })
    }
}
