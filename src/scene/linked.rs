//! A file that a scene names: a mesh or a table.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

use include_dir::{Dir, include_dir};

use super::fields::Fields;
use crate::error::Error;
use crate::text;

/// `builtin:glass.obj` names a file of this folder.
const BUILT_IN_PREFIX: &str = "builtin:";
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/linked");

pub(super) const MAX_FILE_BYTES: u64 = 1_000_000_000;

/// Equal for as long as the file stays the same.
pub(super) type Identity = (PathBuf, Option<(SystemTime, u64)>);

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

    pub(super) fn identity(&self) -> Identity {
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
        crate::files::read(&self.0, max_bytes)
    }

    /// Its bytes, which are read once for as long as it stays the same.
    pub(super) fn keep(&self) -> Result<Arc<Vec<u8>>, String> {
        static KEPT: Cache<Identity, Vec<u8>> = Cache::new();
        KEPT.get(self.identity(), || self.read(MAX_FILE_BYTES).map(Arc::new))
    }

    pub(super) fn refuse(&self, fields: &Fields, reason: &str, help: &str) -> Error {
        fields.refuse("file", &format!("cannot use {}: {reason}", self.0.display()), help)
    }
}

/// What has been made of files, for as long as it is in use.
pub(super) struct Cache<Key, T>(Mutex<Vec<(Key, Weak<T>)>>);

impl<Key: PartialEq, T> Cache<Key, T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn get(&self, key: Key, make: impl FnOnce() -> Result<Arc<T>, String>) -> Result<Arc<T>, String> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(_, made)| made.strong_count() > 0);
        if let Some(made) = all.iter().find(|(known, _)| *known == key).and_then(|(_, made)| made.upgrade()) {
            return Ok(made);
        }
        let made = make()?;
        all.push((key, Arc::downgrade(&made)));
        Ok(made)
    }
}
