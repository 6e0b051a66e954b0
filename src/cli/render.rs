//! `undine render`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use glium::Rect;

use super::options::{DeviceChoice, Format, SceneChoice, seconds};
use super::progress::Progress;
use crate::error::Result;
use crate::output::Picture;
use crate::render::{Camera, Canvas, Gl, Renderer, Sharing, Wish};
use crate::session::{DrawnReport, Session};

const MAX_SIDE: u32 = 16_384;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    /// The simulated time of the picture
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// A .png file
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
    let model = arguments.scene.model()?;
    Picture::claim(&arguments.out, arguments.force)?;
    let device = arguments.device.choose()?;
    let gl = Gl::headless(&device.name)?;
    let sharing = Sharing::open(&gl, &device, arguments.sharing)?;
    let mut session = Session::new(&sharing.gpu, model)?;
    let vertices = sharing.vertices(&gl, session.simulation.capacity())?;
    let (mut renderer, canvas) = (Renderer::new(&gl, true)?, Canvas::new(&gl, arguments.size)?);

    let start = Instant::now();
    Progress::new(arguments.seconds)?.run_to(&mut session, arguments.seconds)?;

    let drawing = Instant::now();
    let stage = session.show(arguments.seconds, &vertices.writer)?;
    let (width, height) = arguments.size;
    let camera = Camera::framing(stage.tank, width as f32 / height as f32);
    renderer.draw(
        &gl,
        &canvas.surface(&gl)?,
        Rect { left: 0, bottom: 0, width, height },
        &camera,
        &stage,
        &vertices,
    )?;
    let (drawing, wall) = (drawing.elapsed(), start.elapsed());

    canvas.picture().save(&arguments.out)?;
    let report = DrawnReport::new(session.report()?, &gl, sharing.route, 1, drawing, wall);
    report.run.warning().into_iter().for_each(super::options::tell);
    arguments.format.print(&report, &report)
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| format!("give WIDTHxHEIGHT, as in 1920x1080, each from 1 to {MAX_SIDE}"))
}
