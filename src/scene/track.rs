//! From a table of times, shifts and turns to the waypoints of a motion.

use std::sync::Arc;

use glam::DVec3;

use super::MAX_SECONDS;
use super::fields::Fields;
use super::motion::rotation;
use super::path::{self, Rates, Waypoint};
use super::table::{Column, MAX_FILE_BYTES, TOO_LONG, Table};
use crate::error::Result;
use crate::param::{COORDINATE, Range};
use crate::text;

/// Between waypoints a solid turns about one axis by the shortest way, so a larger turn is cut up.
const MAX_TURN: f64 = 20.0;
const MAX_WAYPOINTS: f64 = 2e6;
const TOO_MANY_TURNS: &str = "it turns through too many revolutions; `spin` does that";

/// Between two rows, in seconds.
const LEAST_INTERVAL: f64 = 1e-9;

/// In seconds. It holds Unix time in seconds, but not in any finer unit.
const CLOCK: Range = Range::new(-1e11, 1e11);

/// The range of an angle that wraps, with a degree for the rounding of π.
const WRAPPED_RANGE: f64 = 361.0;

/// Each column's names, the usual one first, and its unit.
const COLUMNS: [(&[&str], &str); 13] = [
    (Column::TIME_NAMES, "s"),
    (&["x"], "m"),
    (&["y"], "m"),
    (&["z"], "m"),
    (&["rx"], "degrees"),
    (&["ry"], "degrees"),
    (&["rz"], "degrees"),
    (&["vx"], "m/s"),
    (&["vy"], "m/s"),
    (&["vz"], "m/s"),
    (&["ax"], "m/s²"),
    (&["ay"], "m/s²"),
    (&["az"], "m/s²"),
];
const ANGLES: std::ops::Range<usize> = 4..7;

/// How far after the column of a shift come those of its velocity and its acceleration.
const RATES: [usize; 2] = [6, 9];

const TWO_WAYS: &str = "both say how it moves along one axis";

/// In m/s or m/s².
const RATE: Range = Range::new(-1e4, 1e4);

/// A table with so many rows is a sampled path, and one with fewer a list of poses.
const SAMPLED: usize = 10;

/// An acceleration whose mean lies in this range may be gravity's, m/s².
const LIKE_GRAVITY: Range = Range::new(9.0, 10.6);

/// A table's times, shifts and turns in the order of [`COLUMNS`], with zeros for those that it lacks.
struct Track {
    values: [Vec<f64>; 7],
    lines: Vec<u64>,
    usual_time_zero: f64,
    /// The velocities and then the accelerations that it gives, along each axis.
    rates: [[Option<Vec<f64>>; 3]; 2],
    gravity_doubt: Option<String>,
}

/// The waypoints, and what the table leaves in doubt.
pub(super) fn read(fields: &Fields) -> Result<(Arc<[Waypoint]>, Vec<String>)> {
    let file = fields.file("A CSV file: t, then any of x, y, z, rx, ry, rz, vx, vy, vz, ax, ay, az.")?;
    let names = fields.names("columns", "Names its columns in place of a header; \"-\" leaves one out.")?;
    let help = "The table's t at which the run starts. Without it 0, or the first t if that is Unix time.";
    let time_zero = fields.optional("time_zero", "s", CLOCK, help)?;
    let help = "Wrapped angles take the shorter way from row to row. Others turn by the whole difference.";
    let angles = fields.word("angles", &["auto", "wrapped", "unwrapped"], "auto", help)?;
    let help = "A smooth path has no jolt at its rows, and passes near them. Without it, ten rows or more are smooth.";
    let path = fields.word("path", &["auto", "smooth", "straight"], "auto", help)?;

    let bytes = file.read(MAX_FILE_BYTES).map_err(|reason| {
        file.refuse(fields, &reason, "give the path of a CSV file, counted from the scene's folder")
    })?;
    let refuse = |reason: String| file.refuse(fields, &reason, help_for(&reason));
    let mut track = Table::parse(&bytes, &names).and_then(Track::new).map_err(refuse)?;
    let mut doubts = Vec::from_iter(track.clock_doubt().filter(|_| time_zero.is_none()));
    match angles {
        "wrapped" => track.unwrap_angles(),
        "auto" => doubts.extend(track.wrap_doubt()),
        _ => {}
    }
    let time_zero = time_zero.unwrap_or(track.usual_time_zero);
    doubts.extend(track.ends_before(time_zero));
    doubts.extend(track.gravity_doubt.take());
    let straight = track.waypoints(time_zero).map_err(refuse)?;
    let is_smooth = path == "smooth" || path == "auto" && track.lines.len() >= SAMPLED;
    let poses = if is_smooth { path::rounded(&straight) } else { straight };
    let waypoints = match track.log(time_zero) {
        Some(log) => path::driven(&poses, &log),
        None => poses,
    };
    Ok((waypoints.into(), doubts))
}

