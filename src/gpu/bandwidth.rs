//! How fast the device's memory is.

use std::time::Instant;

use ocl::core::{self, Event};

use super::{Buffer, Gpu};
use crate::error::Result;

/// Far more than any cache holds.
const BYTES: u64 = 1 << 29;
const COPIES: u32 = 8;

impl Gpu {
    /// Bytes read and written in a second of copying.
    pub fn bandwidth(&self) -> Result<f64> {
        let bytes = BYTES.min(self.device.largest_buffer_bytes / 2) as usize;
        let (from, to) = (Buffer::<u8>::new(self, bytes)?, Buffer::<u8>::new(self, bytes)?);
        let copy = |times| {
            let start = Instant::now();
            for _ in 0..times {
                core::enqueue_copy_buffer::<u8, _, _, _>(
                    &self.queue,
                    from.memory(),
                    to.memory(),
                    0,
                    0,
                    bytes,
                    None::<Event>,
                    None::<&mut Event>,
                )?;
            }
            self.finish().map(|()| start.elapsed().as_secs_f64())
        };
        copy(1)?;
        Ok(2.0 * bytes as f64 * f64::from(COPIES) / copy(COPIES)?)
    }
}
