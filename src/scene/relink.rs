//! Keeps a scene's paths leading to the same meshes and tables when it goes to another folder.

use std::path::{Component, Path, PathBuf};

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut};

use super::LinkedFile;
use super::save::{replace, to_text};
use crate::error::{Doing, Result};

/// A scene's way from one folder to another.
pub(super) struct Relink {
    from: PathBuf,
    to: PathBuf,
}

impl Relink {
    pub fn new(from: &Path, to: &Path) -> Self {
        Self { from: real(from), to: real(to) }
    }

    /// The scene's `text` with each `file` renamed, and all else as it was.
    pub fn text(&self, text: &str) -> Result<String> {
        if self.from == self.to {
            Ok(text.to_owned())
        } else {
            rename_files(text, |name| Ok(self.name(name)))
        }
    }

    /// What the new folder calls the file. `None` for a name that holds from anywhere.
    pub fn name(&self, name: &str) -> Option<String> {
        if LinkedFile::new(&self.from, name).0 == Path::new(name) {
            return None;
        }
        let (mut file, mut parts) = (self.from.clone(), Path::new(name).components().peekable());
        while let Some(part) = parts.next_if(|part| matches!(part, Component::CurDir | Component::ParentDir))
        {
            if part == Component::ParentDir {
                file.pop();
            }
        }
        file.extend(parts);
        // Folders that share only the root will not be moved together.
        let shared = self.to.ancestors().enumerate().filter(|(_, folder)| folder.parent().is_some());
        let way = shared.filter_map(|(ups, folder)| Some((ups, file.strip_prefix(folder).ok()?))).next();
        Some(way.map_or_else(
            || file.to_string_lossy().into_owned(),
            |(ups, rest)| "../".repeat(ups) + &with_slashes(rest),
        ))
    }
}

/// The scene's `text` with each `file` for which `rename` has a new name changed.
pub(super) fn rename_files(text: &str, rename: impl Fn(&str) -> Result<Option<String>>) -> Result<String> {
    let mut document: DocumentMut = text.parse().doing("edit the scene file")?;
    let mut renaming = Renaming { rename, outcome: Ok(()) };
    renaming.visit_document_mut(&mut document);
    renaming.outcome.map(|()| to_text(&document, text))
}

struct Renaming<F> {
    rename: F,
    outcome: Result<()>,
}

impl<F: Fn(&str) -> Result<Option<String>>> VisitMut for Renaming<F> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        match item.as_str().filter(|_| key.eq_ignore_ascii_case("file")).map_or(Ok(None), &self.rename) {
            Ok(Some(name)) => drop(replace(item, &toml_edit::Value::from(name).to_string())),
            Ok(None) => visit_mut::visit_table_like_kv_mut(self, key, item),
            Err(error) => self.outcome = Err(error),
        }
    }
}

/// The TOML that names `file` in a scene of this `folder`: relative if it lies within, else whole.
pub fn file_value(folder: &Path, file: &Path) -> String {
    let whole = std::path::absolute(folder.join(".")).unwrap_or_default();
    let within = [whole, real(folder)].iter().find_map(|folder| file.strip_prefix(folder).ok());
    toml_edit::Value::from(within.map_or_else(|| file.to_string_lossy().into_owned(), with_slashes))
        .to_string()
}

/// With no links in it, since `..` goes up from where a link leads.
fn real(folder: &Path) -> PathBuf {
    folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// As every system reads it.
fn with_slashes(relative: &Path) -> String {
    Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/")
}
