//! A path through poses at given times: straight from each to the next, with its corners rounded, or driven by a log.

use glam::{DQuat, DVec3};

/// Times that differ by less are one, s.
const SAME_MOMENT: f64 = 1e-8;

/// A waypoint's acceleration is steady, so a short log is cut into about this many pieces to follow a ramp.
const LEAST_PIECES: usize = 1000;

/// A pose, and how it moves on from there until the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waypoint {
    pub time: f64,
    pub shift: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    pub acceleration: DVec3,
    pub spin_rate: DVec3,
}

impl Waypoint {
    /// Where it has come to in so many `seconds`.
    fn after(self, seconds: f64) -> Self {
        let (velocity, spin) =
            (self.velocity + seconds * self.acceleration, self.spin + seconds * self.spin_rate);
        let shift = self.shift + seconds * velocity.midpoint(self.velocity);
        let rotation = DQuat::from_scaled_axis(seconds * spin.midpoint(self.spin)) * self.rotation;
        Self { time: self.time + seconds, shift, rotation, velocity, spin, ..self }
    }
}

/// A row of a log: a velocity, and an acceleration whose sum adds to that.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub time: f64,
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

fn at(path: &[Waypoint], time: f64) -> Waypoint {
    let from = path[path.partition_point(|waypoint| waypoint.time <= time + SAME_MOMENT).saturating_sub(1)];
    Waypoint { time, ..from.after(time - from.time) }
}

/// Adds the travel of a log to a `path`, from time 0 on. The log's rates change steadily from row to row, and its
/// velocity holds before the first and after the last.
pub(super) fn driven(path: &[Waypoint], log: &[Rates]) -> Vec<Waypoint> {
    let start = Waypoint { time: log[0].time, velocity: log[0].velocity, ..Waypoint::default() };
    let (mut travel, mut now) = (vec![start.after(-start.time.max(0.0) - 1.0)], start);
    let pieces = LEAST_PIECES.div_ceil(log.len());
    for [from, to] in log.array_windows() {
        let seconds = to.time - from.time;
        for piece in 0..pieces {
            let middle = (piece as f64 + 0.5) / pieces as f64;
            now.acceleration =
                (to.velocity - from.velocity) / seconds + from.acceleration.lerp(to.acceleration, middle);
            travel.push(now);
            now = now.after(seconds / pieces as f64);
        }
    }
    travel.push(Waypoint { acceleration: DVec3::ZERO, ..now });

    let mut times = Vec::from_iter(path.iter().chain(&travel).map(|waypoint| waypoint.time.max(0.0)));
    times.sort_by(f64::total_cmp);
    times.dedup_by(|late, early| *late - *early < SAME_MOMENT);
    let origin = at(&travel, 0.0).shift;
    let both = |time| {
        let (own, added) = (at(path, time), at(&travel, time));
        Waypoint {
            shift: own.shift + added.shift - origin,
            velocity: own.velocity + added.velocity,
            acceleration: own.acceleration + added.acceleration,
            ..own
        }
    };
    times.into_iter().map(both).collect()
}

/// Gives each but the last the velocity and spin that take it to the next.
pub(super) fn join(waypoints: &mut [Waypoint]) {
    for index in 1..waypoints.len() {
        let (to, from) = (waypoints[index], &mut waypoints[index - 1]);
        let (turn, seconds) = (to.rotation * from.rotation.inverse(), to.time - from.time);
        let turn = if turn.w < 0.0 { -turn } else { turn };
        from.velocity = (to.shift - from.shift) / seconds;
        from.spin = turn.xyz().normalize_or_zero() * 2.0 * turn.xyz().length().atan2(turn.w) / seconds;
    }
}

/// The velocity changes steadily around each waypoint, over the shorter of its two legs. For evenly spaced ones that is
/// the quadratic B-spline, which gives a sampled parabola its exact acceleration.
pub(super) fn rounded(straight: &[Waypoint]) -> Vec<Waypoint> {
    let mut waypoints = vec![straight[0]];
    for (index, &corner) in straight.iter().enumerate().skip(1) {
        let before = straight[index - 1];
        let leg = corner.time - before.time;
        let reach = straight.get(index + 1).map_or(leg, |next| leg.min(next.time - corner.time)) / 2.0;
        let begins = before.after(leg - reach);
        // The last corner's end, where that is the same moment.
        waypoints.pop_if(|last| begins.time - last.time < 1e-6 * reach);
        waypoints.push(Waypoint {
            acceleration: (corner.velocity - before.velocity) / (2.0 * reach),
            spin_rate: (corner.spin - before.spin) / (2.0 * reach),
            ..begins
        });
        waypoints.push(corner.after(reach));
    }
    waypoints
}
