//! One line of a folder's list: a file, and how to tell that it is still the run's.

use std::path::Path;

use super::{CHECKPOINT, MAX_BYTES, PROBES};
use crate::files;
use crate::output::Archive;
use crate::output::frames::POSES;
use crate::output::table::{self, KeptRows};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    /// Of a table's header, or of all of another file. Frames have none, as they would take long to read.
    pub checksum: Option<String>,
    /// A table has all the rows that were due after this time. A folder with no list may not tell.
    pub rows_after: Option<f64>,
}

impl Entry {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), checksum: None, rows_after: None }
    }

    pub fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        Self { checksum: Some(checksum(bytes)), ..Self::new(name) }
    }

    pub fn of_checkpoint(seal: String) -> Self {
        Self { checksum: Some(seal), ..Self::new(CHECKPOINT) }
    }

    pub(super) fn of_table(name: &str, rows: &KeptRows, rows_after: Option<f64>) -> Self {
        Self { rows_after, ..Self::of_bytes(name, rows.heading().as_bytes()) }
    }

    /// For the whole file as it now is.
    pub fn of_file(folder: &Path, name: &str) -> Option<Self> {
        let path = folder.join(name);
        if name == CHECKPOINT {
            Archive::seal_of(&path).map(Self::of_checkpoint)
        } else {
            files::read(&path, MAX_BYTES).ok().map(|bytes| Self::of_bytes(name, &bytes))
        }
    }

    /// Whether the file is there, and still the one that the run wrote. A run writes no links.
    pub fn holds_in(&self, folder: &Path) -> bool {
        let path = folder.join(&self.name);
        let matches = |recorded: &String| match self.name.as_str() {
            PROBES | POSES => table::has_heading(&path, |heading| checksum(heading.as_bytes()) == *recorded),
            name => Self::of_file(folder, name).as_ref() == Some(self),
        };
        path.symlink_metadata().is_ok_and(|file| file.is_file()) && self.checksum.as_ref().is_none_or(matches)
    }

    /// An edited name must not reach beyond it.
    pub(super) fn is_in_its_folder(&self) -> bool {
        Path::new(&self.name).file_name() == Some(self.name.as_ref())
    }

    pub(super) fn parse(line: &str) -> Self {
        let mut parts = line.split('\t');
        Self {
            name: parts.next().unwrap_or_default().to_owned(),
            checksum: parts.next().map(String::from),
            rows_after: parts.next().and_then(|time| time.parse().ok()),
        }
    }

    pub(super) fn line(&self) -> String {
        let parts =
            [Some(self.name.clone()), self.checksum.clone(), self.rows_after.map(|time| time.to_string())];
        Vec::from_iter(parts.into_iter().flatten()).join("\t") + "\n"
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}
