//! `undine devices`: what a bug report needs.

use serde::Serialize;

use super::machine::{DeviceChoice, run_kernels_on};
use super::options::Format;
use super::progress::show_while;
use crate::error::Result;
use crate::gpu::{Device, Trial};
use crate::render::{Gl, Sharing, Wish};
use crate::text;

#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    device: Device,
    is_default: bool,
    /// These three are as `render` finds them. A window may get another GL.
    gl: Option<String>,
    sharing_route: Option<&'static str>,
    sharing_refusals: Vec<String>,
}

impl Listing {
    fn new(mut device: Device, default: Option<&Device>) -> Self {
        device.obstacle = device.obstacle.take().or_else(|| run_kernels_on(&device).err());
        let gl = Gl::headless(&device);
        let (sharing_route, sharing_refusals) = match device
            .obstacle
            .is_none()
            .then(|| Sharing::open(gl.as_ref().map_err(Clone::clone)?, &device, Wish::Auto))
        {
            Some(Ok(sharing)) => (Some(sharing.route.name()), sharing.refusals),
            Some(Err(error)) => (None, [error.message].into_iter().chain(error.help).collect()),
            None => (None, Vec::new()),
        };
        Self {
            is_default: default.is_some_and(|default| default.index == device.index),
            gl: gl.ok().map(|gl| gl.description()),
            sharing_route,
            sharing_refusals,
            device,
        }
    }

    fn describe(&self) -> String {
        let Device {
            index,
            name,
            platform,
            driver,
            compute_units,
            kind,
            memory_bytes,
            largest_buffer_bytes,
            obstacle,
            ..
        } = &self.device;
        let mut lines = vec![
            format!(
                "{index}  {name} ({}{})",
                kind.word(),
                if self.is_default { ", the default" } else { "" }
            ),
            format!("OpenCL   {platform}, driver {driver}; {compute_units} compute units"),
            format!(
                "memory   {}, and {} in one buffer",
                text::bytes(*memory_bytes),
                text::bytes(*largest_buffer_bytes)
            ),
            format!("GL       {}", self.gl.as_deref().unwrap_or("none")),
            format!("sharing  {}", self.sharing_route.unwrap_or("none")),
        ];
        lines.extend(self.sharing_refusals.iter().map(|refusal| format!("         {refusal}")));
        lines.extend(obstacle.iter().map(|obstacle| format!("unusable {obstacle}")));
        lines.join("\n   ") + "\n"
    }
}

pub fn main(format: Format) -> Result<()> {
    // Whoever runs this has perhaps just mended a driver.
    Trial::forget_all();
    let (devices, default) = (Device::all()?, DeviceChoice::default().choose().ok());
    let listings: Vec<_> = show_while("Trying each device", || {
        Ok(devices.into_iter().map(|device| Listing::new(device, default.as_ref())).collect())
    })?;
    let (version, system, processor) =
        (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let text: String = listings.iter().map(Listing::describe).collect();
    format.print(&listings, format_args!("undine {version} on {system}, {processor}\n{text}"))
}
