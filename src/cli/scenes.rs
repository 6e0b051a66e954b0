//! `undine scenes`

use serde_json::json;

use super::options::Format;
use crate::error::Result;
use crate::scene::BUILT_IN;

pub fn main(format: Format) -> Result<()> {
    let json: Vec<_> =
        BUILT_IN.iter().map(|scene| json!({ "name": scene.name, "about": scene.about() })).collect();
    let lines: Vec<_> =
        BUILT_IN.iter().map(|scene| format!("{:<12} {}", scene.name, scene.about())).collect();
    format.print(&json, lines.join("\n"))
}
