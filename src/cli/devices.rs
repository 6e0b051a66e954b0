//! `undine devices`: what a bug report needs.

use serde::Serialize;

use super::options::{Format, tell};
use crate::error::Result;
use crate::gpu::{Device, missing_gpu_driver};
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
    fn new(device: Device, default: &Device) -> Self {
        let gl = Gl::headless(&device.name);
        let (sharing_route, sharing_refusals) =
            match gl.as_ref().map_err(Clone::clone).and_then(|gl| Sharing::open(gl, &device, Wish::Auto)) {
                Ok(sharing) => (Some(sharing.route.name()), sharing.refusals),
                Err(error) => (None, [error.message].into_iter().chain(error.help).collect()),
            };
        Self {
            is_default: device.index == default.index,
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
        lines.join("\n   ") + "\n"
    }
}

pub fn main(format: Format) -> Result<()> {
    let (devices, default) = (Device::all()?, Device::choose(None)?);
    missing_gpu_driver(&devices).into_iter().for_each(tell);
    let listings: Vec<_> = devices.into_iter().map(|device| Listing::new(device, &default)).collect();
    let (version, system, processor) =
        (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    let text: String = listings.iter().map(Listing::describe).collect();
    format.print(&listings, format_args!("undine {version} on {system}, {processor}\n{text}"))
}
