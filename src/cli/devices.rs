//! `undine devices`

use super::options::{Format, tell};
use crate::error::Result;
use crate::gpu::{Device, missing_gpu_driver};
use crate::text;

pub fn main(format: Format) -> Result<()> {
    let (devices, default) = (Device::all()?, Device::choose(None)?);
    let describe = |device: &Device| {
        let mark = if device.index == default.index { ", the default" } else { "" };
        let Device { index, name, platform, driver, compute_units, .. } = device;
        let (kind, memory) = (device.kind.word(), text::bytes(device.memory_bytes));
        format!(
            "{index}  {name} ({kind}{mark})\n   {compute_units} compute units, {memory}; {platform}, driver {driver}\n"
        )
    };
    missing_gpu_driver(&devices).into_iter().for_each(tell);
    format.print(&devices, devices.iter().map(describe).collect::<String>())
}
