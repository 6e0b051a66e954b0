//! Opens the native window with its GL context.

use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use glium::Display;
use glium::backend::Facade;
use glium::debug::DebugCallbackBehavior;
use glutin::config::ConfigTemplateBuilder;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::memory::Memory;
use crate::error::{Error, Result};
use crate::render::{Gl, context_attributes};

const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(640, 400);

pub fn open(event_loop: &ActiveEventLoop) -> Result<(Window, Display<WindowSurface>, Gl)> {
    try_open(event_loop).map_err(|reason| {
        Error::failure(format!("cannot open a window with OpenGL 3.3: {reason}")).help(Gl::ADVICE)
    })
}

fn try_open(
    event_loop: &ActiveEventLoop,
) -> Result<(Window, Display<WindowSurface>, Gl), Box<dyn std::error::Error>> {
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
    // The picture is drawn elsewhere and copied in, which a multisampled window would not take.
    let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
    // The choice has no way to say that there is none to choose, but to unwind.
    let build = AssertUnwindSafe(|| {
        builder.build(event_loop, template, |configs| {
            let plainest = configs
                .min_by_key(|config| (config.num_samples(), config.supports_transparency().unwrap_or(false)));
            plainest.unwrap_or_else(|| resume_unwind(Box::new(())))
        })
    });
    let (window, config) = catch_unwind(build).map_err(|_| "it offers no configuration")??;
    let window = window.ok_or("the window system made no window")?;
    // SAFETY: the caller keeps the window for as long as the context and the surface.
    let (context, surface) = unsafe {
        let context = config
            .display()
            .create_context(&config, &context_attributes(Some(window.window_handle()?.as_raw())))?;
        (
            context,
            config
                .display()
                .create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?,
        )
    };
    let context = context.make_current(&surface)?;
    // Where there is no vsync, the frame clock's limit does its job.
    surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN)).ok();

    let handles = Gl::handles(&context);
    let display = Display::with_debug(context, surface, DebugCallbackBehavior::Ignore)?;
    let gl = Gl::new(display.get_context().clone(), handles);
    Ok((window, display, gl))
}
