//! `undine render`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::machine::{DeviceChoice, TRYING_SHARING};
use super::options::{Format, SceneChoice, seconds};
use super::progress::{Progress, catch_interrupts, set_up, show_while};
use crate::app::DrawnReport;
use crate::error::Result;
use crate::output::{Film, FrameTimes};
use crate::render::{Detail, Gl, Offscreen, Sharing, Stager, Wish};

const MAX_SIDE: u32 = 16_384;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    /// The simulated time of the picture, or of the last frame
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// A picture (.png), a numbered series (frame_####.png) or a video (.mp4, .gif)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: (u32, u32),
    /// Replaces an existing file at --out
    #[arg(long)]
    force: bool,
    /// How the vertices get from OpenCL to GL
    #[arg(long, default_value = "auto")]
    sharing: Wish,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let (start, film) = (arguments.scene.start()?, Film::named(&arguments.out)?);
    start.check_end(arguments.seconds)?;
    film.claim(1, arguments.force)?;
    let device = arguments.device.choose()?;
    let gl = Gl::headless(&device)?;
    let sharing = show_while(TRYING_SHARING, || Sharing::open(&gl, &device, arguments.sharing))?;
    Sharing::check_room(&device, start.model(), gl.most_vertices())?;
    let mut session = set_up(&start, &sharing.gpu)?;
    session.is_drawn = true;
    let (settings, past) = (&session.settings, session.simulation.clock.last_step_began());
    let mut times = match film {
        Film::Still(_) => FrameTimes::only(arguments.seconds),
        _ => FrameTimes::new(settings.output.fps, past, arguments.seconds),
    };
    let frames = times.count_files(&session.scene)?.unwrap_or_default();
    let fps = (settings.output.fps * settings.view.time_scale).clamp(0.01, 1000.0);
    film.claim(frames, arguments.force)?;
    let mut screen = Offscreen::new(&gl, &sharing, session.simulation.capacity(), arguments.size)?;

    // Drivers build their programs at the first use, which is no part of a frame's time.
    let mut stager = Stager::new(&sharing.gpu, &session.simulation, &session.scene);
    stager.show(&session.simulation, &session.settings, session.seconds(), None, &screen.vertices.writer)?;
    screen.draw(
        &session.settings.camera,
        Detail { tracing: Some(Duration::ZERO), ..Detail::full(session.settings.view.quality) },
    )?;

    catch_interrupts()?;
    let (mut film, progress) = (film.start(arguments.size, fps)?, Progress::new(arguments.seconds)?);
    let (start, mut drawing) = (Instant::now(), Duration::ZERO);
    let filmed = times.try_for_each(|time| {
        progress.run_to(&mut session, time)?;
        let start = Instant::now();
        stager.show(&session.simulation, &session.settings, time, None, &screen.vertices.writer)?;
        screen.draw(&session.settings.camera, Detail::full(session.settings.view.quality))?;
        drawing += start.elapsed();
        film.send(screen.picture())
    });
    // A run that stops early keeps the frames that it has.
    film.finish().and(filmed)?;
    drop(progress);
    let report =
        DrawnReport::new(session.report()?, &gl, sharing.route, frames as u64, drawing, start.elapsed());
    report.run.warning().into_iter().for_each(super::options::tell);
    arguments.format.print(&report, &report)
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| format!("give WIDTHxHEIGHT, as in 1920x1080, each from 1 to {MAX_SIDE}"))
}
