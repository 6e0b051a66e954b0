//! From the tree of a file to a [`Scene`].

use std::collections::HashMap;

use glam::DVec3;

use super::fields::{Fields, read_value};
use super::node::{Data, Node};
use super::{Event, Fill, MAX_SECONDS, Scene, shapes};
use crate::error::{Error, Place, Result};
use crate::param::{Effect, Kind, PARAMS, Param, RESOLUTIONS, Range, SECTIONS, Settings, Value};
use crate::text;

const MAX_FILLS: usize = 10_000;
const MAX_EVENTS: usize = 100_000;
const VELOCITY: Kind = Kind::Vector(Range::new(-1e4, 1e4));

pub fn scene(root: &Node) -> Result<Scene> {
    let file = Fields::of(root, String::new())?;
    let sections: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).chain(["fill", "event"]).collect();
    file.allow(&sections)?;

    let mut places = HashMap::new();
    let settings = settings(root, &mut places)?;
    let fills = file.objects("fill", MAX_FILLS)?;
    let mut scene = Scene {
        settings,
        fills: Vec::new(),
        events: Vec::new(),
        file: root.place.clone(),
        places,
        has_default_fill: fills.is_empty(),
    };
    scene.check_tank()?;

    for fields in fills {
        let shape = shapes::read(&fields, &["velocity"], scene.tank())?;
        scene.fills.push(Fill { shape, velocity: fields.value_or("velocity", VELOCITY, DVec3::ZERO)? });
        scene.places.insert(fields.path, fields.node.place.clone());
    }
    if scene.has_default_fill {
        scene.fills.push(scene.default_fill());
    }
    scene.events = file.objects("event", MAX_EVENTS)?.iter().map(event).collect::<Result<_>>()?;
    scene.events.sort_by(|a, b| a.at.total_cmp(&b.at));
    scene.check()?;
    Ok(scene)
}

pub fn settings(root: &Node, places: &mut HashMap<String, Place>) -> Result<Settings> {
    let mut settings = Settings::default();
    for (section, _) in SECTIONS {
        let Some(node) = root.child(section) else { continue };
        let fields = Fields::of(node, section.to_string())?;
        fields.allow(&Param::in_section(section).map(|param| param.name).collect::<Vec<_>>())?;
        for param in Param::in_section(section) {
            let Some(node) = node.child(param.name) else { continue };
            let value = read_value(node, param.key, param.kind)?;
            if value == Value::Auto {
                continue;
            }
            if RESOLUTIONS.contains(&param)
                && let Some(other) = RESOLUTIONS.iter().find(|other| settings.get(other) != Value::Auto)
            {
                return Err(Error::input(format!(
                    "`{}` and `{}` both say how fine the liquid is",
                    other.key, param.key
                ))
                .help("keep one of `spacing`, `particles` and `m`")
                .at(&node.place));
            }
            settings.set(param, value);
            places.insert(param.key.to_owned(), node.place.clone());
        }
    }
    Ok(settings)
}

fn event(fields: &Fields) -> Result<Event> {
    fields.allow(&["at", "set"])?;
    let mut event = Event {
        at: fields.value_or("at", Kind::Number(Range::new(0.0, MAX_SECONDS)), 0.0)?,
        changes: Vec::new(),
    };
    if let Some(set) = fields.node.child("set") {
        changes(&Fields::of(set, fields.key("set"))?, "", &mut event.changes)?;
    }
    Ok(event)
}

/// Reads `{ fluid.ro0 = 700 }`, which TOML nests, and `{ "fluid.ro0" = 700 }`, which it does not.
fn changes(fields: &Fields, prefix: &str, found: &mut Vec<(&'static Param, Value)>) -> Result<()> {
    for entry in fields.entries {
        let key = format!("{prefix}{}", entry.key);
        match (Param::find(&key), &entry.node.data) {
            (Some(param), _) if param.effect == Effect::Live => {
                found.push((param, read_value(&entry.node, &key, param.kind)?))
            }
            (Some(_), _) => {
                return Err(Error::input(format!("an event cannot set `{key}`, which is fixed for the run"))
                    .help("set it in its own section instead")
                    .at(&entry.place));
            }
            (None, Data::Table(_)) => {
                changes(&Fields::of(&entry.node, key.clone())?, &format!("{key}."), found)?
            }
            (None, _) => {
                let live: Vec<_> = PARAMS
                    .iter()
                    .filter(|param| param.effect == Effect::Live)
                    .map(|param| param.key)
                    .collect();
                let meant = live.iter().find(|full| full.ends_with(&format!(".{key}"))).copied();
                return Err(Error::input(format!("unknown key `{key}` in an event"))
                    .help(text::suggestion(meant.unwrap_or(&key), &live))
                    .at(&entry.place));
            }
        }
    }
    Ok(())
}
