//! Device time by stage, from OpenCL's profiling events.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ocl::core::{self, Event, ProfilingInfo};

use crate::error::Result;

/// Events cost time themselves, so it runs for a sample of the steps only.
#[derive(Default)]
pub struct Stopwatch(Mutex<Laps>);

#[derive(Default)]
struct Laps {
    running: bool,
    launches: Vec<(&'static str, Event)>,
}

/// Sums over the steps that were timed.
#[derive(Clone, Debug, Default)]
pub struct StageTimes {
    steps: u64,
    seconds: Vec<(&'static str, f64)>,
}

impl StageTimes {
    /// Each stage's mean seconds a step, in the order of the step.
    pub fn per_step(&self) -> Vec<(&'static str, f64)> {
        self.seconds.iter().map(|&(stage, seconds)| (stage, seconds / self.steps as f64)).collect()
    }
}

impl Stopwatch {
    fn laps(&self) -> MutexGuard<'_, Laps> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_running(&self) -> bool {
        self.laps().running
    }

    pub(super) fn book(&self, stage: &'static str, event: Event) {
        self.laps().launches.push((stage, event));
    }

    /// Times the launches that `step` enqueues.
    pub fn time(&self, step: impl FnOnce() -> Result<()>) -> Result<()> {
        *self.laps() = Laps { running: true, launches: Vec::new() };
        let result = step();
        self.laps().running = false;
        result
    }

    /// Adds the timed step, which the device must have finished, to `times`.
    pub fn collect(&self, times: &mut StageTimes) -> Result<()> {
        for (stage, event) in std::mem::take(&mut self.laps().launches) {
            let nanoseconds = |info| Result::<_>::Ok(core::get_event_profiling_info(&event, info)?.time()?);
            let seconds = nanoseconds(ProfilingInfo::End)?.saturating_sub(nanoseconds(ProfilingInfo::Start)?)
                as f64
                * 1e-9;
            match times.seconds.iter_mut().find(|(name, _)| *name == stage) {
                Some((_, sum)) => *sum += seconds,
                None => times.seconds.push((stage, seconds)),
            }
        }
        times.steps += 1;
        Ok(())
    }
}
