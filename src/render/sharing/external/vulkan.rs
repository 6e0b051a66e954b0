//! Vulkan's one job here: device memory that can be exported as a file descriptor.

use std::os::fd::{FromRawFd, OwnedFd};
use std::rc::Rc;

use ash::khr::external_memory_fd;
use ash::vk::{self, ExternalMemoryFeatureFlags as Features};

use super::Uuid;
use crate::error::{Doing, Error, Result};

const USAGE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(
    vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER.as_raw() | vk::BufferUsageFlags::STORAGE_BUFFER.as_raw(),
);
const HANDLE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

struct Instance {
    instance: ash::Instance,
    _library: ash::Entry,
}

pub struct Vulkan {
    device: ash::Device,
    memory_types: vk::PhysicalDeviceMemoryProperties,
    instance: Instance,
}

impl Vulkan {
    pub fn new(uuid: Uuid, driver: Uuid) -> Result<Self> {
        // SAFETY: each structure outlives the call that reads it, and `Drop` frees in reverse order.
        unsafe {
            let library = ash::Entry::load().doing("load Vulkan (libvulkan1)")?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let instance = library
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
                .doing("start Vulkan")?;
            let owner = Instance { instance, _library: library };
            let instance = &owner.instance;

            let has_uuid = |physical: &vk::PhysicalDevice| {
                let mut ids = vk::PhysicalDeviceIDProperties::default();
                instance.get_physical_device_properties2(
                    *physical,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut ids),
                );
                (ids.device_uuid, ids.driver_uuid) == (uuid, driver)
            };
            let physical = instance
                .enumerate_physical_devices()
                .doing("list Vulkan's devices")?
                .into_iter()
                .find(has_uuid);
            let physical = physical.ok_or_else(|| {
                Error::failure("Vulkan does not offer the device that OpenCL uses, with GL's driver")
            })?;
            let mut external = vk::ExternalBufferProperties::default();
            let buffer = vk::PhysicalDeviceExternalBufferInfo::default().usage(USAGE).handle_type(HANDLE);
            instance.get_physical_device_external_buffer_properties(physical, &buffer, &mut external);
            let features = external.external_memory_properties.external_memory_features;
            if !features.contains(Features::EXPORTABLE) || features.contains(Features::DEDICATED_ONLY) {
                return Err(Error::failure("Vulkan cannot export plain memory on this device"));
            }

            // A device must have a queue, though nothing is submitted to it.
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[0.0])];
            let extensions = [external_memory_fd::NAME.as_ptr()];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device =
                instance.create_device(physical, &wanted, None).doing("open the device in Vulkan")?;
            Ok(Self {
                device,
                memory_types: instance.get_physical_device_memory_properties(physical),
                instance: owner,
            })
        }
    }
}

pub struct Memory {
    vulkan: Rc<Vulkan>,
    memory: vk::DeviceMemory,
    /// Of the whole allocation, which an import must state.
    pub bytes: u64,
}

impl Memory {
    pub fn new(vulkan: &Rc<Vulkan>, bytes: u64) -> Result<Self> {
        let device = &vulkan.device;
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(HANDLE);
        // SAFETY: the buffer serves only to ask what memory one like it needs.
        let needs = unsafe {
            let buffer = device
                .create_buffer(
                    &vk::BufferCreateInfo::default().size(bytes).usage(USAGE).push_next(&mut external),
                    None,
                )
                .doing("make a Vulkan buffer")?;
            let needs = device.get_buffer_memory_requirements(buffer);
            device.destroy_buffer(buffer, None);
            needs
        };
        let suits = |(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 != 0
                && kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        };
        let (index, _) = (0..)
            .zip(vulkan.memory_types.memory_types_as_slice())
            .find(suits)
            .ok_or_else(|| Error::failure("Vulkan has no memory to export"))?;
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(HANDLE);
        let wanted = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index)
            .push_next(&mut export);
        // SAFETY: `Drop` frees it, and the `Rc` keeps the device until then.
        let memory = unsafe { device.allocate_memory(&wanted, None) }.doing("allocate the vertex buffer")?;
        Ok(Self { vulkan: vulkan.clone(), memory, bytes: needs.size })
    }

    /// A new descriptor each time, since an import takes its own over.
    pub fn export(&self) -> Result<OwnedFd> {
        let extension = external_memory_fd::Device::new(&self.vulkan.instance.instance, &self.vulkan.device);
        // SAFETY: the memory was allocated for this handle type, and the caller of the export owns the descriptor.
        unsafe {
            let descriptor = extension
                .get_memory_fd(&vk::MemoryGetFdInfoKHR::default().memory(self.memory).handle_type(HANDLE));
            Ok(OwnedFd::from_raw_fd(descriptor.doing("export Vulkan's memory")?))
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: Vulkan never used it, and each import holds a reference of its own.
        unsafe { self.vulkan.device.free_memory(self.memory, None) }
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: every `Memory` is gone, as each holds an `Rc` of this.
        unsafe { self.device.destroy_device(None) }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device, if there was one, is destroyed first.
        unsafe { self.instance.destroy_instance(None) }
    }
}
