//! Launching kernels.

use bytemuck::Pod;
use ocl::core::{self, ArgVal, Event, KernelWorkGroupInfo, KernelWorkGroupInfoResult};

use super::{Buffer, DeviceType, Gpu, Program};
use crate::error::Result;

/// A buffer, or a value that the kernel gets a copy of.
pub trait Argument {
    fn as_argument(&self) -> ArgVal<'_>;
}

impl<T: Pod> Argument for Buffer<T> {
    fn as_argument(&self) -> ArgVal<'_> {
        ArgVal::mem(self.memory())
    }
}

impl<T: DeviceType> Argument for T {
    fn as_argument(&self) -> ArgVal<'_> {
        // SAFETY: `T` is plain data, and the result borrows it.
        unsafe { ArgVal::from_raw(size_of::<T>(), std::ptr::from_ref(self).cast(), false) }
    }
}

pub struct Kernel {
    gpu: Gpu,
    kernel: core::Kernel,
    /// The stage that its time is booked to.
    stage: &'static str,
    group_size: usize,
}

impl Kernel {
    pub fn new(program: &Program, name: &str, stage: &'static str) -> Result<Self> {
        let gpu = program.gpu.clone();
        let kernel = core::create_kernel(&program.program, name)?;
        let group_size = match core::get_kernel_work_group_info(
            &kernel,
            gpu.device.id,
            KernelWorkGroupInfo::WorkGroupSize,
        )? {
            KernelWorkGroupInfoResult::WorkGroupSize(most) => gpu.group_size().min(most),
            _ => gpu.group_size(),
        };
        Ok(Self { gpu, kernel, stage, group_size })
    }

    /// Enqueues at least `items` work-items; the kernel ignores the spare ones.
    pub fn launch(&self, items: usize, arguments: &[&dyn Argument]) -> Result<()> {
        self.enqueue(items.div_ceil(self.group_size).max(1), self.group_size, arguments)
    }

    /// Enqueues `teams` work-groups of `TEAM_SIZE`.
    pub fn launch_teams(&self, teams: usize, arguments: &[&dyn Argument]) -> Result<()> {
        self.enqueue(teams, self.gpu.team_size(), arguments)
    }

    fn enqueue(&self, groups: usize, group_size: usize, arguments: &[&dyn Argument]) -> Result<()> {
        for (index, argument) in (0..).zip(arguments) {
            core::set_kernel_arg(&self.kernel, index, argument.as_argument())?;
        }
        let mut event = self.gpu.stopwatch.is_running().then(Event::null);
        // SAFETY: each kernel stays within the buffers and counts that its stage passes it.
        unsafe {
            core::enqueue_kernel(
                &self.gpu.queue,
                &self.kernel,
                1,
                None,
                &[groups * group_size, 1, 1],
                Some([group_size, 1, 1]),
                None::<Event>,
                event.as_mut(),
            )?;
        }
        if let Some(event) = event {
            self.gpu.stopwatch.book(self.stage, event);
        }
        Ok(())
    }
}
