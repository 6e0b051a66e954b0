//! A GL context with no display, through EGL's device platform.

use std::ffi::{CString, c_void};

use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;
use glutin::api::egl::{device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

use super::{Gl, Home, context_attributes};
use crate::gpu::{self, Card};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prefers the card that computes, then any GPU.
pub fn open(computing: &gpu::Device) -> Result<Gl> {
    let mut devices: Vec<_> = Device::query_devices()?.collect();
    let cards = Card::all();
    let card = Card::of(computing, &cards);
    let same_card = |device: &Device| {
        card.zip(device.drm_device_node_path()).is_some_and(|(card, node)| card.has_node(node))
    };
    // A container may hide the cards.
    let same_vendor = |device: &Device| {
        device
            .vendor()
            .and_then(|vendor| vendor.split(' ').next())
            .is_some_and(|vendor| computing.name.contains(vendor))
    };
    devices.sort_by_key(|device| {
        (device.extensions().contains("EGL_MESA_device_software"), !same_card(device), !same_vendor(device))
    });
    let mut outcome = Err("EGL lists no device".into());
    for device in &devices {
        outcome = outcome.or_else(|_| on_device(device));
    }
    outcome
}

fn on_device(device: &Device) -> Result<Gl> {
    let template = ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_surface_type(ConfigSurfaceTypes::empty())
        .build();
    // SAFETY: no native display or window is passed, so there is no handle that could dangle.
    let native = unsafe {
        let display = Display::with_device(device, None)?;
        let config = display.find_configs(template)?.next().ok_or("EGL offers no OpenGL configuration")?;
        display.create_context(&config, &context_attributes(None))?.make_current_surfaceless()?
    };
    let native = PossiblyCurrentContext::Egl(native);
    let handles = Gl::handles(&native);
    // SAFETY: the backend owns the context, and keeps it current on this thread.
    Ok(Gl::new(
        unsafe { Context::new(Surfaceless(native), true, DebugCallbackBehavior::Ignore)? },
        handles,
        Home::EglDevice,
    ))
}

struct Surfaceless(PossiblyCurrentContext);

// SAFETY: each method answers for the one context that this owns.
unsafe impl Backend for Surfaceless {
    fn swap_buffers(&self) -> std::result::Result<(), glium::SwapBuffersError> {
        Ok(())
    }

    unsafe fn get_proc_address(&self, symbol: &str) -> *const c_void {
        CString::new(symbol).map_or(std::ptr::null(), |symbol| self.0.display().get_proc_address(&symbol))
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        (1, 1)
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        self.0.is_current()
    }

    unsafe fn make_current(&self) {
        if let PossiblyCurrentContext::Egl(context) = &self.0 {
            context.make_current_surfaceless().ok();
        }
    }
}
