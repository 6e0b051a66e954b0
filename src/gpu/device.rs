//! Finding and choosing OpenCL devices.

use ocl::core::{self, DeviceId, DeviceInfo, DeviceType, PlatformId, PlatformInfo};
use serde::Serialize;

use super::error::DRIVER_ADVICE;
use super::{driver_advice, loader};
use crate::error::{Error, Result};

/// Its major number, and then its minor, in `cl_nv_device_attribute_query`.
const COMPUTE_CAPABILITY_NV: u32 = 0x4000;

/// The domain, bus, device and function, in `cl_khr_pci_bus_info`.
const PCI_BUS_INFO_KHR: u32 = 0x410F;

/// The version of OpenCL C that the kernels are written in.
const LANGUAGE: (u32, u32) = (1, 2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Gpu,
    Cpu,
}

impl DeviceKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Device {
    pub index: usize,
    pub name: String,
    pub kind: DeviceKind,
    pub platform: String,
    pub driver: String,
    pub compute_units: u64,
    pub memory_bytes: u64,
    pub largest_buffer_bytes: u64,
    /// Why it cannot run the kernels, as far as the driver itself says.
    pub obstacle: Option<String>,
    /// Its maker's number on the PCI bus.
    #[serde(skip)]
    pub(super) vendor: u32,
    #[serde(skip)]
    pub(super) pci_address: Option<String>,
    #[serde(skip)]
    pub id: DeviceId,
    #[serde(skip)]
    pub platform_id: PlatformId,
    #[serde(skip)]
    pub(super) largest_group: usize,
    #[serde(skip)]
    pub(super) floats_per_vector: u64,
    /// Whether it has NVIDIA's instruction for the dot product of four bytes.
    #[serde(skip)]
    pub(super) has_dp4a: bool,
    #[serde(skip)]
    pub(super) megahertz: u64,
    #[serde(skip)]
    pub(super) shares_host_memory: bool,
    #[serde(skip)]
    pub(super) extensions: String,
}

impl Device {
    /// The devices of all platforms; an error if there is none.
    pub fn all() -> Result<Vec<Self>> {
        let mut devices = Vec::new();
        for platform in platforms()? {
            // A driver whose hardware is absent answers with an error.
            for id in core::get_device_ids(platform, Some(DeviceType::ALL), None).unwrap_or_default() {
                devices.extend(Self::describe(devices.len(), platform, id).ok());
            }
        }
        if devices.is_empty() {
            return Err(Error::failure("no OpenCL device was found").help(driver_advice::for_no_device()));
        }
        Ok(devices)
    }

    /// The device that `--device` names: `gpu`, `cpu`, an index or part of a name. The default is
    /// the fastest GPU, else a CPU.
    pub fn choose(wish: Option<&str>) -> Result<Self> {
        Ok(Self::ranked(wish)?.swap_remove(0))
    }

    /// All that suit that wish and have no obstacle, the fastest first. There is at least one.
    pub fn ranked(wish: Option<&str>) -> Result<Vec<Self>> {
        let devices = Self::all()?;
        let wish = wish.map(str::to_lowercase);
        let matches = |device: &&Self| match wish.as_deref() {
            None => true,
            Some(kind @ ("gpu" | "cpu")) => device.kind.word() == kind,
            // "4070" is part of a name, not an index.
            Some(text) => match text.parse::<usize>() {
                Ok(index) if text.len() <= 2 => device.index == index,
                _ => device.name.to_lowercase().contains(text),
            },
        };
        let (mut usable, unusable): (Vec<_>, Vec<_>) =
            devices.iter().filter(matches).cloned().partition(|device| device.obstacle.is_none());
        usable.sort_by_key(|device| std::cmp::Reverse(device.speed_rank()));
        if !usable.is_empty() {
            return Ok(usable);
        }
        if let Some(Self { name, obstacle: Some(obstacle), .. }) = unusable.first() {
            let help = if wish.is_some() { DRIVER_ADVICE.into() } else { driver_advice::for_no_device() };
            return Err(Error::failure(format!("\"{name}\" cannot be used: {obstacle}")).help(help));
        }
        let listed = devices.iter().map(|d| format!("{} \"{}\" ({})", d.index, d.name, d.kind.word()));
        Err(Error::failure(format!("no OpenCL device matches `--device {}`", wish.unwrap_or_default()))
            .help(format!("the devices are {}", Vec::from_iter(listed).join(", "))))
    }

    /// Vendors count compute units differently, so a card of its own goes before a built-in GPU, and a
    /// maker's own driver before Mesa's for the same kind.
    fn speed_rank(&self) -> (bool, bool, bool, u64) {
        let is_gpu = self.kind == DeviceKind::Gpu;
        (is_gpu, is_gpu && !self.shares_host_memory, !self.is_rusticl(), self.compute_units * self.megahertz)
    }

