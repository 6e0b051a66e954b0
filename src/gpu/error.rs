//! What a user is told when OpenCL fails.

use crate::error::Error;

pub(super) const DRIVER_ADVICE: &str = "update the OpenCL driver, or pick another device with --device";

const NO_MEMORY: &str = "the device ran out of memory or resources";

/// That may pass, when another program lets go of the device.
pub fn is_lack_of_memory(error: &Error) -> bool {
    error.message.starts_with(NO_MEMORY)
}

impl From<ocl::core::Error> for Error {
    fn from(error: ocl::core::Error) -> Self {
        use ocl::core::Status::{
            CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES,
        };
        match error.api_status() {
            Some(
                status @ (CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY | CL_OUT_OF_RESOURCES),
            ) => Self::failure(format!("{NO_MEMORY} ({status:?})"))
                .help("raise fluid.spacing, or close other programs that use the device"),
            Some(status) => Self::failure(format!("OpenCL failed with {status:?}")).help(DRIVER_ADVICE),
            None => Self::failure(format!("OpenCL failed: {error}")),
        }
    }
}
