//! Simulated time. The device picks each step; the host only learns of it.

use super::structs::{Moment, Pose, Status, TankFrame};

/// Time is counted in whole ticks, since many GPUs have no double precision.
pub const TICKS_PER_SECOND: f64 = (1u64 << 40) as f64;

/// A step is at most this many times the one before, so the host knows how many it can enqueue
/// without passing a given time.
pub const MAX_STEP_GROWTH: f64 = 1.015625;

/// The device's status as last read, and the steps that led to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub status: Status,
    pub steps: u64,
}

impl Clock {
    pub fn seconds(&self) -> f64 {
        self.status.ticks as f64 / TICKS_PER_SECOND
    }

    /// The last step's length, s.
    pub fn step(&self) -> f64 {
        f64::from(self.status.kick)
    }

    /// Outputs up to this time are past: they cannot be made from the present state.
    pub fn last_step_began(&self) -> f64 {
        if self.steps == 0 {
            f64::NEG_INFINITY
        } else {
            (self.status.ticks - ticks(self.step()).min(self.status.ticks)) as f64 / TICKS_PER_SECOND
        }
    }

    /// Steps of which only the last can reach or pass `time`.
    pub fn safe_steps_to(&self, time: f64) -> u64 {
        let left = time - self.seconds();
        if left <= 0.0 {
            return 0;
        }
        // The sum of a geometric series, less a little for the device's rounding.
        let share = 0.999 * left / self.step() * (1.0 - MAX_STEP_GROWTH.recip());
        (share.ln_1p() / MAX_STEP_GROWTH.ln() + 1.0) as u64
    }

    /// `time` as a moment of the last step, or the nearest that is.
    pub fn moment(&self, time: f64) -> Moment {
        let rewind = if self.steps == 0 { 0.0 } else { (self.seconds() - time).clamp(0.0, self.step()) };
        // Leapfrog velocities belong to the middle of the steps before and after the kick.
        let share_of_kick = if self.steps == 0 { 0.0 } else { (0.5 - rewind / self.step()) as f32 };
        let TankFrame { pose, last_pose, .. } = self.status.tank;
        // The liquid's velocity in the tank has had this share of the change of the tank's own.
        let (velocity, spin) = (
            last_pose.velocity.lerp(pose.velocity, share_of_kick),
            last_pose.spin.lerp(pose.spin, share_of_kick),
        );
        Moment {
            rewind: rewind as f32,
            share_of_kick,
            tank: Pose { velocity, spin, ..pose.rewound(rewind as f32) },
        }
    }
}

pub fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND) as u64
}
