//! What it takes to rebuild the scene around the liquid: each solid's mesh, and `scene.json`.

use serde_json::json;

use super::folder::Ledger;
use super::mesh::MeshFile;
use crate::error::{Doing, Result};
use crate::param::Output;
use crate::sim::Model;

pub const DESCRIPTION: &str = "scene.json";

pub fn stem(solid: usize) -> String {
    format!("solid_{solid}")
}

fn mesh_name(solid: usize, output: &Output) -> String {
    format!("{}.{}", stem(solid), output.mesh_format.word())
}

/// Of the files that [`write`] writes.
pub fn names(model: &Model, output: &Output) -> Vec<String> {
    (0..model.scene.solids.len()).map(|solid| mesh_name(solid, output)).chain([DESCRIPTION.into()]).collect()
}

pub(super) fn write(ledger: &Ledger, model: &Model, output: &Output) -> Result<()> {
    let (scene, mut solids) = (&model.scene, Vec::new());
    for (number, solid) in scene.solids.iter().enumerate() {
        let (surface, file) = (solid.shape.surface(), mesh_name(number, output));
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
    ledger.write(DESCRIPTION, format!("{description:#}\n").as_bytes())
}
