//! The names of the files that a save makes.

use std::path::{Path, PathBuf};

use super::{EMPTY_TANK, LinkedFile, Location};
use crate::files;

impl Location {
    /// Whether it is a new scene.
    pub fn is_untitled(&self) -> bool {
        *self == Self::BuiltIn(&EMPTY_TANK)
    }

    /// Whether the user is to name its file before it is saved.
    pub fn needs_name(&self) -> bool {
        self.is_untitled() || matches!(self, Self::Checkpoint(_))
    }

    /// The file that a save writes. For any other scene it is a new one in the working folder.
    pub fn file_to_save(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::BuiltIn(scene) => unused_name(scene.name),
            Self::Checkpoint(_) => unused_name("scene"),
        }
    }
}

fn unused_name(stem: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.toml"));
    let names = [Location::DEFAULT_FILE.to_owned(), format!("{stem}.toml")].into_iter().chain(numbered);
    files::first_free(names.map(PathBuf::from))
}

/// For a copy of `file` beside `scene`: a name that is free, or that has these very `bytes` already.
pub(super) fn for_copy(scene: &Path, file: &LinkedFile, bytes: &[u8]) -> PathBuf {
    let (stem, extension) = (scene.file_stem().unwrap_or_default().display(), file.extension());
    let mut paths = (1..u32::MAX).map(|number| scene.with_file_name(format!("{stem}-{number}.{extension}")));
    let is_copy = |path: &Path| files::read(path, bytes.len() as u64).is_ok_and(|found| found == bytes);
    paths.find(|path| path.symlink_metadata().is_err() || is_copy(path)).unwrap_or_default()
}