fn help_for(reason: &str) -> &'static str {
    if reason.starts_with(TOO_LONG) {
        "thin the table out"
    } else if reason.ends_with(TWO_WAYS) {
        "leave one of them out: name the columns beside `file`, as in columns = [\"t\", \"x\", \"-\"]"
    } else if reason.contains("line ") || reason == TOO_MANY_TURNS {
        "each row needs a later time than the one before, and numbers in s, m and degrees"
    } else {
        "it needs rows of numbers in s, m and degrees under a header such as `t,x,rz`. With no header, or another, \
         name its columns beside `file`: columns = [\"t\", \"rz\"], with \"-\" for one to leave out"
    }
}

impl Track {
    fn new(Table { columns, lines }: Table) -> Result<Self, String> {
        let mut placed: [Option<Column>; COLUMNS.len()] = Default::default();
        for column in columns {
            let Column { name, unit, .. } = &column;
            let place =
                COLUMNS.iter().position(|(names, _)| names.contains(&name.as_str())).ok_or_else(|| {
                    let names = COLUMNS.map(|(names, _)| names[0]);
                    format!("it has a column `{name}`; the columns are {}", names.join(", "))
                })?;
            if !unit.is_empty() && unit != COLUMNS[place].1 {
                return Err(format!("its column `{name}` is in {unit}, not {}", COLUMNS[place].1));
            }
            if let Some(Column { name, .. }) = placed[place].replace(column) {
                return Err(format!("it has two columns `{name}`"));
            }
        }
        let usual_time_zero = placed[0].as_ref().ok_or("it has no column `t`")?.usual_time_zero();
        let mut given = placed.map(|column| column.map(|column| column.values));
        let mut gravity_doubt = None;
        for axis in 0..3 {
            let [shift, velocity, acceleration] = [0, RATES[0], RATES[1]].map(|after| 1 + axis + after);
            let names = [shift, velocity, acceleration].into_iter().filter(|&place| given[place].is_some());
            if let [first, second, ..] = Vec::from_iter(names.map(|place| COLUMNS[place].0[0]))[..] {
                return Err(format!("its columns `{first}` and `{second}` {TWO_WAYS}"));
            }
            if let Some(values) = &given[acceleration] {
                let mean = values.iter().sum::<f64>() / values.len() as f64;
                gravity_doubt = gravity_doubt.or(LIKE_GRAVITY.contains(mean.abs()).then(|| format!(
                    "`{}` of its table has a mean of {} m/s². An accelerometer at rest reads gravity too: take that out, or leave the column out with `columns`",
                    COLUMNS[acceleration].0[0], text::short(mean)
                )));
            }
        }
        let rates = RATES.map(|after| [1, 2, 3].map(|shift| given[shift + after].take()));
        let values =
            std::array::from_fn(|place| given[place].take().unwrap_or_else(|| vec![0.0; lines.len()]));
        let track = Self { values, lines, usual_time_zero, rates, gravity_doubt };
        track.check().map(|()| track)
    }

    fn check(&self) -> Result<(), String> {
        let times = self.times();
        for (row, line) in self.lines.iter().enumerate() {
            if self.rates.iter().flatten().flatten().any(|values| !RATE.contains(values[row])) {
                return Err(format!(
                    "line {line} has a velocity or an acceleration of over {}",
                    text::exact(RATE.max)
                ));
            }
            if !CLOCK.contains(times[row]) {
                return Err(format!(
                    "line {line} has t = {} s; if its clock counts a finer unit, say so, as in `t (ms)` or `t (ns)`",
                    text::short(times[row])
                ));
            }
            if self.pose(row).iter().any(|part| part.abs().max_element() > COORDINATE.max) {
                return Err(format!(
                    "line {line} has a shift or turn of over {}",
                    text::exact(COORDINATE.max)
                ));
            }
            if row > 0 && times[row] < (times[row - 1] + LEAST_INTERVAL).max(times[row - 1].next_up()) {
                return Err(format!("t does not rise on line {line}"));
            }
        }
        Ok(())
    }

    fn times(&self) -> &[f64] {
        &self.values[0]
    }

    /// The shift and the turn.
    fn pose(&self, row: usize) -> [DVec3; 2] {
        [1, ANGLES.start].map(|first| DVec3::from_array([0, 1, 2].map(|axis| self.values[first + axis][row])))
    }

