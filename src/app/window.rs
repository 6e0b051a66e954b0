//! One frame of the window: snapshot in, panel, actions out, picture.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::ViewportId;
use egui_glium::EguiGlium;
use glium::{Rect, Surface};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};

use super::DrawnReport;
use super::actions::Desk;
use super::document::Document;
use super::event_loop::Wake;
use super::frame_clock::FrameClock;
use super::memory::Memory;
use super::picture::Picture;
use super::recording::Recording;
use super::{Options, Outcome, surface};
use crate::error::{Doing, Result};
use crate::render::{Canvas, Screen, Sharing};
use crate::runner::{Request, Runner};
use crate::sim::{DEFAULT_PARTICLES, Model, Schedule};
use crate::ui::{self, Departure, Inventory, View};

/// A CPU that draws also runs the solver, which needs the time more.
const SOFTWARE_FPS: f64 = 24.0;
const HARDWARE_FPS: f64 = 144.0;

// Fields drop in this order: what uses GL, then GL with its window.
pub struct Window {
    pub clock: FrameClock,
    desk: Desk,
    picture: Picture,
    inventory: Option<Inventory>,
    sharing: Sharing,
    egui: EguiGlium,
    screen: Screen,
}

impl Window {
    pub fn open(
        event_loop: &ActiveEventLoop,
        options: &Options,
        proxy: &EventLoopProxy<Wake>,
    ) -> Result<Self> {
        let screen = surface::open(event_loop)?;
        let Screen { gl, display, native } = &screen;
        let sharing = (options.show_sharing_trial)(&|| Sharing::open(gl, &options.device, options.sharing))?;
        Sharing::check_room(&options.device, options.start.model(), gl.most_vertices())?;
        let (for_solver, for_egui) = (proxy.clone(), proxy.clone());
        let runner = Runner::start(&sharing.gpu, options.start.clone(), move || {
            drop(for_solver.send_event(Wake(Instant::now())))
        });
        let (device, most_vertices) = (options.device.clone(), gl.most_vertices());
        let document = Document::new(
            options.source.clone(),
            options.scene.clone(),
            &options.start,
            Box::new(move |scene| {
                let model = Model::new(scene, DEFAULT_PARTICLES)?;
                Schedule::at_start(&model).check(&model)?;
                Sharing::check_room(&device, &model, most_vertices)
            }),
        )?;
        let egui = EguiGlium::new(ViewportId::ROOT, display, native, event_loop);
        ui::install(egui.egui_ctx());
        egui.egui_ctx().set_request_repaint_callback(move |request| {
            Instant::now().checked_add(request.delay).map(|at| for_egui.send_event(Wake(at)));
        });
        Ok(Self {
            clock: FrameClock::new(if gl.is_software() { SOFTWARE_FPS } else { HARDWARE_FPS }),
            desk: Desk {
                runner,
                document,
                panel: ui::State::default(),
                file_error: None,
                driver_advice: options.driver_advice.clone(),
                toast: None,
                leaving: None,
                is_closed: false,
                filed: 0,
            },
            picture: Picture::new(gl)?,
            inventory: options.controls.clone().map(|path| Inventory::new(egui.egui_ctx(), path)),
            sharing,
            egui,
            screen,
        })
    }

    pub fn has_failed(&self) -> bool {
        self.desk.runner.has_failed()
    }

    pub fn rescue_edits(&mut self) -> Option<Result<PathBuf>> {
        self.desk.rescue_edits()
    }

    pub fn is_closed(&self) -> bool {
        self.desk.is_closed
    }

    pub fn on_event(&mut self, event: &WindowEvent) {
        if *event == WindowEvent::CloseRequested {
            self.desk.leave(Departure::Close);
            self.clock.want_frame(Instant::now());
        }
        if let WindowEvent::Resized(size) = event
            && size.width > 0
            && size.height > 0
        {
            self.screen.display.resize((*size).into());
        }
        if self.egui.on_event(&self.screen.native, event).repaint {
            self.clock.want_frame(Instant::now());
        }
    }

    /// Asks for a frame if one is due; else returns when the next is.
    pub fn redraw_if_due(&self) -> Option<Instant> {
        let due = self.clock.due()?;
        if due <= Instant::now() {
            self.screen.native.request_redraw();
            return None;
        }
        Some(due)
    }

    pub fn watch_file(&mut self) {
        if self.desk.leave_or_ask() || self.desk.watch_file() {
            self.clock.want_frame(Instant::now());
        }
    }

    pub fn frame(&mut self) -> Result<()> {
        self.clock.start_frame();
        let area = self.update()?;
        let mut target = self.screen.display.draw();
        let drawn = self.paint(&mut target, area);
        target.finish().doing("show the frame")?;
        drawn?.into_iter().for_each(|drawing| self.clock.count_frame(drawing));
        Ok(())
    }

