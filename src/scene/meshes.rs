//! Mesh files of a scene: each is read once for as long as it stays the same.

use std::sync::Arc;

use super::linked::{Cache, Identity, LinkedFile, MAX_FILE_BYTES};
use crate::geometry::{Bounds, Mesh, PlacedMesh};
use crate::text;

/// A mesh this many times the tank's size is in the wrong unit.
pub const LARGEST: f64 = 10.0;

/// The units that mesh files come in, in metres.
pub const UNITS: [(&str, f64); 4] =
    [("metres", 1.0), ("millimetres", 0.001), ("centimetres", 0.01), ("inches", 0.0254)];

/// The error says what is wrong with the file.
pub fn load(file: &LinkedFile) -> Result<Arc<Mesh>, String> {
    static BY_FILE: Cache<Identity, Mesh> = Cache::new();
    // Another path to it, or a copy, gives the same object, so that a run need not restart.
    static BY_CONTENT: Cache<(String, u128), Mesh> = Cache::new();
    BY_FILE.get(file.identity(), || {
        let (extension, bytes) = (file.extension(), file.read(MAX_FILE_BYTES)?);
        let content = (extension.clone(), xxhash_rust::xxh3::xxh3_128(&bytes));
        BY_CONTENT.get(content, || Mesh::parse(&extension, &bytes).map(Arc::new))
    })
}

/// The unit in which a mesh of this size in its file suits the tank, if there is one.
pub fn likely_unit(size: f64, tank: Bounds) -> Option<(&'static str, f64)> {
    UNITS.into_iter().find(|(_, metres)| (0.02..=1.0).contains(&(size * metres / tank.size().max_element())))
}

/// A message and a remedy for a mesh whose size is `wrong`.
pub fn misfit(placed: &PlacedMesh, tank: Bounds, wrong: &str) -> (String, String) {
    let size = placed.bounds().size();
    let in_file = size.max_element() / placed.placement.matrix3.x_axis.length();
    let help = match likely_unit(in_file, tank) {
        Some((unit, metres)) => format!("if the file is in {unit}, set scale = {metres}"),
        None => format!(
            "scale = {} makes it half as large as the tank is wide",
            text::short(tank.size().min_element() / 2.0 / in_file)
        ),
    };
    (format!("the mesh is {} m, {wrong}", size.to_array().map(text::short).join(" × ")), help)
}
