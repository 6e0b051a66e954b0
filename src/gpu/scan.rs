//! The prefix sum of `kernels/scan.cl`.

use super::{Buffer, Gpu, Kernel, Program};
use crate::error::Result;

pub struct Scan {
    sum_stretches: Kernel,
    scan_stretches: Kernel,
    sums: Buffer<u32>,
    eights: u32,
    stretch: u32,
    teams: usize,
}

impl Scan {
    pub const FILE: &str = "scan.cl";
    /// The length of a scanned buffer is a multiple of this.
    pub const GRAIN: usize = 8;

    pub fn new(gpu: &Gpu, program: &Program, len: usize, stage: &'static str) -> Result<Self> {
        let eights = len / Self::GRAIN;
        let stretch = eights.div_ceil(gpu.team_count()).next_multiple_of(gpu.team_size());
        let teams = eights.div_ceil(stretch);
        Ok(Self {
            sum_stretches: Kernel::new(program, "sum_stretches", stage)?,
            scan_stretches: Kernel::new(program, "scan_stretches", stage)?,
            sums: Buffer::new(gpu, teams)?,
            eights: eights as u32,
            stretch: stretch as u32,
            teams,
        })
    }

    /// Replaces each value with the sum of those before it.
    pub fn run(&self, values: &Buffer<u32>) -> Result<()> {
        [&self.sum_stretches, &self.scan_stretches].iter().try_for_each(|kernel| {
            kernel.launch_teams(self.teams, &[values, &self.eights, &self.stretch, &self.sums])
        })
    }
}
