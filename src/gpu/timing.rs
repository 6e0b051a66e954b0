//! Device time by stage, from OpenCL's profiling events.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ocl::core::{self, Event, ProfilingInfo};

use super::Device;
use crate::error::Result;

/// Events cost time themselves, so it runs for a sample of the steps only.
pub struct Stopwatch {
    laps: Mutex<Laps>,
    /// The specification says so, but Apple's driver counts the ticks of the system's timer: on its own
    /// processors those are 42 ns long. There the counter is measured against the host's clock.
    counts_nanoseconds: bool,
}

#[derive(Default)]
struct Laps {
    running: bool,
    /// Each with the time at which it was enqueued.
    launches: Vec<(&'static str, Event, Instant)>,
    /// That time, and the device's counter then, for the first launch that was ever timed.
    first: Option<(Instant, u64)>,
}

/// Sums over the steps that were timed.
#[derive(Clone, Debug, Default)]
pub struct StageTimes {
    steps: u64,
    ticks: Vec<(&'static str, u64)>,
    seconds_per_tick: f64,
}

impl StageTimes {
    /// Each stage's mean seconds a step, in the order of the step.
    pub fn per_step(&self) -> Vec<(&'static str, f64)> {
        self.ticks
            .iter()
            .map(|&(stage, ticks)| (stage, ticks as f64 * self.seconds_per_tick / self.steps as f64))
            .collect()
    }
}

impl Stopwatch {
    pub(super) fn new(device: &Device) -> Self {
        Self { laps: Mutex::default(), counts_nanoseconds: device.platform != "Apple" }
    }

    fn laps(&self) -> MutexGuard<'_, Laps> {
        self.laps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_running(&self) -> bool {
        self.laps().running
    }

    pub(super) fn book(&self, stage: &'static str, event: Event) {
        self.laps().launches.push((stage, event, Instant::now()));
    }

    /// Times the launches that `step` enqueues.
    pub fn time(&self, step: impl FnOnce() -> Result<()>) -> Result<()> {
        self.laps().launches.clear();
        self.laps().running = true;
        let result = step();
        self.laps().running = false;
        result
    }

    /// Adds the timed step, which the device must have finished, to `times`.
    pub fn collect(&self, times: &mut StageTimes) -> Result<()> {
        let mut laps = self.laps();
        times.seconds_per_tick = 1e-9;
        for (stage, event, enqueued) in std::mem::take(&mut laps.launches) {
            let counter = |info| Result::<_>::Ok(core::get_event_profiling_info(&event, info)?.time()?);
            let ticks = counter(ProfilingInfo::End)?.saturating_sub(counter(ProfilingInfo::Start)?);
            match times.ticks.iter_mut().find(|(name, _)| *name == stage) {
                Some((_, sum)) => *sum += ticks,
                None => times.ticks.push((stage, ticks)),
            }
            if !self.counts_nanoseconds {
                let queued = counter(ProfilingInfo::Queued)?;
                let (then, from) = *laps.first.get_or_insert((enqueued, queued));
                if queued > from {
                    times.seconds_per_tick = (enqueued - then).as_secs_f64() / (queued - from) as f64;
                }
            }
        }
        times.steps += 1;
        Ok(())
    }
}