    pub(super) fn is_rusticl(&self) -> bool {
        self.platform == "rusticl"
    }

    /// The neighbours that one work-item takes at once: see `kernels/lib/lanes.cl`.
    pub fn lanes(&self) -> u64 {
        match (self.kind, self.floats_per_vector) {
            (DeviceKind::Cpu, width @ (4 | 8 | 16)) => width,
            _ => 1,
        }
    }

    pub fn require(&self, extension: &str) -> Result<()> {
        let offered = self.extensions.split_whitespace().any(|offered| offered == extension);
        if offered {
            Ok(())
        } else {
            Err(Error::failure(format!("the OpenCL driver does not offer {extension}")))
        }
    }

    /// Stands for this device with this driver in the names of cache files.
    pub fn fingerprint(&self) -> String {
        let identity = format!("{}\n{}\n{}\n{}", self.name, self.platform, self.driver, self.compute_units);
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
    }

    fn describe(index: usize, platform_id: PlatformId, id: DeviceId) -> Result<Self> {
        let text = |info| Result::<_>::Ok(core::get_device_info(id, info)?.to_string().trim().to_owned());
        // Answers are 4 or 8 bytes wide, and every platform that Undine builds for is little-endian.
        let raw = |info: u32| {
            let bytes = core::get_device_info_raw(id, info)?;
            Result::<_>::Ok(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let number = |info: DeviceInfo| raw(info as u32);
        // A simulator may claim to be of every type.
        let is_cpu =
            number(DeviceInfo::Type)? & (DeviceType::CPU | DeviceType::GPU).bits() == DeviceType::CPU.bits();
        let extensions = text(DeviceInfo::Extensions)?;
        Ok(Self {
            index,
            name: text(DeviceInfo::Name)?,
            kind: if is_cpu { DeviceKind::Cpu } else { DeviceKind::Gpu },
            platform: core::get_platform_info(platform_id, PlatformInfo::Name)?.to_string(),
            driver: text(DeviceInfo::DriverVersion)?,
            compute_units: number(DeviceInfo::MaxComputeUnits)?,
            memory_bytes: number(DeviceInfo::GlobalMemSize)?,
            largest_buffer_bytes: number(DeviceInfo::MaxMemAllocSize)?,
            obstacle: obstacle(
                &text(DeviceInfo::OpenclCVersion)?,
                number(DeviceInfo::Available)?,
                number(DeviceInfo::CompilerAvailable)?,
            ),
            vendor: number(DeviceInfo::VendorId)? as u32,
            pci_address: extensions.contains("cl_khr_pci_bus_info").then(|| pci_address(id)).flatten(),
            id,
            platform_id,
            largest_group: number(DeviceInfo::MaxWorkGroupSize)? as usize,
            floats_per_vector: number(DeviceInfo::NativeVectorWidthFloat)?,
            has_dp4a: extensions.contains("cl_nv_device_attribute_query")
                && [raw(COMPUTE_CAPABILITY_NV)?, raw(COMPUTE_CAPABILITY_NV + 1)?] >= [6, 1],
            megahertz: number(DeviceInfo::MaxClockFrequency)?,
            shares_host_memory: number(DeviceInfo::HostUnifiedMemory).is_ok_and(|shares| shares != 0),
            extensions,
        })
    }
}

/// `language` has the form "OpenCL C 1.1 " and the vendor's own words.
fn obstacle(language: &str, is_available: u64, has_compiler: u64) -> Option<String> {
    let version = language.split(' ').nth(2).and_then(|version| version.split_once('.'));
    let version = version.and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    if let Some((major, minor)) = version.filter(|version| *version < LANGUAGE) {
        return Some(format!(
            "its driver has OpenCL C {major}.{minor}, and the kernels need {}.{}",
            LANGUAGE.0, LANGUAGE.1
        ));
    }
    [(is_available, "it is not available"), (has_compiler, "its driver has no compiler")]
        .into_iter()
        .find_map(|(flag, otherwise)| (flag == 0).then(|| otherwise.into()))
}

fn pci_address(id: DeviceId) -> Option<String> {
    let bytes = core::get_device_info_raw(id, PCI_BUS_INFO_KHR).ok()?;
    let [domain, bus, device, function]: [u32; 4] = bytemuck::try_pod_read_unaligned(&bytes).ok()?;
    Some(format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
}

fn platforms() -> Result<Vec<PlatformId>> {
    loader::load()?;
    // With no driver installed, `ocl` would retry for ten seconds.
    let mut count = 0;
    // SAFETY: with no list to fill, the call writes only `count`.
    unsafe { core::ffi::clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    Ok(if count == 0 { Vec::new() } else { core::get_platform_ids()? })
}
