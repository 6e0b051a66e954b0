//! The files of a run whose folder has no list of them, as the first release left it. Its `scene.toml`,
//! `scene.json` and `poses.csv` say what it wrote.

use std::path::Path;

use serde_json::Value;

use super::ledger::Entry;
use super::{CHECKPOINT, PROBES, SCENE, TITLES};
use crate::files;
use crate::output::frames::{self, POSES, SERIES};
use crate::output::solids::DESCRIPTION;
use crate::output::{archive, solids};
use crate::scene::Location;

const MAX_BYTES: u64 = 1 << 30;

pub fn entries(folder: &Path) -> Vec<Entry> {
    let text = |path: &Path| Some(String::from_utf8_lossy(&files::read(path, MAX_BYTES).ok()?).into_owned());
    let json = |path: &Path| serde_json::from_str(&text(path)?).ok();
    let checkpoint = folder.join(CHECKPOINT);
    let scene = text(&folder.join(SCENE))
        .filter(|text| TITLES.iter().any(|title| text.starts_with(&format!("# {title}"))))
        .and_then(|text| scene_without_paths(&text));
    let description = json(&folder.join(DESCRIPTION))
        .filter(|json: &Value| json["liquids"].is_array() && json["solids"].is_array());
    // The checkpoint is this run's if it is of the same scene, as far as the folder still tells.
    let packed = text(&checkpoint.join(Location::PACKED_SCENE)).and_then(|text| scene_without_paths(&text));
    let packed = packed.filter(|packed| match (&scene, &description) {
        (Some(scene), _) => scene == packed,
        (None, Some(about)) => about["spacing"].as_f64() == packed["fluid"]["spacing"].as_f64(),
        (None, None) => true,
    });
    let Some(mut run) = packed.clone().or(scene.clone()) else { return Vec::new() };

    let mut names = Vec::new();
    if run["probe"].is_array() && (scene.is_some() || description.is_some()) {
        names.push(PROBES.to_owned());
    }
    if let Some(about) = &description {
        let at_start = run["output"].clone();
        let manifest: Value = json(&checkpoint.join(archive::MANIFEST)).unwrap_or_default();
        for change in items(&manifest["session"]["in_effect"]).filter(|_| packed.is_some()) {
            let change: Value = toml::from_str(change.as_str().unwrap_or_default()).unwrap_or_default();
            for (key, value) in change["output"].as_object().into_iter().flatten() {
                run["output"][key] = value.clone();
            }
        }
        // A row is written after its frame's files, so a killed run has one frame more than rows.
        let frames = text(&folder.join(POSES)).map_or(0, |poses| poses.lines().count());
        names.extend([DESCRIPTION, POSES, SERIES].map(String::from));
        for output in [&at_start, &run["output"]] {
            let mesh_format = output["mesh_format"].as_str().unwrap_or_default();
            let meshes = 0..items(&about["solids"]).count();
            names.extend(meshes.map(|solid| format!("{}.{mesh_format}", solids::stem(solid))));
            for (stem, extension) in series(output, about) {
                names.extend((0..frames).map(|number| frames::name(stem, number, extension)));
            }
        }
    }
    names.sort();
    names.dedup();
    // A scene that differs from the checkpoint's, or has none to vouch for it, may hold the user's edits.
    let vouched = [(SCENE, scene.is_some() && packed.is_some()), (CHECKPOINT, packed.is_some())];
    let vouched = vouched.into_iter().filter(|(_, is_own)| *is_own);
    let names = names.iter().filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
    vouched
        .filter_map(|(name, _)| Entry::with_checksum(folder, name))
        .chain(names.map(|name| Entry::new(name)))
        .collect()
}

/// The stem and the extension of each file of a frame.
fn series<'a>(output: &'a Value, about: &'a Value) -> impl Iterator<Item = (&'a str, &'a str)> {
    let surfaces = items(&about["liquids"])
        .map(|liquid| ("surface", liquid["files"].as_str(), output["mesh_format"].as_str()));
    [
        ("particles", Some("particles"), output["particle_format"].as_str()),
        ("foam", Some("foam"), Some("ply")),
    ]
    .into_iter()
    .chain(surfaces)
    .filter(|(switch, ..)| output[switch] == true)
    .filter_map(|(_, stem, extension)| stem.zip(extension))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A checkpoint names its meshes and tables otherwise than the folder's scene does.
fn scene_without_paths(text: &str) -> Option<Value> {
    let is_path = |line: &&str| line.starts_with("file =") || line.starts_with("motion.file =");
    let lines = Vec::from_iter(text.lines().filter(|line| !is_path(line)));
    toml::from_str(&lines.join("\n")).ok().filter(|scene: &Value| scene["output"].is_object())
}
