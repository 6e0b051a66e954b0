//! What it takes to rebuild the scene around the liquid: each solid's mesh, and `scene.json`.

use std::collections::HashSet;

use serde_json::json;

use super::folder::Ledger;
use super::mesh::MeshFile;
use crate::error::{Doing, Result};
use crate::param::Output;
use crate::scene::{Scene, Solid};
use crate::sim::Model;

pub const DESCRIPTION: &str = "scene.json";

/// Of each solid's mesh and columns.
pub const PREFIX: &str = "solid_";

/// Of a solid's name, so that a file's name stays within what file systems take.
const MOST_LETTERS: usize = 48;

/// Those of the first release.
pub fn numbered_stems(count: usize) -> Vec<String> {
    (0..count).map(|solid| format!("{PREFIX}{solid}")).collect()
}

/// What each solid's mesh and columns are called. They are in lower case, as all results are, and all differ.
pub fn stems(scene: &Scene) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |(number, solid): (usize, &Solid)| {
        let name = solid.name.strip_prefix("solid.").unwrap_or(&solid.name).chars().take(MOST_LETTERS);
        let plain = name.map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' });
        let mut stem = format!("{PREFIX}{}", String::from_iter(plain).to_lowercase());
        while !taken.insert(stem.clone()) {
            stem = format!("{stem}_{number}");
        }
        stem
    };
    scene.solids.iter().enumerate().map(stem).collect()
}

fn mesh_name(stem: &str, output: &Output) -> String {
    format!("{stem}.{}", output.mesh_format.word())
}

/// Of the files that [`write`] writes.
pub fn names(model: &Model, output: &Output) -> Vec<String> {
    stems(&model.scene).iter().map(|stem| mesh_name(stem, output)).chain([DESCRIPTION.into()]).collect()
}

pub(super) fn write(ledger: &Ledger, model: &Model, output: &Output) -> Result<()> {
    let (scene, mut solids) = (&model.scene, Vec::new());
    for (solid, stem) in scene.solids.iter().zip(stems(scene)) {
        let (surface, file) = (solid.shape.surface(), mesh_name(&stem, output));
        let (vertices, _) = surface.mesh.indexed();
        let origin = model.frame_origin();
        let vertices = vertices
            .iter()
            .map(|vertex| (surface.placement.transform_point3(*vertex) - origin).as_vec3())
            .collect();
        let mesh = MeshFile { origin, vertices, moving: None, triangles: surface.mesh.wound_outward() };
        let mut bytes = Vec::new();
        mesh.write(output.mesh_format, &mut bytes).doing("write a solid's mesh")?;
        ledger.write(&file, &bytes)?;
        solids.push(json!({ "name": solid.name, "file": file, "pose": stem, "color": solid.color }));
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
    ledger.write(DESCRIPTION, format!("{description:#}\n").as_bytes())
}
