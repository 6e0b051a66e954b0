//! `undine check`

use clap::Args;
use serde_json::json;

use super::options::{Format, SceneChoice};
use super::progress::show_while;
use crate::error::Result;
use crate::geometry::Shape;
use crate::sim::{Footprint, Liquid, Plan, first_step};
use crate::text::{self, short};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneChoice,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let model = arguments.scene.start()?.model().clone();
    show_while("Checking the solids", || Plan::new(&model))?;
    let liquid = Liquid::new(&model);
    let (bytes, step) = (Footprint::new(&model).bytes(), first_step(&model, &liquid));
    let json = json!({
        "scene": model.scene.name(),
        "particles": model.particles,
        "max_particles": model.supply.capacity,
        "device_bytes": bytes,
        "time_step": step,
        "spacing": model.spacing,
        "m": model.mass,
        "h": liquid.h(),
        "k": liquid.k,
    });
    let has_hills = model
        .scene
        .objects
        .iter()
        .any(|object| matches!(model.scene.shape_of(object.id), Some(Shape::Terrain(_))));
    // Only a device can raise the hills, so the count takes them as flat.
    let about = if has_hills { "about " } else { "" };
    let emitted = if model.scene.emitters.is_empty() {
        String::new()
    } else {
        format!("; emitters may bring it to {}", text::count(model.supply.capacity))
    };
    let lines = [
        format!("{} is a valid scene", model.scene.name()),
        format!(
            "particles  {about}{}, {} m apart, {} kg each{emitted}",
            text::count(model.particles),
            short(model.spacing),
            short(model.mass)
        ),
        format!(
            "memory     {}{}",
            text::bytes(bytes),
            if model.has_objects() { ", and a field for each mesh or terrain" } else { "" }
        ),
        format!("time step  {} s, so {} steps per simulated second", short(step), short(step.recip())),
        format!("h          {} m", short(liquid.h())),
        format!("k          {} m²/s², so sound goes at {} m/s", short(liquid.k), short(liquid.k.sqrt())),
    ];
    arguments.format.print(&json, lines.join("\n"))
}