    /// A late start may be a wait or a logger's clock, and an early one a lead-in or the motion itself.
    fn clock_doubt(&self) -> Option<String> {
        let first = self.times()[0];
        let outcome = match (first > 0.0, self.rates[0].iter().any(Option::is_some)) {
            (true, true) => "its first velocity holds until then",
            (true, false) => "nothing moves until then",
            (false, _) => "the rows before 0 are left out",
        };
        (first != self.usual_time_zero).then(|| {
            let first = text::exact(text::significant(first, 15));
            format!(
                "its table starts at t = {first} s, so {outcome}: set time_zero = {first} to play it from its first row, or 0 if this is meant"
            )
        })
    }

    fn ends_before(&self, time_zero: f64) -> Option<String> {
        let last = self.times()[self.times().len() - 1];
        (last < time_zero).then(|| {
            format!("its table ends at t = {} s, before the run starts: lower time_zero", text::exact(last))
        })
    }

    /// An angle that keeps within one turn and jumps by over half of one may have wrapped.
    fn wrap_doubt(&self) -> Option<String> {
        ANGLES.into_iter().find_map(|column| {
            let angles = &self.values[column];
            let steps = || angles.windows(2).map(|pair| (pair[1] - pair[0]).abs());
            let [least, most] = [f64::min, f64::max].map(|pick| angles.iter().copied().fold(angles[0], pick));
            // As wrapped angles, whole turns alone would be no motion at all.
            let may_wrap = most - least <= WRAPPED_RANGE && steps().any(|step| step % 360.0 != 0.0);
            let row = steps().position(|step| step > 180.0).filter(|_| may_wrap)? + 1;
            let [from, to, turn] =
                [angles[row - 1], angles[row], angles[row] - angles[row - 1]].map(text::short);
            Some(format!(
                "`{}` goes from {from}° to {to}° on line {} of its table, which is played as a turn of {turn}°: \
                 set angles = \"wrapped\" to take the shorter way, or \"unwrapped\" if this is meant",
                COLUMNS[column].0[0], self.lines[row]
            ))
        })
    }

    fn unwrap_angles(&mut self) {
        for angles in &mut self.values[ANGLES] {
            for row in 1..angles.len() {
                angles[row] -= 360.0 * ((angles[row] - angles[row - 1]) / 360.0).round_ties_even();
            }
        }
    }

    fn waypoints(&self, time_zero: f64) -> Result<Vec<Waypoint>, String> {
        let times: Vec<_> = self.times().iter().map(|time| time - time_zero).collect();
        if let Some(row) = times.iter().position(|&time| time > MAX_SECONDS) {
            return Err(format!(
                "line {} comes over {} s after the run starts; check the unit of t, and `time_zero`",
                self.lines[row],
                text::exact(MAX_SECONDS)
            ));
        }
        let blend =
            |from: [DVec3; 2], to: [DVec3; 2], share| [0, 1].map(|part| from[part].lerp(to[part], share));
        let begun = times.partition_point(|&time| time < LEAST_INTERVAL);
        let start = match begun.checked_sub(1) {
            Some(row) if times[row] < 0.0 && begun < times.len() => {
                blend(self.pose(row), self.pose(begun), times[row] / (times[row] - times[begun]))
            }
            row => self.pose(row.unwrap_or(0)),
        };
        let later = (begun..times.len()).map(|row| (times[row], self.pose(row)));
        let stops: Vec<_> = [(0.0, start)].into_iter().chain(later).collect();
        let legs = stops.windows(2).map(|leg| {
            let turn = (leg[1].1[1] - leg[0].1[1]).abs().max_element();
            (leg[0], leg[1], (turn / MAX_TURN).ceil().max(1.0))
        });
        if legs.clone().map(|(.., pieces)| pieces).sum::<f64>() > MAX_WAYPOINTS {
            return Err(TOO_MANY_TURNS.into());
        }
        let waypoint = |time, [shift, degrees]: [DVec3; 2]| Waypoint {
            time,
            shift,
            rotation: rotation(degrees),
            ..Waypoint::default()
        };
        let mut waypoints = vec![waypoint(0.0, start)];
        for ((early, from), (late, to), pieces) in legs {
            let shares = (1..=pieces as u32).map(|piece| f64::from(piece) / pieces);
            waypoints
                .extend(shares.map(|share| waypoint(early + share * (late - early), blend(from, to, share))));
        }
        path::join(&mut waypoints);
        Ok(waypoints)
    }

    /// `None` if it has no velocity or acceleration.
    fn log(&self, time_zero: f64) -> Option<Vec<Rates>> {
        self.rates.iter().flatten().flatten().next()?;
        let rates = |(row, time): (usize, &f64)| {
            let along = |column: &Option<Vec<f64>>| column.as_ref().map_or(0.0, |values| values[row]);
            let [velocity, acceleration] =
                self.rates.each_ref().map(|axes| axes.each_ref().map(along).into());
            Rates { time: time - time_zero, velocity, acceleration }
        };
        Some(self.times().iter().enumerate().map(rates).collect())
    }
}
