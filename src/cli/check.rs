//! `undine check`

use clap::Args;
use serde_json::json;

use super::options::{Format, SceneChoice};
use super::progress::show_while;
use crate::error::Result;
use crate::geometry::Shape;
use crate::sim::{Footprint, LiveValues, Plan, Schedule};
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
    let live = LiveValues::new(&model);
    let (bytes, step) = (Footprint::new(&model).bytes(), Schedule::new(&model, &live).first_step);
    let bodies = model.scene.solids.iter().filter_map(|solid| Some((&solid.name, solid.body.as_ref()?)));
    let json = json!({
        "scene": model.scene.name(),
        "particles": model.particles,
        "max_particles": model.supply.capacity,
        "device_bytes": bytes,
        "time_step": step,
        "spacing": model.spacing,
        "m": model.mass,
        "h": live.h(),
        "k": live.k,
        "bodies": Vec::from_iter(bodies.clone().map(|(name, body)| json!({ "name": name, "mass": body.mass, "volume": body.volume }))),
    });
    let mut shapes = model.scene.objects.iter().filter_map(|object| model.scene.shape_of(object.id));
    let mut obstacles = model.scene.solids.iter().map(|solid| &solid.shape).chain(&model.scene.drains);
    let has_hills = shapes.any(|shape| matches!(shape, Shape::Terrain(_)));
    let has_fields = obstacles.any(|shape| matches!(shape, Shape::Mesh(_) | Shape::Terrain(_)));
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
            if has_fields { ", and a field for each mesh or terrain" } else { "" }
        ),
        format!("time step  {} s, so {} steps per simulated second", short(step), short(step.recip())),
        format!("h          {} m", short(live.h())),
        format!("k          {} m²/s², so sound goes at {} m/s", short(live.k), short(live.k.sqrt())),
    ];
    let bodies = bodies.map(|(name, body)| {
        format!("body       {name}: {} kg, and {} m³ to displace", short(body.mass), short(body.volume))
    });
    arguments.format.print(&json, Vec::from_iter(lines.into_iter().chain(bodies)).join("\n"))
}
