//! Launching kernels.

use std::ops::Range;

use bytemuck::Pod;
use ocl::core::{self, ArgVal, Event, KernelWorkGroupInfo, KernelWorkGroupInfoResult};

use super::error::DRIVER_ADVICE;
use super::{Buffer, DeviceType, Gpu, Program};
use crate::error::{Error, Result};

/// A buffer, a value that the kernel gets a copy of, or several that always go together.
pub trait Argument {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()>;
}

impl<T: Pod> Argument for Buffer<T> {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        to(ArgVal::mem(self.memory()))
    }
}

/// The kernel gets a null pointer for `None`.
impl<T: Pod> Argument for Option<Buffer<T>> {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        match self {
            Some(buffer) => buffer.pass(to),
            None => to(ArgVal::mem_null()),
        }
    }
}

impl<T: DeviceType> Argument for T {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        // SAFETY: `T` is plain data, and it outlives the call.
        to(unsafe { ArgVal::from_raw(size_of::<T>(), std::ptr::from_ref(self).cast(), false) })
    }
}

/// Stands for one of the kernels' `…_ARGUMENTS` macros.
pub struct Group<'a, const N: usize>(pub [&'a dyn Argument; N]);

impl<const N: usize> Argument for Group<'_, N> {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|argument| argument.pass(to))
    }
}

/// One group of arguments, then another.
pub struct Chain<A, B>(pub A, pub B);

impl<A: Argument, B: Argument> Argument for Chain<A, B> {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        self.0.pass(to)?;
        self.1.pass(to)
    }
}

pub struct Kernel {
    gpu: Gpu,
    kernel: core::Kernel,
    /// The stage that its time is booked to.
    stage: &'static str,
    group_size: usize,
    largest_group: usize,
}

impl Kernel {
    pub fn new(program: &Program, name: &str, stage: &'static str) -> Result<Self> {
        let gpu = program.gpu.clone();
        let kernel = core::create_kernel(&program.program, name)?;
        let largest_group = match core::get_kernel_work_group_info(
            &kernel,
            gpu.device.id,
            KernelWorkGroupInfo::WorkGroupSize,
        )? {
            KernelWorkGroupInfoResult::WorkGroupSize(most) => most,
            _ => gpu.device.largest_group,
        };
        Ok(Self { group_size: gpu.group_size().min(largest_group), gpu, kernel, stage, largest_group })
    }

    /// Enqueues at least `items` work-items; the kernel ignores the spare ones.
    pub fn launch(&self, items: usize, arguments: &[&dyn Argument]) -> Result<()> {
        self.pass(arguments)?;
        let (groups, most) =
            (items.div_ceil(self.group_size).max(1), self.gpu.longest_launch() / self.group_size);
        (0..groups).step_by(most).try_for_each(|first| {
            self.enqueue(first..groups.min(first.saturating_add(most)), self.group_size)
        })
    }

    /// Enqueues `teams` work-groups of `TEAM_SIZE`.
    pub fn launch_teams(&self, teams: usize, arguments: &[&dyn Argument]) -> Result<()> {
        if self.gpu.team_size() > self.largest_group {
            let message = format!(
                "\"{}\" cannot run the stage \"{}\" in groups of {}",
                self.gpu.device.name,
                self.stage,
                self.gpu.team_size()
            );
            return Err(Error::failure(message).help(DRIVER_ADVICE));
        }
        self.pass(arguments)?;
        self.enqueue(0..teams, self.gpu.team_size())
    }

    fn pass(&self, arguments: &[&dyn Argument]) -> Result<()> {
        let mut index = 0;
        let mut set = |value: ArgVal| {
            index += 1;
            Ok(core::set_kernel_arg(&self.kernel, index - 1, value)?)
        };
        arguments.iter().try_for_each(|argument| argument.pass(&mut set))
    }

    fn enqueue(&self, groups: Range<usize>, group_size: usize) -> Result<()> {
        let mut event = self.gpu.stopwatch.is_running().then(Event::null);
        // SAFETY: each kernel stays within the buffers and counts that its stage passes it.
        unsafe {
            core::enqueue_kernel(
                &self.gpu.queue,
                &self.kernel,
                1,
                Some([groups.start * group_size, 0, 0]),
                &[groups.len() * group_size, 1, 1],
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
