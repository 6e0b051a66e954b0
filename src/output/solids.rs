//! What it takes to rebuild the scene around the liquid: each solid's mesh, and `scene.json`.

use std::path::Path;

use serde_json::json;

use super::mesh::MeshFile;
use crate::error::Result;
use crate::files::{write_atomically, write_text};
use crate::param::{MeshFormat, Output};
use crate::sim::Model;

const DESCRIPTION: &str = "scene.json";

pub fn stem(solid: usize) -> String {
    format!("solid_{solid}")
}

pub fn is_name(name: &str) -> bool {
    let numbered = name.strip_prefix("solid_").and_then(|rest| rest.split_once('.'));
    name == DESCRIPTION
        || numbered.is_some_and(|(number, extension)| {
            number.parse::<u8>().is_ok() && MeshFormat::WORDS.contains(&extension)
        })
}

/// What the surfaces of the run in `folder` are called, before their number.
pub fn described_surfaces(folder: &Path) -> Vec<String> {
    let text = std::fs::read(folder.join(DESCRIPTION)).unwrap_or_default();
    let description: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
    let liquids = description["liquids"].as_array().into_iter().flatten();
    liquids.filter_map(|liquid| Some(liquid["files"].as_str()?.to_owned())).collect()
}

pub fn write(folder: &Path, model: &Model, output: &Output) -> Result<()> {
    let (scene, mut solids) = (&model.scene, Vec::new());
    for (number, solid) in scene.solids.iter().enumerate() {
        let (surface, file) =
            (solid.shape.surface(), format!("{}.{}", stem(number), output.mesh_format.word()));
        let (vertices, _) = surface.mesh.indexed();
        let origin = model.frame_origin();
        let vertices = vertices
            .iter()
            .map(|vertex| (surface.placement.transform_point3(*vertex) - origin).as_vec3())
            .collect();
        let mesh = MeshFile { origin, vertices, moving: None, triangles: surface.mesh.wound_outward() };
        write_atomically(&folder.join(&file), |file| mesh.write(output.mesh_format, file))?;
        solids.push(json!({ "name": solid.name, "file": file, "pose": stem(number), "color": solid.color }));
    }
    let colors =
        [scene.settings.view.color].into_iter().chain(scene.settings.liquids.0.map(|liquid| liquid.color));
    let liquids = super::surface::stems(scene)
        .zip(colors)
        .map(|(stem, color)| json!({ "files": stem, "color": color }));
    let description = json!({
        "fps": output.fps,
        "spacing": model.spacing,
        "origin": model.frame_origin(),
        "tank": { "min": scene.tank().min, "max": scene.tank().max },
        "liquids": Vec::from_iter(liquids),
        "solids": solids,
    });
    write_text(&folder.join(DESCRIPTION), &format!("{description:#}\n"))
}
