//! What a speed case came to, alone or beside an earlier result.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::session::Report;
use crate::{files, text};

const MOST_BYTES: u64 = 10_000_000;

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub times: Times,
    pub nanoseconds_per_particle_step: f64,
    pub bytes_per_particle: f64,
    /// From reading the scene to its first step.
    pub setup_seconds: f64,
    /// Of the device's measured bandwidth, for the bytes that each stage must move.
    pub stage_bandwidth_shares: Map<String, Value>,
    #[serde(flatten)]
    pub report: Report,
}

/// What two results are compared by.
#[derive(Deserialize, Serialize)]
pub struct Times {
    pub case: String,
    pub wall_seconds_per_second: f64,
    pub milliseconds_per_step: f64,
    /// Device time, from a sample of the steps.
    pub stage_milliseconds: Map<String, Value>,
    /// Of a frame in each style, where the case is drawn.
    pub frame_milliseconds: Map<String, Value>,
}

#[derive(Deserialize)]
pub struct Earlier {
    #[serde(flatten)]
    pub times: Times,
    device: String,
    spacing: f64,
}

pub fn read_earlier(path: &Path) -> Result<Vec<Earlier>> {
    files::read(path, MOST_BYTES)
        .and_then(|bytes| serde_json::from_slice(&bytes).map_err(|reason| reason.to_string()))
        .map_err(|reason| {
            Error::input(format!("cannot compare with {}: {reason}", path.display()))
                .help("give a file that `undine bench --json` has written")
        })
}

fn number(map: &Map<String, Value>, key: &str) -> Option<f64> {
    map.get(key)?.as_f64()
}

fn change(now: f64, before: Option<f64>) -> String {
    before.map_or(String::new(), |before| format!("  {:+.1}% on {before:.3}", 100.0 * (now / before - 1.0)))
}

impl Outcome {
    pub fn describe(&self, earlier: Option<&Earlier>) -> String {
        let unlike =
            earlier.filter(|then| (&then.device, then.spacing) != (&self.report.device, self.report.spacing));
        let earlier = earlier.map(|then| &then.times);
        let Times {
            case,
            wall_seconds_per_second: wall,
            milliseconds_per_step: step,
            stage_milliseconds,
            frame_milliseconds,
        } = &self.times;
        let mut lines = vec![
            format!(
                "{case}: {} wall s per simulated s{}",
                text::short(*wall),
                change(*wall, earlier.map(|times| times.wall_seconds_per_second))
            ),
            format!(
                "  {} particles, {:.0} bytes and {} ns a step each, ready in {} s",
                text::count(self.report.particles),
                self.bytes_per_particle,
                text::short(self.nanoseconds_per_particle_step),
                text::short(self.setup_seconds)
            ),
        ];
        lines.extend(unlike.map(|then| {
            format!("  compared with a spacing of {} m on {}", text::short(then.spacing), then.device)
        }));
        let line = |name: &str, now: f64, remark: String, before| {
            format!("  {name:<20} {now:>8.3} ms {remark:<18}{}", change(now, before)).trim_end().to_owned()
        };
        for (stage, now) in stage_milliseconds {
            let share = number(&self.stage_bandwidth_shares, stage)
                .map(|share| format!("{:>3.0}% of bandwidth", 100.0 * share));
            let before = earlier.and_then(|times| number(&times.stage_milliseconds, stage));
            lines.push(line(stage, now.as_f64().unwrap_or_default(), share.unwrap_or_default(), before));
        }
        lines.push(line(
            "whole step",
            *step,
            String::new(),
            earlier.map(|times| times.milliseconds_per_step),
        ));
        for (style, now) in frame_milliseconds {
            let before = earlier.and_then(|times| number(&times.frame_milliseconds, style));
            lines.push(line(style, now.as_f64().unwrap_or_default(), "a frame".into(), before));
        }
        lines.join("\n") + "\n"
    }
}
