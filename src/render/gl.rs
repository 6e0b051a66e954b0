//! A GL context, in a window or not, with what sharing needs to know of it.

use std::rc::Rc;

use glium::CapabilitiesSource;
use glium::backend::{Context, Facade};
use glutin::context::{
    AsRawContext, ContextApi, ContextAttributes, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext,
    RawContext, Version,
};
use glutin::display::{Display, GetGlDisplay};
use raw_window_handle::RawWindowHandle;

pub struct Gl {
    context: Rc<Context>,
    pub(super) display: Display,
    pub(super) raw_context: RawContext,
}

impl Gl {
    /// Takes what [`Self::new`] needs from a native context, before glium takes that over.
    pub fn handles(native: &PossiblyCurrentContext) -> (Display, RawContext) {
        (native.display(), native.raw_context())
    }

    pub fn new(context: Rc<Context>, (display, raw_context): (Display, RawContext)) -> Self {
        Self { context, display, raw_context }
    }

    pub fn renderer(&self) -> &str {
        self.context.get_opengl_renderer_string()
    }

    pub fn description(&self) -> String {
        format!("{}; {}", self.renderer(), self.context.get_opengl_version_string())
    }

    /// What to install where there is none that works.
    pub const ADVICE: &str = "install the graphics driver; on Debian or Ubuntu, libgl1 and libegl1, and
  NVIDIA: nvidia-driver (on Ubuntu: `sudo ubuntu-drivers install`)
  AMD, Intel or no GPU: libgl1-mesa-dri, libglx-mesa0 and libegl-mesa0";

    /// Whether the CPU draws. GL has no query for it but the renderer's name.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "Software", "SwiftShader", "Basic Render"]
            .iter()
            .any(|name| self.renderer().contains(name))
    }

    /// The most particles that it can draw.
    pub fn most_vertices(&self) -> u64 {
        self.context.get_capabilities().max_texture_buffer_size.unwrap_or(0) as u64
    }

    /// Waits until all that was drawn is done.
    pub fn finish(&self) {
        self.context.finish();
    }

    /// Of a GL function that glium does not wrap.
    #[cfg(target_os = "linux")]
    pub(super) fn address_of(&self, name: &std::ffi::CStr) -> crate::error::Result<*const std::ffi::c_void> {
        let address = glutin::display::GlDisplay::get_proc_address(&self.display, name);
        if address.is_null() {
            return Err(crate::error::Error::failure(format!("GL has no {}", name.to_string_lossy())));
        }
        Ok(address)
    }
}

impl Facade for Gl {
    fn get_context(&self) -> &Rc<Context> {
        &self.context
    }
}

/// GL 3.3 core, which every desktop has.
pub fn context_attributes(window: Option<RawWindowHandle>) -> ContextAttributes {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .build(window)
}
