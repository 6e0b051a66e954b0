//! When frames are due: at the multiples of 1/fps, and at the end.

use crate::error::{Error, Result};
use crate::param::output;
use crate::scene::Scene;
use crate::text;

const MAX_FRAMES: f64 = 1e6;

/// Counting the multiples of 1/`rate` from 0, the first that comes after `time`.
pub(super) fn first_after(time: f64, rate: f64) -> f64 {
    ((time * rate).floor() + 1.0).max(0.0)
}

#[derive(Clone)]
pub struct FrameTimes {
    fps: f64,
    next: f64,
    /// `None` once its frame has been.
    end: Option<f64>,
}

impl FrameTimes {
    /// Those after the time `done`. `end` may be infinite.
    pub fn new(fps: f64, done: f64, end: f64) -> Self {
        Self { fps, next: first_after(done, fps), end: Some(end) }
    }

    /// How many there are, unless they have no end. Each is to have files of its own, so too many are refused.
    pub fn count_files(&self, scene: &Scene) -> Result<Option<usize>> {
        let Some(end) = self.end.filter(|end| end.is_finite()) else { return Ok(None) };
        let count = (end * self.fps).ceil() + 1.0 - self.next;
        if count > MAX_FRAMES {
            let [count, most] = [count, MAX_FRAMES].map(|count| text::count(count as u64));
            let error = Error::input(format!("the run would write {count} frames; the limit is {most}"));
            return Err(scene.blame(&[output::fps.key], error.help("lower output.fps or --seconds")));
        }
        Ok(Some(self.clone().count()))
    }

    pub fn only(time: f64) -> Self {
        Self { fps: 1.0, next: f64::INFINITY, end: Some(time) }
    }

    pub fn peek(&self) -> Option<f64> {
        // A frame within rounding of the end is the end's.
        self.end.map(|end| if self.next < end * self.fps * (1.0 - 1e-9) { self.next / self.fps } else { end })
    }
}

impl Iterator for FrameTimes {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        let time = self.peek()?;
        self.end.take_if(|end| *end == time);
        self.next += 1.0;
        Some(time)
    }
}
