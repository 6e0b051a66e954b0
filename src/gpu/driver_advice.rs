//! What to install where OpenCL does not offer the machine's GPU.

use std::path::Path;

use super::{Device, DeviceKind};

/// PCI vendor id, vendor, and its OpenCL driver on Debian and Ubuntu.
const DRIVERS: [(&str, &str, &str); 3] = [
    ("0x10de", "NVIDIA", "NVIDIA's driver with nvidia-opencl-icd (on Ubuntu: `sudo ubuntu-drivers install`)"),
    ("0x1002", "AMD", "mesa-opencl-icd, then set RUSTICL_ENABLE=radeonsi; or ROCm's OpenCL runtime"),
    ("0x8086", "Intel", "intel-opencl-icd"),
];

/// Advice for a machine that has a GPU while OpenCL offers only CPUs.
pub fn missing_gpu_driver(devices: &[Device]) -> Option<String> {
    if devices.iter().any(|device| device.kind == DeviceKind::Gpu) {
        return None;
    }
    advice_for_cards(Path::new("/sys/bus/pci/devices"))
}

pub(super) fn for_no_device() -> String {
    let per_vendor = DRIVERS.map(|(_, vendor, driver)| format!("\n  {vendor}: {driver}")).concat();
    format!("install an OpenCL driver{per_vendor}\n  no GPU: pocl-opencl-icd")
}

/// Looks through Linux's list of PCI devices for a display controller (class 0x03).
fn advice_for_cards(pci_devices: &Path) -> Option<String> {
    let read = |card: &Path, file: &str| std::fs::read_to_string(card.join(file)).unwrap_or_default();
    let vendors: Vec<_> = std::fs::read_dir(pci_devices)
        .ok()?
        .flatten()
        .filter(|card| read(&card.path(), "class").starts_with("0x03"))
        .map(|card| read(&card.path(), "vendor"))
        .collect();
    let (_, vendor, driver) =
        DRIVERS.iter().find(|(id, ..)| vendors.iter().any(|vendor| vendor.trim() == *id))?;
    Some(format!(
        "This machine has an {vendor} GPU, but OpenCL offers only the CPU, which is far slower. Install {driver}."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_driver_of_a_display_controller_only() {
        let bus = tempfile::tempdir().unwrap();
        let plug = |slot: &str, class: &str, vendor: &str| {
            let card = bus.path().join(slot);
            std::fs::create_dir(&card).unwrap();
            std::fs::write(card.join("class"), class).unwrap();
            std::fs::write(card.join("vendor"), vendor).unwrap();
        };
        plug("bridge", "0x060000\n", "0x8086\n");
        plug("virtual", "0x030000\n", "0x1234\n");
        assert_eq!(advice_for_cards(bus.path()), None);
        plug("built-in", "0x030000\n", "0x8086\n");
        assert!(advice_for_cards(bus.path()).unwrap().contains("intel-opencl-icd"));
        plug("card", "0x030200\n", "0x10de\n");
        assert!(advice_for_cards(bus.path()).unwrap().contains("nvidia-opencl-icd"));
    }
}
