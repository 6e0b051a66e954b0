//! What to install where OpenCL does not offer the machine's GPU.

use super::cards::{AMD, INTEL, NVIDIA};
use super::{Card, Device, DeviceKind};

/// Each vendor, and its OpenCL driver on Debian and Ubuntu.
const DRIVERS: [(u32, &str, &str); 3] = [
    (NVIDIA, "NVIDIA", "NVIDIA's driver with nvidia-opencl-icd (on Ubuntu: `sudo ubuntu-drivers install`)"),
    (AMD, "AMD", "mesa-opencl-icd 23.1 or later, or ROCm's OpenCL runtime"),
    (INTEL, "Intel", "intel-opencl-icd"),
];

/// Advice for a machine whose `chosen` device is a CPU or a built-in GPU, while OpenCL offers one of
/// its `cards` in none of the `usable` devices.
pub fn unused_card(chosen: &Device, usable: &[Device], cards: &[Card]) -> Option<String> {
    let is_unused = |vendor: u32| {
        let offered =
            usable.iter().filter(|device| device.kind == DeviceKind::Gpu && device.vendor == vendor);
        // Two drivers may offer the same card.
        let of_one_driver =
            |device: &Device| offered.clone().filter(|other| other.platform == device.platform).count();
        cards.iter().filter(|card| card.vendor == vendor).count()
            > offered.clone().map(of_one_driver).max().unwrap_or(0)
    };
    let (_, vendor, driver) = DRIVERS.iter().find(|(vendor, ..)| is_unused(*vendor))?;
    let used = match chosen.kind {
        DeviceKind::Cpu => "the CPU",
        DeviceKind::Gpu if chosen.shares_host_memory => "the built-in GPU",
        DeviceKind::Gpu => return None,
    };
    Some(format!(
        "This machine has an {vendor} GPU that OpenCL cannot use, so Undine runs on {used}, which is far slower. \
         Install {driver}."
    ))
}

pub(super) fn for_no_device() -> String {
    if cfg!(windows) {
        return "install the graphics driver from NVIDIA, AMD or Intel, which brings OpenCL; with no GPU, \
                install Intel's CPU Runtime for OpenCL"
            .into();
    }
    let per_vendor = DRIVERS.map(|(_, vendor, driver)| format!("\n  {vendor}: {driver}")).concat();
    format!("install an OpenCL driver{per_vendor}\n  no GPU: pocl-opencl-icd")
}

pub fn for_faulty_gpu() -> String {
    format!("update its driver, or {}", for_no_device())
}

pub(super) fn for_no_loader() -> String {
    let loader = if cfg!(windows) { "" } else { "\nand the loader, ocl-icd-libopencl1" };
    for_no_device() + loader
}

#[cfg(test)]
mod tests {
    use super::super::cards::tests::{gpu, machine};
    use super::*;

    #[test]
    fn names_the_driver_of_a_faster_card_that_is_unused() {
        let cpu = Device { kind: DeviceKind::Cpu, ..gpu(INTEL, true) };
        let rusticl = Device { platform: "rusticl".into(), ..gpu(INTEL, true) };
        for (usable, vendors, expected) in [
            (vec![cpu.clone()], &[0x1234][..], None),
            (vec![cpu.clone()], &[INTEL], Some("the CPU, which is far slower. Install intel-opencl-icd")),
            (vec![cpu.clone()], &[INTEL, NVIDIA], Some("nvidia-opencl-icd")),
            (vec![gpu(INTEL, true), cpu.clone()], &[INTEL], None),
            (vec![gpu(INTEL, true), cpu], &[INTEL, NVIDIA], Some("an NVIDIA GPU that OpenCL cannot use")),
            (vec![gpu(AMD, true)], &[AMD, AMD], Some("the built-in GPU")),
            (vec![gpu(INTEL, true), rusticl], &[INTEL, INTEL], Some("the built-in GPU")),
            (vec![gpu(NVIDIA, false)], &[INTEL, NVIDIA], None),
        ] {
            let advice = unused_card(&usable[0], &usable, &machine(vendors));
            assert_eq!(advice.is_some(), expected.is_some(), "{vendors:x?}: {advice:?}");
            assert!(advice.unwrap_or_default().contains(expected.unwrap_or_default()), "{vendors:x?}");
        }
    }
}
