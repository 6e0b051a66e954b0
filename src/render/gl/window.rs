//! A native window with its GL context, on show or hidden.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use glium::Display;
use glium::backend::Facade;
use glium::debug::DebugCallbackBehavior;
use glutin::config::ConfigTemplateBuilder;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{Window, WindowAttributes, WindowId};

use super::{Gl, Home, context_attributes};
use crate::error::{Error, Result};

/// The fields drop in this order, since GL uses the window to its end.
pub struct Screen {
    pub gl: Gl,
    pub display: Display<WindowSurface>,
    pub native: Window,
}

thread_local! {
    /// A process may make only one. It is never dropped, since GL may use its connection to the very end.
    static HIDDEN_LOOP: RefCell<Option<&'static mut EventLoop<()>>> = const { RefCell::new(None) };
}

impl Gl {
    pub fn in_window(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Screen> {
        open(event_loop, attributes).map_err(|reason| {
            Error::failure(format!("cannot open a window with OpenGL 3.3: {reason}")).help(Self::ADVICE)
        })
    }

    /// The same GL as a window gets, with nothing on the screen. For the main thread of a process with no other window.
    pub fn hidden() -> Result<Self> {
        // winit panics on any other.
        if std::thread::current().name() != Some("main") {
            return Err(Error::failure("only the main thread can open a window"));
        }
        let mut opener = Opener(None);
        HIDDEN_LOOP.with_borrow_mut(|slot| {
            let event_loop = match slot {
                Some(event_loop) => event_loop,
                None => slot.insert(Box::leak(Box::new(EventLoop::new().map_err(no_display)?))),
            };
            event_loop.pump_app_events(Some(Duration::ZERO), &mut opener);
            // The first round may end when the application has started.
            if opener.0.is_none() {
                event_loop.pump_app_events(Some(Duration::ZERO), &mut opener);
            }
            Result::<_>::Ok(())
        })?;
        let screen = opener.0.unwrap_or_else(|| Err(Error::failure("the window never opened")))?;
        Ok(Self { _hidden_window: Some(screen.native), ..screen.gl })
    }
}

pub fn no_display(reason: winit::error::EventLoopError) -> Error {
    // winit puts the line of its own source before the reason.
    let reason = reason.to_string();
    let reason = reason
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(reason.as_str(), |(_, reason)| reason);
    Error::failure(format!("there is no display to open a window on: {reason}"))
}

struct Opener(Option<Result<Screen>>);

impl ApplicationHandler for Opener {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| {
            Gl::in_window(event_loop, Window::default_attributes().with_visible(false))
        });
    }
}

fn open(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<Screen, Box<dyn std::error::Error>> {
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
    // SAFETY: `Screen` keeps the window for as long as the context and the surface.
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
    let is_wayland = matches!(window.window_handle()?.as_raw(), RawWindowHandle::Wayland(_));
    // Wayland never tells a hidden window that its frame was shown, so a swap that waits would not return.
    // It does not tear, and there, as wherever vsync is refused, the frame clock sets the pace.
    let interval =
        if is_wayland { SwapInterval::DontWait } else { SwapInterval::Wait(std::num::NonZeroU32::MIN) };
    surface.set_swap_interval(&context, interval).ok();

    let handles = Gl::handles(&context);
    let display = Display::with_debug(context, surface, DebugCallbackBehavior::Ignore)?;
    let gl = Gl::new(
        display.get_context().clone(),
        handles,
        if is_wayland { Home::Wayland } else { Home::Window },
    );
    Ok(Screen { gl, display, native: window })
}
