//! OpenCL: choosing a device, building programs, buffers, launches and their timing.

mod bandwidth;
mod buffer;
mod cache;
mod context;
mod counter;
mod device;
mod driver_advice;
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

use crate::error::Error;

impl From<ocl::core::Error> for Error {
    fn from(error: ocl::core::Error) -> Self {
        use ocl::core::Status::{
            CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES,
        };
        match error.api_status() {
            Some(
                status @ (CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY | CL_OUT_OF_RESOURCES),
            ) => Self::failure(format!("the device ran out of memory or resources ({status:?})"))
                .help("raise fluid.spacing, or close other programs that use the device"),
            status => {
                // The crate's own text is a banner of ten lines.
                let text = error.to_string();
                let call = text.lines().find_map(|line| line.strip_prefix("Error executing function: "));
                let reason = call
                    .zip(status)
                    .map_or(text.clone(), |(call, status)| format!("{status:?} in {}", call.trim()));
                Self::failure(format!("OpenCL failed: {reason}"))
                    .help("update the OpenCL driver, or pick another device with --device")
            }
        }
    }
}
