//! A scene together with the files that it names, as a checkpoint holds it.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::relink::rename_files;
use super::{Content, LinkedFile, Scene, naming};
use crate::error::{Error, Result};
use crate::files::{container_of, write_atomically};

/// Each file's name and bytes.
#[derive(Clone, Default)]
pub struct Files(Vec<(String, Arc<Vec<u8>>)>);

impl Files {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub(super) fn within_checkpoints(&self) -> Self {
        let is_within = |name: &str| container_of(name.as_ref()).is_some_and(|(_, inner)| !inner.is_empty());
        Self(self.0.iter().filter(|(name, _)| is_within(name)).cloned().collect())
    }

    /// Copies those that `text` names beside the file `scene`, and returns a text that names the copies.
    pub(super) fn copy_beside(&self, scene: &Path, text: String) -> Result<String> {
        if self.0.is_empty() {
            return Ok(text);
        }
        rename_files(&text, |name| {
            let Some((_, bytes)) = self.iter().find(|(kept, _)| *kept == name) else { return Ok(None) };
            let copy = naming::for_copy(scene, &LinkedFile(name.into()), bytes);
            if !copy.exists() {
                write_atomically(&copy, |file| file.write_all(bytes))?;
            }
            Ok(copy.file_name().map(|name| name.to_string_lossy().into_owned()))
        })
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter().map(|(name, _)| name)).finish()
    }
}

impl Scene {
    /// Holds on to the files as they now are: they may change or go while the scene runs.
    pub(super) fn keep_files(&mut self) -> Result<()> {
        // In the order of their first use, so that packing a packed scene keeps their numbers.
        let mut names: Vec<_> = self.file_names().map(|name| name.clone()).collect();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        for name in names {
            let bytes = LinkedFile(name.clone().into()).keep();
            let bytes = bytes
                .map_err(|reason| self.blame(&[], Error::input(format!("cannot use {name}: {reason}"))))?;
            self.files.0.push((name, bytes));
        }
        Ok(())
    }

    /// Or anything within it.
    pub fn names_file(&self, path: &Path) -> bool {
        let path = path.canonicalize().ok();
        path.is_some()
            && self.files.iter().any(|(name, _)| {
                container_of(name.as_ref()).and_then(|(file, _)| file.canonicalize().ok()) == path
            })
    }

    /// The scene with its files named `files/0.obj` and so on, and those files.
    pub fn packed(mut self) -> (Self, Files) {
        let mut files = std::mem::take(&mut self.files);
        for (number, (name, _)) in files.0.iter_mut().enumerate() {
            let packed = format!("files/{number}.{}", LinkedFile(name.clone().into()).extension());
            self.file_names().filter(|used| *used == name).for_each(|used| used.clone_from(&packed));
            *name = packed;
        }
        (self, files)
    }

    fn file_names(&mut self) -> impl Iterator<Item = &mut String> {
        let properties = self
            .objects
            .iter_mut()
            .flat_map(|object| &mut object.properties)
            .chain(&mut self.motion_properties);
        properties.filter_map(|property| match &mut property.content {
            Content::Text(name) if ["file", "motion.file"].contains(&property.key.as_str()) => Some(name),
            _ => None,
        })
    }
}
