//! What the window remembers between launches. It runs as well without.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

const FILE: &str = "window.toml";
const MOST_RECENT: usize = 8;

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Memory {
    /// In logical pixels.
    pub size: Option<[u32; 2]>,
    /// Scenes and checkpoints, the latest first.
    recent: Vec<PathBuf>,
}

impl Memory {
    pub fn load() -> Self {
        let text = files::state_file(FILE).and_then(|path| std::fs::read_to_string(path).ok());
        text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
    }

    /// Changes the file as it now stands, which another window may have written.
    pub fn update(change: impl FnOnce(&mut Self)) {
        let before = Self::load();
        let mut memory = before.clone();
        change(&mut memory);
        // A write waits for the disk, and each save comes here.
        if memory == before {
            return;
        }
        if let (Some(path), Ok(text)) = (files::state_file(FILE), toml::to_string(&memory)) {
            files::write_text(&path, &text).ok();
        }
    }

    /// Those that are still there.
    pub fn recent(&self) -> impl Iterator<Item = &Path> {
        self.recent.iter().map(PathBuf::as_path).filter(|path| path.is_file())
    }

    pub fn note_opened(&mut self, path: &Path) {
        // TOML holds only text.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else {
            return;
        };
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
