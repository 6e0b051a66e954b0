//! When the next frame is due, and how fast frames have come. It is apart from simulated time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub struct FrameClock {
    shortest: Duration,
    last_start: Instant,
    wanted: Option<Instant>,
    recent: VecDeque<Instant>,
    /// These three count only frames that showed the liquid.
    pub first_frame: Option<Instant>,
    pub frames: u64,
    pub drawing: Duration,
}

impl FrameClock {
    pub fn new(max_fps: f64) -> Self {
        let now = Instant::now();
        Self {
            shortest: Duration::from_secs_f64(max_fps.recip()),
            last_start: now,
            wanted: Some(now),
            recent: VecDeque::new(),
            first_frame: None,
            frames: 0,
            drawing: Duration::ZERO,
        }
    }

    pub fn want_frame(&mut self, at: Instant) {
        self.wanted = Some(self.wanted.map_or(at, |earlier| earlier.min(at)));
    }

    pub fn due(&self) -> Option<Instant> {
        self.wanted.map(|at| at.max(self.last_start + self.shortest))
    }

    pub fn start_frame(&mut self) {
        (self.last_start, self.wanted) = (Instant::now(), None);
        self.recent.retain(|start| start.elapsed() < Duration::from_secs(1));
        self.recent.push_back(self.last_start);
    }

    /// Books a frame whose liquid took `drawing` to draw.
    pub fn count_frame(&mut self, drawing: Duration) {
        self.first_frame.get_or_insert(self.last_start);
        self.frames += 1;
        self.drawing += drawing;
    }

    /// Over the last second.
    pub fn fps(&self) -> f64 {
        match self.recent.front() {
            Some(&first) if first < self.last_start => {
                (self.recent.len() - 1) as f64 / (self.last_start - first).as_secs_f64()
            }
            _ => 0.0,
        }
    }
}
