//! A GL context, in a window or not, with what sharing needs to know of it.

#[cfg(all(unix, not(target_os = "macos")))]
mod egl;
mod window;

use std::rc::Rc;

use glium::CapabilitiesSource;
use glium::backend::{Context, Facade};
use glutin::context::{
    AsRawContext, ContextApi, ContextAttributes, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext,
    RawContext, Version,
};
use glutin::display::{Display, GetGlDisplay, GlDisplay};
use raw_window_handle::RawWindowHandle;
pub use window::{Screen, no_display};

use crate::error::{Error, Result};
use crate::gpu::Device;

/// What a context belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Home {
    /// Of X11, Windows or macOS.
    Window,
    Wayland,
    EglDevice,
}

pub struct Gl {
    context: Rc<Context>,
    pub(super) display: Display,
    pub(super) raw_context: RawContext,
    home: Home,
    /// It goes after the context.
    _hidden_window: Option<winit::window::Window>,
}

impl Gl {
    /// Takes what [`Self::new`] needs from a native context, before glium takes that over.
    fn handles(native: &PossiblyCurrentContext) -> (Display, RawContext) {
        (native.display(), native.raw_context())
    }

    fn new(context: Rc<Context>, (display, raw_context): (Display, RawContext), home: Home) -> Self {
        Self { context, display, raw_context, home, _hidden_window: None }
    }

    /// For pictures with nothing on the screen. It needs no display where there is EGL, and then prefers
    /// the card that computes. Elsewhere it is a hidden window's.
    pub fn headless(
        #[cfg_attr(any(windows, target_os = "macos"), expect(unused))] computing: &Device,
    ) -> Result<Self> {
        #[cfg(all(unix, not(target_os = "macos")))]
        let opened = egl::open(computing).or_else(|reason| {
            Self::hidden().map_err(|error| format!("EGL failed ({reason}), and {}", error.message))
        });
        #[cfg(any(windows, target_os = "macos"))]
        let opened = Self::hidden().map_err(|error| error.message);
        opened.map_err(|reason| Error::failure(format!("cannot draw: {reason}")).help(Self::ADVICE))
    }

    pub(super) fn has_window(&self) -> bool {
        self.home != Home::EglDevice
    }

    /// The window system and the way to it, on which sharing depends.
    pub(super) fn platform(&self) -> String {
        format!("{:?} {}", self.home, self.display.version_string())
    }

    pub fn renderer(&self) -> &str {
        self.context.get_opengl_renderer_string()
    }

    pub fn description(&self) -> String {
        format!("{}; {}", self.renderer(), self.context.get_opengl_version_string())
    }

    /// What to install where there is none that works.
    const ADVICE: &str = if cfg!(target_os = "linux") {
        "install the graphics driver; on Debian or Ubuntu, libgl1 and libegl1, and
  NVIDIA: nvidia-driver (on Ubuntu: `sudo ubuntu-drivers install`)
  AMD, Intel or no GPU: libgl1-mesa-dri, libglx-mesa0 and libegl-mesa0"
    } else {
        "install the graphics driver from the GPU's maker, and run it in a desktop session"
    };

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
    pub(super) fn address_of(&self, name: &std::ffi::CStr) -> Result<*const std::ffi::c_void> {
        let address = self.display.get_proc_address(name);
        if address.is_null() {
            return Err(Error::failure(format!("GL has no {}", name.to_string_lossy())));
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
fn context_attributes(window: Option<RawWindowHandle>) -> ContextAttributes {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .build(window)
}
