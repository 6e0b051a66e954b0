//! `cl_khr_external_memory_opaque_fd`

use std::ffi::c_void;
use std::os::fd::{AsRawFd, IntoRawFd};
use std::ptr::{null, null_mut};

use glam::Vec4;
use ocl::core::ffi::{cl_command_queue, cl_context, cl_event, cl_mem};
use ocl::core::{self, Mem, MemFlags};

use super::Uuid;
use super::vulkan::Memory;
use crate::error::{Doing, Error, Result};
use crate::gpu::{Buffer, Device, Gpu, address_of};
use crate::render::sharing::vertices::Handover;

const CL_DEVICE_UUID_KHR: u32 = 0x106A;
const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR: u64 = 0x2060;

type CreateBufferWithProperties =
    unsafe extern "system" fn(cl_context, *const u64, u64, usize, *mut c_void, *mut i32) -> cl_mem;
type EnqueueMemObjects = unsafe extern "system" fn(
    cl_command_queue,
    u32,
    *const cl_mem,
    u32,
    *const cl_event,
    *mut cl_event,
) -> i32;

#[derive(Clone)]
pub struct Importer {
    create: CreateBufferWithProperties,
    acquire: EnqueueMemObjects,
    release: EnqueueMemObjects,
}

pub fn uuid(device: &Device) -> Result<Uuid> {
    device.require("cl_khr_device_uuid")?;
    core::get_device_info_raw(device.id, CL_DEVICE_UUID_KHR)?
        .as_slice()
        .try_into()
        .doing("read the device's UUID")
}

impl Importer {
    pub fn new(device: &Device) -> Result<Self> {
        // SAFETY: the types are those of cl.h and cl_ext.h, and the loader stays loaded.
        unsafe {
            let extension = |name| {
                let address =
                    core::get_extension_function_address_for_platform(&device.platform_id, name, None)?;
                Result::<_>::Ok(std::mem::transmute::<*mut c_void, EnqueueMemObjects>(address))
            };
            let create = address_of("clCreateBufferWithProperties")
                .ok_or_else(|| Error::failure("the OpenCL loader is older than 3.0"))?;
            Ok(Self {
                create: std::mem::transmute::<*mut c_void, CreateBufferWithProperties>(create),
                acquire: extension("clEnqueueAcquireExternalMemObjectsKHR")?,
                release: extension("clEnqueueReleaseExternalMemObjectsKHR")?,
            })
        }
    }

    pub fn import(&self, gpu: &Gpu, memory: &Memory, capacity: usize) -> Result<Buffer<Vec4>> {
        let descriptor = memory.export()?;
        let properties = [CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, descriptor.as_raw_fd() as u64, 0];
        let mut status = 0;
        // SAFETY: the list ends in 0, and the size is that of the allocation.
        let buffer = unsafe {
            (self.create)(
                gpu.context.as_ptr(),
                properties.as_ptr(),
                MemFlags::READ_WRITE.bits(),
                memory.bytes as usize,
                null_mut(),
                &mut status,
            )
        };
        succeeded(status, "import")?;
        // The descriptor now belongs to OpenCL.
        let _ = descriptor.into_raw_fd();
        // SAFETY: the call succeeded, so this is a new buffer with one reference.
        Ok(Buffer::adopt(gpu, unsafe { Mem::from_raw_create_ptr(buffer) }, capacity))
    }
}

impl Handover for Importer {
    fn acquire(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>) -> Result<()> {
        enqueue(self.acquire, gpu, buffer, "acquire")
    }

    fn release(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>, _: usize) -> Result<()> {
        enqueue(self.release, gpu, buffer, "release")
    }
}

fn enqueue(call: EnqueueMemObjects, gpu: &Gpu, buffer: &Buffer<Vec4>, action: &str) -> Result<()> {
    // SAFETY: a list of one live buffer of this queue's context, and no events.
    succeeded(
        unsafe { call(gpu.queue.as_ptr(), 1, &buffer.memory().as_ptr(), 0, null(), null_mut()) },
        action,
    )
}

fn succeeded(status: i32, action: &str) -> Result<()> {
    if status == 0 {
        Ok(())
    } else {
        Err(Error::failure(format!("OpenCL cannot {action} the shared memory (error {status})")))
    }
}
