//! `undine init`

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::options::{Format, Overrides};
use crate::error::{Error, Result};
use crate::files;
use crate::scene::{BUILT_IN, BuiltIn, Location, Scene};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A built-in scene
    #[arg(default_value = BUILT_IN[0].name)]
    scene: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    format: Format,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let built_in = BuiltIn::named(&arguments.scene)?;
    let scene = Scene::parse(built_in.name, built_in.text, &arguments.overrides.set)?;
    let file = Location::DEFAULT_FILE;
    if Path::new(file).symlink_metadata().is_ok() {
        return Err(Error::input(format!("{file} already exists"))
            .help("move it away first, or work in another folder"));
    }
    files::write_text(Path::new(file), &scene.to_toml(built_in.about(), |_| None))?;
    arguments.format.print(
        &json!({ "file": file, "scene": built_in.name }),
        format_args!("wrote {file}; `undine` opens it"),
    )
}
