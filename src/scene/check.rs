//! Checks that span several keys.

use super::Scene;
use crate::error::{Error, Result};
use crate::param::{AXES, domain};
use crate::text;

impl Scene {
    pub fn check(&self) -> Result<()> {
        self.check_tank()?;
        let tank = self.tank();
        match self.fills.iter().position(|fill| fill.shape.bounds().intersection(tank).is_none()) {
            None => Ok(()),
            Some(index) => {
                let error = Error::input(format!("fill.{index} lies outside the tank")).help(format!(
                    "move it between domain.min = {} and domain.max = {}, or enlarge the tank",
                    text::point(tank.min),
                    text::point(tank.max)
                ));
                Err(self.blame(&[&format!("fill.{index}")], error))
            }
        }
    }

    pub(super) fn check_tank(&self) -> Result<()> {
        let tank = self.tank();
        match (0..3).find(|&axis| tank.size()[axis] <= 0.0) {
            None => Ok(()),
            Some(axis) => {
                let error = Error::input(format!("the tank has no size along {}", AXES[axis]))
                    .help("make each number of domain.max greater than that of domain.min");
                Err(self.blame(&[domain::max.key, domain::min.key], error))
            }
        }
    }
}
