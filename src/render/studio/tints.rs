//! The colours of several liquids and of dye: see `kernels/picture/tints.cl`.

use glam::Vec4;

use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Program};
use crate::param::MOST_LIQUIDS;
use crate::render::{Look, Stage};

pub struct Tints {
    spread: Kernel,
    write: Kernel,
    palette: Buffer<Vec4>,
    sums: Buffer<[u32; 4]>,
    pub grid: Buffer<Vec4>,
}

impl Tints {
    pub fn new(gpu: &Gpu, program: &Program) -> Result<Self> {
        Ok(Self {
            spread: Kernel::new(program, "spread_tints", "picture")?,
            write: Kernel::new(program, "write_tints", "picture")?,
            palette: Buffer::new(gpu, MOST_LIQUIDS + 2)?,
            sums: Buffer::new(gpu, Look::MOST_COARSE_CELLS)?,
            grid: Buffer::new(gpu, Look::MOST_COARSE_CELLS)?,
        })
    }

    pub fn build(
        &self,
        look: &Look,
        stage: &Stage,
        points: &Buffer<Vec4>,
        phases: &Buffer<Vec4>,
        count: usize,
    ) -> Result<()> {
        self.palette
            .write(0, &Vec::from_iter(stage.palette().map(|color| Look::absorption_of(color, stage))))?;
        self.sums.fill(4 * look.coarse_size().element_product() as usize, 0)?;
        self.spread.launch(count, &[look, points, phases, &(count as u32), &self.palette, &self.sums])?;
        self.write(look, &self.grid, 0).map(drop)
    }

    /// Returns how many vertices it took.
    pub fn write(&self, look: &Look, vertices: &Buffer<Vec4>, first: usize) -> Result<usize> {
        let cells = if look.tinted == Vec4::ZERO {
            return Ok(0);
        } else {
            look.coarse_size().element_product() as usize
        };
        self.write.launch(cells, &[look, &self.sums, vertices, &(first as u32)]).map(|()| cells)
    }
}
