//! Whether the `scene.toml` of a folder with no list is still as the run wrote it.

use std::path::Path;

use super::{MAX_BYTES, TITLES};
use crate::param::PARAMS;
use crate::scene::{LinkedFile, Scene};
use crate::sim::{DEFAULT_PARTICLES, LiveValues, Model};

/// The run wrote the same lines into `text` as into `packed`, which `checkpoint` holds and which gives
/// `scene`. They differ only in the title, in the paths, and in what an `"auto"` has come to. Its stiffness was
/// another solver's choice, so that is the checkpoint's `k`.
pub fn is_unedited(text: &str, packed: &str, scene: &Scene, checkpoint: &Path, k: Option<f64>) -> bool {
    let Ok(model) = Model::new(scene, DEFAULT_PARTICLES) else { return false };
    let mut live = LiveValues::new(&model);
    live.k = k.unwrap_or(live.k);
    let with_derived = |packed: &str| {
        let (setting, remark) = packed.split_once(" # ")?;
        let param =
            PARAMS.iter().find(|param| setting.trim_end() == format!("# {} = \"auto\"", param.name))?;
        let setting = format!("# {} = {}", param.name, live.derived(param)?);
        Some(format!("{setting:<25} # {remark}"))
    };
    let linked = |line: &str| {
        let (key, value) = line.split_once(" = ").filter(|_| is_path(line))?;
        let value: toml_edit::Value = value.parse().ok().filter(|_| value.ends_with(['"', '\'']))?;
        Some((key.to_owned(), LinkedFile::new(checkpoint, value.as_str()?).read(MAX_BYTES).ok()?))
    };
    let is_as_written = |(line, packed): (&str, &str)| {
        line == packed
            || with_derived(packed).is_some_and(|written| line == written)
            || linked(line).is_some_and(|file| Some(file) == linked(packed))
    };
    TITLES.iter().any(|title| text.starts_with(&format!("# {title}\n")))
        && text.lines().count() == packed.lines().count()
        && text.lines().zip(packed.lines()).skip(1).all(is_as_written)
}

pub fn is_path(line: &str) -> bool {
    line.starts_with("file =") || line.starts_with("motion.file =")
}
