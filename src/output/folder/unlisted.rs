//! The files of a run whose folder has no list of them, as the first release left it. Its `scene.toml`,
//! `scene.json` and `poses.csv` say what it wrote.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::tables::{empty_poses, empty_probes};
use super::unedited::{is_path, is_unedited};
use super::{CHECKPOINT, Entry, MAX_BYTES, PROBES, SCENE, TITLES};
use crate::files;
use crate::output::archive;
use crate::output::frames::{self, POSES, SERIES};
use crate::output::solids::{DESCRIPTION, PREFIX};
use crate::scene::{Location, Scene, SceneSource};

/// In a checkpoint of format 1, as the first release wrote it.
const TICKS_PER_SECOND: f64 = (1u64 << 40) as f64;

/// What the folder says of its run, beside the checkpoint.
struct Traces<'a> {
    folder: &'a Path,
    /// The user may have edited it.
    scene: Option<Value>,
    description: Option<Value>,
    /// Known only for a run from the start.
    rows_after: Option<f64>,
}

/// What a checkpoint says of its run.
struct Packed {
    text: String,
    keys: Value,
    scene: Scene,
    session: Value,
}

pub fn entries(folder: &Path) -> Vec<Entry> {
    let scene_text = text(&folder.join(SCENE)).unwrap_or_default();
    let title = TITLES.iter().position(|title| scene_text.contains(&format!("# {title}")));
    let traces = Traces {
        folder,
        scene: title.and_then(|_| scene_without_paths(&scene_text)),
        description: json(&folder.join(DESCRIPTION))
            .filter(|json| json["liquids"].is_array() && json["solids"].is_array()),
        rows_after: (title == Some(0)).then_some(f64::NEG_INFINITY),
    };
    let checkpoint = folder.join(CHECKPOINT);
    let mut entries = Vec::new();
    if let Some(packed) = Packed::read(&checkpoint).filter(|packed| traces.are_of(packed)) {
        let k = packed.session["state"]["liquid"]["k"].as_f64();
        let has_own_scene = is_unedited(&scene_text, &packed.text, &packed.scene, &checkpoint, k);
        let names = has_own_scene.then_some(SCENE).into_iter().chain([CHECKPOINT]);
        entries.extend(names.filter_map(|name| Entry::of_file(folder, name)));
        entries.extend(traces.probes(&packed.scene));
        entries.extend(traces.frames(&packed.keys["output"], &packed.output_in_effect()));
    } else if let Some(keys) = &traces.scene {
        entries.extend(load(Location::File(folder.join(SCENE))).and_then(|scene| traces.probes(&scene)));
        entries.extend(traces.frames(&keys["output"], &keys["output"]));
    }
    entries
}

impl Traces<'_> {
    /// As far as they tell. A checkpoint with nothing of a run beside it is a copy of the user's.
    fn are_of(&self, packed: &Packed) -> bool {
        let spacing = packed.keys["fluid"]["spacing"].as_f64();
        // An edited scene looks like that of a variant. Results that the checkpoint cannot account for tell.
        let may_be_edited = || packed.output_in_effect()["checkpoint_every"] != 0 || !self.outlast(packed);
        match (&self.scene, &self.description) {
            (Some(scene), _) if *scene == packed.keys => true,
            (scene, Some(about)) => {
                about["spacing"].as_f64() == spacing
                    && items(&about["solids"]).count() == packed.scene.solids.len()
                    && (scene.is_none() || may_be_edited())
            }
            (Some(scene), None) => {
                let has_its_probes =
                    self.probes(&packed.scene).is_some_and(|entry| entry.holds_in(self.folder));
                (has_its_probes || scene["fluid"]["spacing"].as_f64() == spacing) && may_be_edited()
            }
            (None, None) => false,
        }
    }

    /// Whether a table goes on past the checkpoint's time.
    fn outlast(&self, packed: &Packed) -> bool {
        let last_time = |name| text(&self.folder.join(name))?.lines().last()?.split(',').next()?.parse().ok();
        let ticks = packed.session["state"]["status"]["ticks"].as_f64().unwrap_or_default();
        [POSES, PROBES].into_iter().filter_map(last_time).any(|time: f64| time > ticks / TICKS_PER_SECOND)
    }

    fn probes(&self, scene: &Scene) -> Option<Entry> {
        empty_probes(scene).map(|rows| Entry::of_table(PROBES, &rows, self.rows_after))
    }

    /// And the files that go with them, by the `[output]` keys at the start and at the end.
    fn frames(&self, at_start: &Value, at_end: &Value) -> Vec<Entry> {
        let Some(about) = &self.description else { return Vec::new() };
        let stems = Vec::from_iter(
            items(&about["solids"]).map(|solid| solid["pose"].as_str().unwrap_or_default().to_owned()),
        );
        // A row is written after its frame's files, so a killed run has one frame more than rows.
        let count = text(&self.folder.join(POSES)).map_or(0, |poses| poses.lines().count());
        let (mut fixed, mut names) = (BTreeSet::from([DESCRIPTION.into()]), BTreeSet::from([SERIES.into()]));
        for output in [at_start, at_end] {
            let mesh_format = output["mesh_format"].as_str().unwrap_or_default();
            fixed.extend(
                stems
                    .iter()
                    .filter(|stem| stem.starts_with(PREFIX))
                    .map(|stem| format!("{stem}.{mesh_format}")),
            );
            for (stem, extension) in series(output, about) {
                names.extend((0..count).map(|number| frames::name(stem, number, extension)));
            }
        }
        // The first release wrote no poses while it wrote no frames.
        let rows_after = self.rows_after.filter(|_| series(at_start, about).next().is_some());
        (fixed.iter().filter_map(|name| Entry::of_file(self.folder, name)))
            .chain([Entry::of_table(POSES, &empty_poses(stems), rows_after)])
            .chain(names.iter().map(|name| Entry::new(name)))
            .filter(Entry::is_in_its_folder)
            .collect()
    }
}

impl Packed {
    fn read(checkpoint: &Path) -> Option<Self> {
        let text = text(&checkpoint.join(Location::PACKED_SCENE))?;
        Some(Self {
            keys: scene_without_paths(&text)?,
            scene: load(Location::Checkpoint(checkpoint.into()))?,
            session: json(&checkpoint.join(archive::MANIFEST))?["session"].clone(),
            text,
        })
    }

    fn output_in_effect(&self) -> Value {
        let mut output = self.keys["output"].clone();
        for change in items(&self.session["in_effect"]) {
            let change: Value = toml::from_str(change.as_str().unwrap_or_default()).unwrap_or_default();
            for (key, value) in change["output"].as_object().into_iter().flatten() {
                output[key] = value.clone();
            }
        }
        output
    }
}

fn text(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&files::read(path, MAX_BYTES).ok()?).into_owned())
}

fn json(path: &Path) -> Option<Value> {
    serde_json::from_str(&text(path)?).ok()
}

fn load(location: Location) -> Option<Scene> {
    SceneSource::new(location, &[]).ok()?.load().ok()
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
    let lines = Vec::from_iter(text.lines().filter(|line| !is_path(line)));
    toml::from_str(&lines.join("\n")).ok().filter(|scene: &Value| scene["output"].is_object())
}