    pub fn close(mut self, screenshot: Option<&Path>, launched: Instant) -> Result<Outcome> {
        let wall = self.clock.first_frame.map(|first| first.elapsed()).unwrap_or_default();
        self.picture.recording.take().map(Recording::finish).transpose()?;
        if let Some(path) = screenshot.filter(|_| !self.has_failed()) {
            let (area, canvas) =
                (self.update()?, Canvas::new(&self.screen.gl, self.screen.native.inner_size().into())?);
            self.paint(&mut canvas.surface(&self.screen.gl)?, area)?;
            canvas.picture().save(path)?;
        }
        let size = self.screen.native.inner_size().to_logical::<u32>(self.screen.native.scale_factor());
        Memory::update(|memory| memory.size = Some(size.into()));
        let session = self.desk.runner.stop()?;
        let mut scene = session.scene.clone();
        session
            .scene
            .settings
            .differences(&session.settings)
            .for_each(|param| scene.set(param, session.settings.get(param)));
        Ok(Outcome {
            report: DrawnReport::new(
                session.report()?,
                &self.screen.gl,
                self.sharing.route,
                self.clock.frames,
                self.clock.drawing,
                wall,
            ),
            startup_seconds: (self.clock.first_frame.unwrap_or_else(Instant::now) - launched).as_secs_f64(),
            settings: scene.to_json(),
        })
    }

    /// Runs the panel and acts on it. Returns the area of the liquid, in GL's pixels.
    fn update(&mut self) -> Result<Rect> {
        let desk = &mut self.desk;
        let snapshot = desk.runner.snapshot();
        if let Some(attach) = snapshot
            .as_ref()
            .map(|snapshot| self.picture.follow(&self.screen.gl, &self.sharing, snapshot))
            .transpose()?
            .flatten()
        {
            desk.runner.send(attach);
        }
        snapshot.iter().for_each(|snapshot| desk.tell_of_files(snapshot));
        desk.toast.take_if(|(_, until)| *until <= Instant::now());
        let (document, (can_undo, can_redo)) = (&desk.document, desk.document.history());
        let view = View {
            snapshot: snapshot.as_ref(),
            is_starting: desk.runner.is_starting(),
            stage: self.picture.stage(),
            location: document.location(),
            folder: document.folder(),
            scene: document.scene(),
            has_unsaved_edits: snapshot.as_ref().is_some_and(|snapshot| desk.has_unsaved_edits(snapshot)),
            leaving: desk.leaving.as_ref(),
            can_undo,
            can_redo,
            scenes: &document.menu,
            file_error: desk.file_error.as_ref(),
            driver_advice: desk.driver_advice.as_deref(),
            toast: desk.toast.as_ref().map(|(text, _)| text.as_str()),
            sharing: &self.sharing,
            fps: self.clock.fps(),
            thinning: self.picture.pace.thinning,
            recorded: self
                .picture
                .recording
                .as_ref()
                .zip(snapshot.as_ref())
                .map(|(recording, snapshot)| recording.frames as f64 / snapshot.settings.output.fps),
        };
        let (mut actions, mut area) = (Vec::new(), egui::Rect::ZERO);
        self.egui.run(&self.screen.native, |context| {
            area = ui::show(context, &view, &mut desk.panel, &mut actions);
            self.inventory.iter_mut().for_each(|inventory| inventory.take(context));
        });
        self.inventory.iter_mut().try_for_each(Inventory::write)?;

        if let Some(snapshot) = &snapshot {
            if !actions.is_empty() || !snapshot.paused {
                self.clock.want_frame(Instant::now());
            }
            actions.into_iter().for_each(|action| {
                desk.act(action, snapshot, &mut self.picture, &self.screen.gl, &self.sharing)
            });
        }
        desk.toast.iter().for_each(|(_, until)| self.clock.want_frame(*until));

        let area = area * self.egui.egui_ctx().pixels_per_point();
        let [left, top, right, bottom] =
            [area.left(), area.top(), area.right(), area.bottom()].map(|edge| edge.round() as u32);
        Ok(Rect {
            left,
            bottom: self.screen.native.inner_size().height.saturating_sub(bottom),
            width: right.saturating_sub(left),
            height: bottom.saturating_sub(top),
        })
    }

    /// Returns how long the liquid took to draw, if there was any.
    fn paint(&mut self, target: &mut impl Surface, area: Rect) -> Result<Option<Duration>> {
        let start = Instant::now();
        target.clear_color_srgb(0.08, 0.09, 0.12, 1.0);
        let drawn = self.picture.draw(&self.screen.gl, &self.sharing, target, area)?;
        let drawing = drawn.map(|_| start.elapsed());
        if drawn.is_some_and(|drawn| drawn.is_rough) {
            self.clock.want_frame(Instant::now());
        }
        let frame = drawn.and_then(|drawn| drawn.frame);
        match self
            .picture
            .recording
            .as_mut()
            .zip(frame)
            .map(|(recording, frame)| (recording.take(frame), frame))
        {
            Some((Ok(()), frame)) => self.desk.runner.send(Request::Taken(frame)),
            Some((Err(error), _)) => self.desk.stop_recording(&mut self.picture, Err(error)),
            None => {}
        }
        self.egui.paint(&self.screen.display, target);
        Ok(drawing)
    }
}
