//! A recording in the window. The run then waits for each frame to be drawn, so that the video is
//! smooth however slowly either goes.

pub struct Reel {
    /// The simulated time of the frame that is being made, and its number.
    pub time: f64,
    pub number: u64,
    pub is_taken: bool,
}

impl Reel {
    /// `number` must be new, so that a late word on an earlier recording is not taken for this one.
    pub fn starting_at(time: f64, number: u64) -> Self {
        Self { time, number, is_taken: false }
    }

    pub fn wind_to(&mut self, time: f64) {
        *self = Self { time, number: self.number + 1, is_taken: false };
    }
}
