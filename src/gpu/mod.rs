//! OpenCL: choosing a device, building programs, buffers, launches and their timing.

mod bandwidth;
mod buffer;
mod cache;
mod context;
mod counter;
mod device;
mod driver_advice;
mod error;
mod kernel;
mod layout;
mod program;
mod scan;
mod source;
mod timing;

pub use buffer::Buffer;
pub use context::Gpu;
pub use counter::Counters;
pub use device::{Device, DeviceKind};
pub use driver_advice::missing_gpu_driver;
pub use kernel::{Argument, Chain, Group, Kernel};
pub(crate) use layout::{DeviceType, device_structs};
pub use program::Program;
pub use scan::Scan;
pub use source::Recipe;
pub use timing::StageTimes;
