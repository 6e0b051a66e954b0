//! A file that a scene names: a mesh or a table.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use include_dir::{Dir, include_dir};

use super::fields::Fields;
use crate::error::Error;
use crate::text;

/// `builtin:glass.obj` names a file of this folder.
const BUILT_IN_PREFIX: &str = "builtin:";
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/linked");

/// Equal for as long as the file stays the same.
pub type Identity = (PathBuf, Option<(SystemTime, u64)>);

#[derive(Clone, Debug)]
pub struct LinkedFile(pub PathBuf);

impl LinkedFile {
    /// `folder` is that of the scene file.
    pub fn new(folder: &Path, name: &str) -> Self {
        let path = folder.join(name);
        Self(if name.starts_with(BUILT_IN_PREFIX) {
            name.into()
        } else {
            std::path::absolute(&path).unwrap_or(path)
        })
    }

    pub fn extension(&self) -> String {
        self.0.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn identity(&self) -> Identity {
        (self.0.clone(), crate::files::stamp(&self.0))
    }

    /// The error says why it cannot be read.
    pub fn read(&self, max_bytes: u64) -> Result<Vec<u8>, String> {
        if let Some(name) = self.0.to_str().and_then(|name| name.strip_prefix(BUILT_IN_PREFIX)) {
            let names: Vec<_> = BUILT_IN.files().filter_map(|file| file.path().to_str()).collect();
            return BUILT_IN
                .get_file(name)
                .map(|file| file.contents().to_vec())
                .ok_or_else(|| format!("it is not {}", text::choices(&names)));
        }
        let metadata = self.0.metadata().map_err(|reason| reason.to_string())?;
        if !metadata.is_file() {
            return Err("it is not a file".into());
        }
        if metadata.len() > max_bytes {
            return Err(format!(
                "it is {}, and the limit is {}",
                text::bytes(metadata.len()),
                text::bytes(max_bytes)
            ));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&self.0)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(|reason| reason.to_string())?;
        Ok(bytes)
    }

    pub(super) fn refuse(&self, fields: &Fields, reason: &str, help: &str) -> Error {
        fields.refuse("file", &format!("cannot use {}: {reason}", self.0.display()), help)
    }
}
