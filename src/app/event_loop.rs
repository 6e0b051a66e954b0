//! The winit loop: when to draw, and when to end.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::window::Window;
use super::{Options, Outcome};
use crate::error::{Doing, Error, Result};
use crate::render::no_display;

/// How often an idle window looks at its scene file and for Ctrl-C.
const POLL: Duration = Duration::from_millis(100);

/// Asks, from any thread, for a frame at that time.
pub struct Wake(pub Instant);

struct Handler {
    options: Options,
    launched: Instant,
    proxy: EventLoopProxy<Wake>,
    window: Option<Window>,
    outcome: Option<Result<Outcome>>,
}

/// Opens the window, and returns when it has closed.
pub fn run(options: Options, launched: Instant) -> Result<Outcome> {
    let event_loop = EventLoop::with_user_event().build().map_err(|reason| no_display(reason).help("start it in a desktop session; with no display, use `undine render` for a picture or `undine run` for data"))?;
    let mut handler =
        Handler { options, launched, proxy: event_loop.create_proxy(), window: None, outcome: None };
    event_loop.run_app(&mut handler).doing("run the window")?;
    handler.outcome.unwrap_or_else(|| Err(Error::failure("the window never opened")))
}

impl Handler {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Some(Err(error));
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            match Window::open(event_loop, &self.options, &self.proxy) {
                Ok(window) => self.window = Some(window),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wake(at): Wake) {
        if let Some(window) = &mut self.window {
            window.clock.want_frame(at);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        match event {
            WindowEvent::RedrawRequested => {
                // A panic must not cost the unsaved edits either.
                let drawn = catch_unwind(AssertUnwindSafe(|| window.frame()));
                if let Err(error) = drawn.unwrap_or_else(|_| Err(Error::failure("the window crashed"))) {
                    self.fail(event_loop, error);
                }
            }
            _ => window.on_event(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        let time_is_up = self
            .options
            .exit_after
            .zip(window.clock.first_frame)
            .is_some_and(|(limit, first)| first.elapsed() >= limit);
        if time_is_up || window.is_closed() || window.has_failed() || (self.options.is_interrupted)() {
            return event_loop.exit();
        }
        window.watch_file();
        let poll = Instant::now() + POLL;
        let next_frame = window.redraw_if_due();
        event_loop.set_control_flow(ControlFlow::WaitUntil(next_frame.map_or(poll, |due| due.min(poll))));
    }

    // GL must be done with before the display's connection closes.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some(mut window) = self.window.take() else { return };
        let failure = self.outcome.take();
        let rescued = if failure.is_some() || window.has_failed() { window.rescue_edits() } else { None };
        let screenshot = self.options.screenshot.as_deref().filter(|_| failure.is_none());
        let closed = window.close(screenshot, self.launched);
        self.outcome = Some(failure.unwrap_or(closed).map_err(|error| with_news_of(rescued, error)));
    }
}

fn with_news_of(rescued: Option<Result<PathBuf>>, error: Error) -> Error {
    let news = match rescued {
        None => return error,
        Some(Ok(path)) => format!("your unsaved edits are in {}", path.display()),
        Some(Err(reason)) => format!("your unsaved edits could not be kept: {}", reason.message),
    };
    Error { message: format!("{}\n{news}", error.message), ..error }
}
