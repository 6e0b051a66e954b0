//! The native window's name and size.

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::memory::Memory;
use crate::error::Result;
use crate::render::{Gl, Screen};

const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(640, 400);

pub fn open(event_loop: &ActiveEventLoop) -> Result<Screen> {
    let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = screen.map_or(LogicalSize::new(u32::MAX, u32::MAX), |screen| {
        screen.size().to_logical(screen.scale_factor())
    });
    let [width, height] = Memory::load().size.unwrap_or([1280, 720]);
    let attributes = Window::default_attributes()
        .with_title("Undine")
        .with_inner_size(LogicalSize::new(
            room.width.min(width.max(LEAST_SIZE.width)),
            room.height.min(height.max(LEAST_SIZE.height)),
        ))
        .with_min_inner_size(LEAST_SIZE);
    // The desktop finds the icon and the entry by this name, on Wayland too.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "undine", "undine");
    Gl::in_window(event_loop, attributes)
}
