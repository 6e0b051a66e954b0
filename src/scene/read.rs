//! From the tree of a file to a [`Scene`].

use std::collections::HashMap;
use std::path::Path;

use glam::DVec3;

use super::fields::{Fields, Key, read_value};
use super::node::{Data, Node};
use super::{Event, List, MAX_SECONDS, Object, ObjectId, Scene, liquids, motion, objects, shapes};
use crate::error::{Error, Place, Result};
use crate::geometry::Bounds;
use crate::param::{Effect, Kind, Param, RESOLUTIONS, Range, SECTIONS, Settings, Value};
use crate::text;

const MAX_EVENTS: usize = 100_000;

/// `folder` is what the scene's paths count from.
pub fn scene(root: &Node, folder: &Path) -> Result<Scene> {
    let file = Fields::of_file(root, folder)?;
    let sections =
        SECTIONS.iter().map(|(name, _)| *name).chain(List::ALL.map(List::key)).chain(["liquid", "event"]);
    file.allow(&sections.collect::<Vec<_>>())?;

    let mut places = HashMap::new();
    let (settings, liquids) = settings(&file, &mut places)?;
    let mut scene = Scene { liquids, ..Scene::empty(settings, root.place.clone(), places) };
    scene.check_tank()?;
    let tank = scene.tank();
    if let Some(node) = root.child("domain") {
        let domain = file.table(node, "domain".into())?;
        Param::in_section("domain").for_each(|param| domain.ignore(param.name));
        scene.motion = motion::read(&domain, tank.center())?;
        scene.motion_properties = domain.finish()?;
    }
    for list in List::ALL {
        for (index, fields) in file.objects(list.key(), list.most())?.into_iter().enumerate() {
            match list {
                List::Fill => scene.fills.push(objects::fill(&fields, &scene.liquids, tank)?),
                List::Solid => scene.solids.push(objects::solid(&fields, &scene)?),
                List::Spring => scene.springs.push(super::bodies::spring(&fields, &scene)?),
                List::Emitter => scene.emitters.push(objects::emitter(&fields, &scene.liquids, tank)?),
                List::Probe => {
                    let probe = super::probes::read(&fields, &scene)?;
                    scene.probes.push(probe);
                }
                List::Drain => scene.drains.push(shapes::read(&fields, tank)?),
            }
            scene.places.insert(fields.path.clone(), fields.node.place.clone());
            scene.objects.push(Object { id: ObjectId { list, index }, properties: fields.finish()? });
        }
    }
    scene.has_default_fill = !file.has(List::Fill.key()) && scene.emitters.is_empty();
    renew_default_fill(&mut scene);
    scene.events = file
        .objects("event", MAX_EVENTS)?
        .into_iter()
        .map(|fields| event(fields, &scene))
        .collect::<Result<_>>()?;
    scene.events.sort_by(|a, b| a.at.total_cmp(&b.at));
    scene.check()?;
    scene.keep_files()?;
    Ok(scene)
}

/// A scene that says nothing of its liquid gets a column that follows the tank's size.
pub fn renew_default_fill(scene: &mut Scene) {
    let tank = scene.tank();
    let column = Bounds { min: tank.min, max: tank.min + tank.size() * DVec3::new(0.25, 0.6, 1.0) };
    let empty = Node { data: Data::Table(Vec::new()), place: scene.file.clone() };
    let read = Fields::of_file(&empty, Path::new(""))
        .and_then(|fields| Ok((objects::fill(&fields, &[], column)?, fields.finish()?)));
    if let (true, Ok((fill, mut properties))) = (scene.has_default_fill, read) {
        properties.iter_mut().for_each(|property| property.is_unwritten = true);
        scene.fills = vec![fill];
        scene.objects.retain(|object| object.id.list != List::Fill);
        scene.objects.insert(0, Object { id: ObjectId { list: List::Fill, index: 0 }, properties });
    }
}

/// With the names of the further liquids.
pub fn settings(file: &Fields, places: &mut HashMap<String, Place>) -> Result<(Settings, Vec<String>)> {
    let mut settings = Settings::default();
    if let Some(material) =
        file.node.child("fluid").map(|node| liquids::preset(node, "fluid.preset")).transpose()?.flatten()
    {
        settings.set_material(0, material);
    }
    for (section, _) in SECTIONS {
        let Some(node) = file.node.child(section) else { continue };
        let known = Param::in_section(section)
            .map(|param| param.name)
            .chain((*section == "domain").then_some("motion"))
            .chain((*section == "fluid").then_some("preset"));
        file.table(node, section.to_string())?.allow(&known.collect::<Vec<_>>())?;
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
    let names = liquids::read(file, &mut settings)?;
    Ok((settings, names))
}

fn event(fields: Fields, scene: &Scene) -> Result<Event> {
    fields.allow(&["at", "set"])?;
    let at = fields
        .get(Key::new("at", "s", Kind::Number(Range::new(0.0, MAX_SECONDS)), "When it happens."), 0.0)?;
    let mut event = Event { at, changes: Vec::new() };
    if let Some(set) = fields.node.child("set") {
        changes(&fields.table(set, fields.key("set"))?, "", scene, &mut event.changes)?;
    }
    Ok(event)
}

/// Reads `{ fluid.ro0 = 700 }`, which TOML nests, and `{ "fluid.ro0" = 700 }`, which it does not.
fn changes(
    fields: &Fields,
    prefix: &str,
    scene: &Scene,
    found: &mut Vec<(&'static Param, Value)>,
) -> Result<()> {
    for entry in fields.entries {
        let key = format!("{prefix}{}", entry.key);
        match (scene.changes_by(&key, &entry.node)?, &entry.node.data) {
            (Some(changes), _) if changes.iter().all(|(param, _)| param.effect == Effect::Live) => {
                found.extend(changes)
            }
            (Some(_), _) => {
                return Err(Error::input(format!("an event cannot set `{key}`, which is fixed for the run"))
                    .help("set it in its own section instead")
                    .at(&entry.place));
            }
            (None, Data::Table(_)) => {
                changes(&fields.table(&entry.node, key.clone())?, &format!("{key}."), scene, found)?
            }
            (None, _) => {
                let keys = scene.keys_where(|param| param.effect == Effect::Live);
                let live: Vec<_> = keys.iter().map(String::as_str).collect();
                let meant = live.iter().find(|full| full.ends_with(&format!(".{key}"))).copied();
                return Err(Error::input(format!("unknown key `{key}` in an event"))
                    .help(text::suggestion(meant.unwrap_or(&key), &live))
                    .at(&entry.place));
            }
        }
    }
    Ok(())
}
