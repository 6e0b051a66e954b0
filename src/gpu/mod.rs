//! OpenCL: choosing a device, building programs, buffers, launches and their timing.

mod bandwidth;
mod buffer;
mod cache;
mod cards;
mod context;
mod counter;
mod device;
mod driver_advice;
mod error;
mod kernel;
mod layout;
mod loader;
mod program;
mod scan;
mod source;
mod timing;
mod trial;

pub use buffer::Buffer;
pub use cards::Card;
pub use context::Gpu;
pub use counter::Counters;
pub use device::{Device, DeviceKind};
pub use driver_advice::{for_faulty_gpu, unused_card};
pub use error::is_lack_of_memory;
pub use kernel::{Argument, Chain, Group, Kernel};
pub(crate) use layout::{DeviceType, device_structs};
#[cfg(target_os = "linux")]
pub(crate) use loader::address_of;
pub use program::Program;
pub use scan::Scan;
pub use source::Recipe;
pub use timing::StageTimes;
pub use trial::{Trial, Verdict};
