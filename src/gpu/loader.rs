//! Loads OpenCL when it is first needed, so that the program builds with no SDK and starts with no driver.
//!
//! `ocl` calls OpenCL's functions by name. Each name here is a jump through a slot that [`load`] fills,
//! which is how a system's own import library works.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use libloading::Library;

use super::driver_advice;
use crate::error::{Error, Result};

const LIBRARY: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

static LOADER: LazyLock<Result<Library>> = LazyLock::new(|| {
    // SAFETY: the loader does nothing on loading that depends on its caller.
    let library = unsafe { Library::new(LIBRARY) }.map_err(|reason| {
        Error::failure(format!("OpenCL is not installed: {reason}")).help(driver_advice::for_no_loader())
    })?;
    for (name, slot) in SLOTS {
        address_in(&library, name).into_iter().for_each(|address| slot.store(address, Ordering::Release));
    }
    Ok(library)
});

/// It must have succeeded before `ocl` is called.
pub fn load() -> Result<()> {
    LOADER.as_ref().map(drop).map_err(Clone::clone)
}

/// Of a function that is newer than `ocl`.
#[cfg(target_os = "linux")]
pub fn address_of(name: &str) -> Option<*mut c_void> {
    address_in(LOADER.as_ref().ok()?, name)
}

fn address_in(library: &Library, name: &str) -> Option<*mut c_void> {
    // SAFETY: the symbol is taken as a bare address, and the library is never unloaded.
    unsafe { library.get(name.as_bytes()) }.ok().map(|symbol| *symbol)
}

macro_rules! functions {
    ($($name:ident)+) => {
        #[cfg(not(loads_opencl))]
        static SLOTS: &[(&str, &AtomicPtr<c_void>)] = &[];

        #[cfg(loads_opencl)]
        static SLOTS: &[(&str, &AtomicPtr<c_void>)] = &[$((stringify!($name), &$name::SLOT)),+];

        $(
            #[cfg(loads_opencl)]
            #[allow(non_snake_case)]
            mod $name {
                use super::*;

                // On Windows, a call into a DLL goes through the slot of this name by itself.
                #[cfg_attr(windows, unsafe(export_name = concat!("__imp_", stringify!($name))))]
                pub static SLOT: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

                #[unsafe(naked)]
                #[unsafe(no_mangle)]
                unsafe extern "system" fn $name() {
                    std::arch::naked_asm!("jmp qword ptr [rip + {slot}]", slot = sym SLOT)
                }
            }
        )+
    };
}

// All that `ocl` names, used or not: Microsoft's linker wants each of them.
functions! {
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clRetainDevice clReleaseDevice
    clGetExtensionFunctionAddressForPlatform
    clCreateContext clCreateContextFromType clGetContextInfo clRetainContext clReleaseContext
    clCreateCommandQueue clGetCommandQueueInfo clRetainCommandQueue clReleaseCommandQueue clFlush clFinish
    clCreateBuffer clCreateSubBuffer clGetMemObjectInfo clRetainMemObject clReleaseMemObject
    clCreateImage clGetImageInfo clGetSupportedImageFormats
    clCreateSampler clGetSamplerInfo clRetainSampler clReleaseSampler
    clCreateProgramWithSource clCreateProgramWithBinary clBuildProgram clCompileProgram clLinkProgram
    clGetProgramInfo clGetProgramBuildInfo clRetainProgram clReleaseProgram
    clCreateKernel clSetKernelArg clGetKernelInfo clGetKernelArgInfo clGetKernelWorkGroupInfo
    clRetainKernel clReleaseKernel
    clCreateUserEvent clSetUserEventStatus clSetEventCallback clWaitForEvents clGetEventInfo
    clGetEventProfilingInfo clRetainEvent clReleaseEvent
    clEnqueueReadBuffer clEnqueueReadBufferRect clEnqueueWriteBuffer clEnqueueWriteBufferRect
    clEnqueueFillBuffer clEnqueueCopyBuffer clEnqueueCopyBufferRect clEnqueueMapBuffer
    clEnqueueReadImage clEnqueueWriteImage clEnqueueFillImage clEnqueueCopyImage clEnqueueMapImage
    clEnqueueCopyBufferToImage clEnqueueCopyImageToBuffer clEnqueueUnmapMemObject clEnqueueMigrateMemObjects
    clEnqueueNDRangeKernel clEnqueueTask clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList
    clCreateFromGLBuffer clCreateFromGLRenderbuffer clCreateFromGLTexture clCreateFromGLTexture2D
    clCreateFromGLTexture3D clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLContextInfoKHR
}
