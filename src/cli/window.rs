//! `undine [SCENE]`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::machine::{Chosen, DeviceChoice, TRYING_SHARING, draw_on};
use super::options::{Format, SceneChoice, seconds};
use super::progress::{catch_interrupts, is_interrupted, show_while};
use crate::app::{self, Options};
use crate::error::Result;
use crate::files::refuse_to_overwrite;
use crate::output::Picture;
use crate::render::Wish;
use crate::sim::Footprint;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    /// How the vertices get from OpenCL to GL
    #[arg(long, default_value = "auto")]
    sharing: Wish,
    /// Closes the window this long after its first frame
    #[arg(long, value_name = "WALL-SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    exit_after: Option<f64>,
    /// Saves the whole window as a .png file when it closes
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Keeps a JSON file of the panel's controls and texts up to date, for a script to find them by
    #[arg(long, value_name = "FILE")]
    controls: Option<PathBuf>,
    /// Replaces an existing file at --screenshot or --controls
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let launched = Instant::now();
    // Whatever is wrong with the scene is said before a driver is tried or a window opens.
    let (start, mut source) = (arguments.scene.start()?, arguments.scene.source()?);
    let scene = source.load()?;
    arguments.screenshot.iter().try_for_each(|path| Picture::claim(path, arguments.force))?;
    (arguments.controls.iter().try_for_each(|path| refuse_to_overwrite(path, arguments.force)))
        .map_err(|error| error.help("give --controls another name, or pass --force to replace it"))?;
    let Chosen { device, advice } = arguments.device.with_advice()?;
    draw_on(&device)?;
    Footprint::on(&device, start.model())?;

    catch_interrupts()?;
    let exit_after = arguments.exit_after.map(Duration::from_secs_f64);
    let options = Options {
        source,
        scene,
        start,
        device,
        driver_advice: (!advice.is_empty()).then(|| advice.join("\n")),
        sharing: arguments.sharing,
        show_sharing_trial: |open| show_while(TRYING_SHARING, open),
        exit_after,
        screenshot: arguments.screenshot,
        controls: arguments.controls,
        is_interrupted,
    };
    let outcome = app::run(options, launched)?;
    arguments.format.print(&outcome, &outcome.report)
}
