//! Shows on a terminal how set-up and a run are getting on, and stops the run cleanly at Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Doing, Error, Result};
use crate::gpu::Gpu;
use crate::session::{Session, Start};
use crate::sim::Row;
use crate::text;

const BAR_LENGTH: u64 = 10_000;
const REFRESH: Duration = Duration::from_millis(100);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM ask for a stop instead of ending the process.
pub fn catch_interrupts() -> Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).doing("catch Ctrl-C")
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Shows what it is `doing`, and for how long, until `work` is done.
pub fn show_while<T>(doing: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template("{spinner} {msg}  {elapsed}").doing("draw a spinner")?;
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(doing);
    spinner.enable_steady_tick(REFRESH);
    let outcome = work();
    spinner.finish_and_clear();
    outcome
}

pub fn set_up(start: &Start, gpu: &Gpu) -> Result<Session> {
    show_while("Building the kernels and setting up the scene", || start.session(gpu))
}

pub struct Progress {
    bar: ProgressBar,
    end: f64,
}

impl Progress {
    /// For a run to the simulated time `end`.
    pub fn new(end: f64) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}  {eta} left")
            .doing("draw a progress bar")?;
        Ok(Self {
            bar: ProgressBar::new(BAR_LENGTH).with_style(style).with_finish(ProgressFinish::AndClear),
            end,
        })
    }

    pub fn run_to(&self, session: &mut Session, time: f64) -> Result<()> {
        self.run_with(session, time, |_| Ok(()))?
    }

    /// Hands the probes' rows to `take` as the run goes, and also when it stops early. The inner error
    /// is Ctrl-C, which leaves the session sound.
    pub fn run_with(
        &self,
        session: &mut Session,
        time: f64,
        mut take: impl FnMut(&[Row]) -> Result<()>,
    ) -> Result<Result<()>> {
        let (mut handed, mut stepped) = (Instant::now(), Ok(()));
        while stepped.is_ok() && session.seconds() < time && !is_interrupted() {
            stepped = session.advance_toward(time, REFRESH);
            if handed.elapsed() >= REFRESH {
                take(&session.simulation.take_rows()?)?;
                handed = Instant::now();
            }
            self.bar.set_position((session.seconds() / self.end * BAR_LENGTH as f64) as u64);
            self.bar.set_message(format!("t = {:.3} s", session.seconds()));
        }
        stepped.and(session.simulation.take_rows().and_then(|rows| take(&rows)))?;
        let interruption =
            || Error::failure(format!("interrupted at t = {} s", text::short(session.seconds())));
        Ok(if is_interrupted() { Err(interruption()) } else { Ok(()) })
    }
}
