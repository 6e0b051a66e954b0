//! A JSON Schema of scene files, from the same declarations that read them.

use serde_json::{Map, Value as Json, json};

use super::{Content, List, MAX_SECONDS, Measure, Property, Scene, shapes};
use crate::error::Result;
use crate::param::{Effect, Kind, MATERIAL_PARAMS, MOST_LIQUIDS, PRESETS, Param, Range, SECTIONS};

/// An object's keys are declared by reading it, and depend on its kind. These cover each kind of motion.
const MOTIONS: [&str; 3] =
    ["motion.kind = 'spin'", "motion.kind = 'sway'", "motion.file = 'builtin:roll.csv'"];

pub fn schema() -> Result<Json> {
    let mut top = sections(|_| true);
    top["fluid"]["properties"]["preset"] = preset();
    for motion in MOTIONS {
        let scene = Scene::parse("schema", &format!("domain.{motion}"), &[])?;
        add_all(&mut top["domain"], &scene.motion_properties);
    }
    top.insert("liquid".into(), liquids());
    for list in List::ALL {
        let mut object = table(Map::new());
        for sample in samples(list) {
            let scene = Scene::parse("schema", &format!("[[{}]]\n{sample}", list.key()), &[])?;
            let read = scene.objects.iter().filter(|object| object.id.list == list);
            read.for_each(|read| add_all(&mut object, &read.properties));
        }
        top.insert(list.key().into(), json!({ "type": "array", "items": object, "maxItems": list.most() }));
    }
    top.insert("event".into(), json!({ "type": "array", "items": event() }));
    let mut schema = table(top);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "An Undine scene".into();
    Ok(schema)
}

fn samples(list: List) -> Vec<String> {
    let file = |shape: &str| if shape == "mesh" { "\nfile = 'builtin:ramp.obj'" } else { "" };
    let shapes = shapes::NAMES.iter().map(|shape| format!("shape = '{shape}'{}", file(shape)));
    match list {
        List::Fill | List::Drain => shapes.collect(),
        List::Solid => shapes
            .chain(MOTIONS.map(String::from))
            .chain([
                "density = 1\nhinge.axis = [0, 0, 1]\ncenter_of_mass = [0, 0, 0]\ninertia = [1, 1, 1]".into()
            ])
            .collect(),
        List::Emitter => vec![String::new()],
        List::Spring => vec!["solid = 'solid.0'\n[[solid]]\nmass = 1".into()],
        List::Probe => {
            let volumes = shapes
                .filter(|shape| !shape.contains("terrain"))
                .map(|shape| format!("kind = 'volume'\n{shape}"));
            volumes.chain(Measure::KINDS.iter().map(|kind| format!("kind = '{kind}'"))).collect()
        }
    }
}

fn table(properties: Map<String, Json>) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn described(mut schema: Json, help: &str, unit: &str) -> Json {
    schema["description"] = if unit.is_empty() { help.to_owned() } else { format!("{help} [{unit}]") }.into();
    schema
}

fn of_kind(kind: Kind) -> Json {
    let number = |name, Range { min, max }| json!({ "type": name, "minimum": min, "maximum": max });
    let or_auto = |number| json!({ "anyOf": [number, { "const": "auto" }] });
    match kind {
        Kind::Number(range) => number("number", range),
        Kind::NumberOrAuto(range) => or_auto(number("number", range)),
        Kind::Count(range) => number("integer", range),
        Kind::CountOrAuto(range) => or_auto(number("integer", range)),
        Kind::Vector(range) => {
            json!({ "type": "array", "items": number("number", range), "minItems": 3, "maxItems": 3 })
        }
        Kind::Word(words) => json!({ "enum": words }),
        Kind::Set(words) => {
            json!({ "anyOf": [{ "type": "array", "items": { "enum": words } }, { "enum": words }] })
        }
        Kind::Flag => json!({ "type": "boolean" }),
    }
}

fn of_param(param: &Param) -> (String, Json) {
    (param.name.into(), described(of_kind(param.kind), param.help(), param.unit))
}

fn sections(has: fn(&&Param) -> bool) -> Map<String, Json> {
    let section = |&(name, about): &(&str, &str)| {
        (
            name.to_owned(),
            described(table(Param::in_section(name).filter(has).map(of_param).collect()), about, ""),
        )
    };
    SECTIONS.iter().map(section).collect()
}

fn preset() -> Json {
    described(of_kind(Kind::Word(PRESETS)), "Real values for the keys that you leave out.", "")
}

fn liquids() -> Json {
    let keys = MATERIAL_PARAMS[1].into_iter().map(of_param).chain([("preset".into(), preset())]);
    json!({ "type": "object", "additionalProperties": table(keys.collect()), "maxProperties": MOST_LIQUIDS })
}

fn event() -> Json {
    let mut live = sections(|param| param.effect == Effect::Live);
    live["fluid"]["properties"]["preset"] = preset();
    live.insert("liquid".into(), liquids());
    let mut set = table(live);
    // A key may be written whole, in quotes.
    set["patternProperties"] = json!({ "\\.": {} });
    let at = described(of_kind(Kind::Number(Range::new(0.0, MAX_SECONDS))), "When it happens.", "s");
    table(Map::from_iter([("at".into(), at), ("set".into(), set)]))
}

/// Those that `object` has already stay as they are.
fn add_all(object: &mut Json, properties: &[Property]) {
    for Property { key, unit, help, content, .. } in properties {
        let slot = key.split('.').fold(&mut *object, |owner, name| {
            if owner.is_null() {
                *owner = table(Map::new());
            }
            &mut owner["properties"][name]
        });
        if slot.is_null() {
            let kind = match content {
                Content::Value(kind, _) => of_kind(*kind),
                Content::Text(_) => json!({ "type": "string" }),
                Content::Names(_) => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
            };
            *slot = described(kind, help, unit);
        }
    }
}
