//! The machine's graphics cards, as Linux lists them, whether or not a driver offers them.

use std::path::Path;

use super::{Device, DeviceKind};

pub(super) const NVIDIA: u32 = 0x10de;
pub(super) const AMD: u32 = 0x1002;
pub(super) const INTEL: u32 = 0x8086;

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// On the PCI bus, as in `0000:01:00.0`.
    pub address: String,
    pub vendor: u32,
    /// The firmware showed its screen on it, so the desktop draws with it unless it is told otherwise.
    pub is_primary: bool,
}

impl Card {
    /// None on other systems.
    pub fn all() -> Vec<Self> {
        Self::on_bus(Path::new("/sys/bus/pci/devices"))
    }

    fn on_bus(bus: &Path) -> Vec<Self> {
        let card = |entry: std::fs::DirEntry| {
            let number = |file: &str| {
                let text = std::fs::read_to_string(entry.path().join(file)).ok()?;
                u32::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
            };
            const DISPLAY_CONTROLLER: u32 = 0x03;
            (number("class")? >> 16 == DISPLAY_CONTROLLER).then_some(Self {
                address: entry.file_name().into_string().ok()?,
                vendor: number("vendor")?,
                is_primary: number("boot_vga") == Some(1),
            })
        };
        bus.read_dir().into_iter().flatten().flatten().filter_map(card).collect()
    }

    /// The one of `cards` that `device` is, if that can be told.
    pub fn of<'a>(device: &Device, cards: &'a [Self]) -> Option<&'a Self> {
        let is_it = |card: &&Self| match &device.pci_address {
            Some(address) => card.address == *address,
            None => card.vendor == device.vendor,
        };
        let mut found = cards.iter().filter(|_| device.kind == DeviceKind::Gpu).filter(is_it);
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether a file such as `/dev/dri/card1` is this card's.
    pub fn has_node(&self, node: &Path) -> bool {
        let link = Path::new("/sys/class/drm").join(node.file_name().unwrap_or_default()).join("device");
        link.read_link().is_ok_and(|card| card.ends_with(&self.address))
    }

    /// The variables that ask GL to draw on `device`, on a machine whose desktop draws on another card.
    /// They are those of NVIDIA's README, "PRIME Render Offload", and of Mesa's "Environment Variables".
    pub fn offload_variables(device: &Device, cards: &[Self]) -> Vec<(&'static str, String)> {
        let has_primary = cards.iter().any(|card| card.is_primary);
        match Self::of(device, cards).filter(|card| has_primary && !card.is_primary) {
            Some(Self { vendor: NVIDIA, .. }) if !device.is_rusticl() => {
                vec![
                    ("__NV_PRIME_RENDER_OFFLOAD", "1".into()),
                    ("__GLX_VENDOR_LIBRARY_NAME", "nvidia".into()),
                ]
            }
            Some(card) => vec![("DRI_PRIME", format!("pci-{}", card.address.replace([':', '.'], "_")))],
            None => Vec::new(),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// The first card is the primary one. An Intel bridge is always there.
    pub fn machine(vendors: &[u32]) -> Vec<Card> {
        let bus = tempfile::tempdir().unwrap();
        let plug = |slot: &str, files: &[(&str, &str)]| {
            std::fs::create_dir(bus.path().join(slot)).unwrap();
            for (name, text) in files {
                std::fs::write(bus.path().join(slot).join(name), format!("{text}\n")).unwrap();
            }
        };
        plug("0000:00:00.0", &[("class", "0x060000"), ("vendor", "0x8086")]);
        for (place, vendor) in vendors.iter().enumerate() {
            // A laptop's second card is a "3D controller", which has no boot_vga.
            let kind = if place == 0 {
                &[("class", "0x030000"), ("boot_vga", "1")][..]
            } else {
                &[("class", "0x030200")]
            };
            plug(
                &format!("0000:0{}:00.0", place + 1),
                &[kind, &[("vendor", &format!("{vendor:#x}"))]].concat(),
            );
        }
        Card::on_bus(bus.path())
    }

    pub fn gpu(vendor: u32, is_built_in: bool) -> Device {
        let (kind, pci_address) = (DeviceKind::Gpu, None);
        Device { kind, vendor, pci_address, shares_host_memory: is_built_in, ..Device::choose(None).unwrap() }
    }

    #[test]
    fn gl_is_sent_to_the_computing_card_only_where_the_desktop_draws_on_another() {
        let asked = |device: &Device, vendors: &[u32]| {
            let variables = Card::offload_variables(device, &machine(vendors));
            Vec::from_iter(variables.iter().map(|(name, value)| format!("{name}={value}"))).join(" ")
        };
        let nvidia = "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia";
        assert_eq!(asked(&gpu(NVIDIA, false), &[INTEL, NVIDIA]), nvidia);
        assert_eq!(asked(&gpu(AMD, false), &[INTEL, AMD]), "DRI_PRIME=pci-0000_02_00_0");
        let second = Device { pci_address: Some("0000:02:00.0".into()), ..gpu(AMD, false) };
        assert_eq!(asked(&second, &[AMD, AMD]), "DRI_PRIME=pci-0000_02_00_0");
        for (device, vendors) in [
            (gpu(INTEL, true), &[INTEL, NVIDIA][..]),
            (gpu(NVIDIA, false), &[NVIDIA, INTEL]),
            (gpu(NVIDIA, false), &[NVIDIA]),
            (gpu(AMD, false), &[AMD, AMD]),
            (Device { kind: DeviceKind::Cpu, ..gpu(AMD, true) }, &[INTEL, AMD]),
        ] {
            assert_eq!(asked(&device, vendors), "", "{vendors:x?}");
        }
    }
}
