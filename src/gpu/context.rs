//! An open device: its context, its one in-order queue, and the launch shapes that suit it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ocl::core::{self, CommandQueue, CommandQueueProperties, Context, ContextProperties};

use super::timing::Stopwatch;
use super::{Device, DeviceKind};
use crate::error::Result;

#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

pub struct Shared {
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
    pub stopwatch: Stopwatch,
    /// Programs built so far, by their cache key.
    pub(super) programs: Mutex<HashMap<u128, core::Program>>,
}

impl std::ops::Deref for Gpu {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Gpu {
    pub fn open(device: &Device) -> Result<Self> {
        Self::open_with(device, ContextProperties::new())
    }

    /// `properties` may name a GL context to share buffers with.
    pub fn open_with(device: &Device, properties: ContextProperties) -> Result<Self> {
        let context =
            core::create_context(Some(&properties.platform(device.platform_id)), &[device.id], None, None)?;
        let queue =
            core::create_command_queue(&context, device.id, Some(CommandQueueProperties::PROFILING_ENABLE))?;
        Ok(Self(Arc::new(Shared {
            device: device.clone(),
            context,
            queue,
            stopwatch: Stopwatch::new(device),
            programs: Mutex::default(),
        })))
    }

    /// Waits until the device has done all that was enqueued.
    pub fn finish(&self) -> Result<()> {
        Ok(core::finish(&self.queue)?)
    }

    /// Work-items in a group, for kernels whose items do not work together.
    pub(super) fn group_size(&self) -> usize {
        1 << self.device.largest_group.min(128).ilog2()
    }

    /// The most work-items in one launch. A desktop resets a GPU that one launch holds for seconds; this many
    /// take a few milliseconds, or a tenth of a second in the slowest kernels on a slow device.
    pub(super) fn longest_launch(&self) -> usize {
        match self.device.kind {
            DeviceKind::Gpu => self.device.compute_units.max(1) as usize * (1 << 14),
            DeviceKind::Cpu => usize::MAX,
        }
    }

    /// Work-items in a group that shares a sum. A CPU core is fastest alone, with no barriers.
    pub(super) fn team_size(&self) -> usize {
        match self.device.kind {
            DeviceKind::Gpu => 1 << self.device.largest_group.min(256).ilog2(),
            DeviceKind::Cpu => 1,
        }
    }

    /// Enough teams to keep the device busy.
    pub fn team_count(&self) -> usize {
        (self.device.compute_units as usize * 6).clamp(1, 1024)
    }
}
