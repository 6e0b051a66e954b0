//! The list of the files that a run has written into its folder. No other file there is ever replaced or deleted.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{CHECKPOINT, in_the_way};
use crate::error::{Error, Result};
use crate::files;
use crate::output::Archive;

const FILE: &str = "undine-files.txt";
const TITLE: &str = "# The files that the run in this folder wrote. Undine replaces or deletes no others.";

/// Room for the most frames, with a surface for each of the most liquids.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    /// Of a file that people edit or swap. It is the run's only for as long as this holds.
    pub checksum: Option<String>,
}

impl Entry {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), checksum: None }
    }

    /// For the file as it now is.
    pub fn with_checksum(folder: &Path, name: &str) -> Option<Self> {
        let path = folder.join(name);
        let checksum = if name == CHECKPOINT {
            Archive::seal_of(&path)?
        } else {
            checksum(&files::read(&path, MAX_BYTES).ok()?)
        };
        Some(Self { name: name.to_owned(), checksum: Some(checksum) })
    }

    /// Whether the file is there, and still the one that the run wrote.
    pub fn holds_in(&self, folder: &Path) -> bool {
        match self.checksum {
            Some(_) => Self::with_checksum(folder, &self.name).as_ref() == Some(self),
            None => folder.join(&self.name).symlink_metadata().is_ok(),
        }
    }

    fn line(&self) -> String {
        let checksum = self.checksum.iter().map(|checksum| format!("\t{checksum}"));
        format!("{}{}\n", self.name, String::from_iter(checksum))
    }
}

pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// The entries in the order of their writing, or `None` if the folder has no list.
pub fn read(folder: &Path) -> Result<Option<Vec<Entry>>> {
    let path = folder.join(FILE);
    match File::open(&path) {
        Ok(file) => {
            // Windows lets no one read a file that is locked.
            refuse_if_locked(folder, file.try_lock_shared())?;
            parse(&file, &path)
        }
        Err(reason) if reason.kind() == ErrorKind::NotFound => Ok(None),
        Err(reason) => Err(Error::cannot_write(&path, reason)),
    }
}

fn parse(file: &File, path: &Path) -> Result<Option<Vec<Entry>>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|reason| Error::cannot_write(path, reason))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut lines = text.lines();
    match lines.next() {
        None => return Ok(None),
        Some(TITLE) => {}
        Some(_) => return Err(in_the_way(path)),
    }
    let entries = lines.map(|line| match line.split_once('\t') {
        Some((name, checksum)) => Entry { checksum: Some(checksum.to_owned()), ..Entry::new(name) },
        None => Entry::new(line),
    });
    // An edited list must not reach beyond its folder.
    let is_plain = |entry: &Entry| Path::new(&entry.name).file_name() == Some(entry.name.as_ref());
    Ok(Some(entries.filter(is_plain).collect()))
}

fn refuse_if_locked(folder: &Path, locking: Result<(), TryLockError>) -> Result<()> {
    // A file system that has no locks answers with another error.
    if let Err(TryLockError::WouldBlock) = locking { Err(taken(folder)) } else { Ok(()) }
}

fn taken(folder: &Path) -> Error {
    Error::input(format!("another run is writing to {}", folder.display()))
        .help("wait for it to end, or write somewhere else")
}

/// The list of a run that is under way. It keeps other runs out of the folder.
#[derive(Clone)]
pub struct Ledger {
    pub folder: PathBuf,
    list: Arc<Mutex<(File, HashSet<String>)>>,
}

impl Ledger {
    /// Makes the folder. `seen` is what [`read`] gave when the run was planned.
    pub fn lock(folder: &Path, seen: &Option<Vec<Entry>>) -> Result<Self> {
        let path = folder.join(FILE);
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| File::options().read(true).write(true).create(true).truncate(false).open(&path))
            .map_err(|reason| Error::cannot_write(folder, reason))?;
        refuse_if_locked(folder, file.try_lock())?;
        if parse(&file, &path)? != *seen {
            return Err(taken(folder));
        }
        Ok(Self { folder: folder.into(), list: Arc::new(Mutex::new((file, HashSet::new()))) })
    }

    /// Makes these the whole list. It is written in place, because the lock is on this very file.
    pub fn rewrite(&self, entries: &[Entry]) -> Result<()> {
        let text = format!("{TITLE}\n{}", String::from_iter(entries.iter().map(Entry::line)));
        let (file, names) = &mut *self.list.lock().unwrap_or_else(PoisonError::into_inner);
        *names = entries.iter().map(|entry| entry.name.clone()).collect();
        file.rewind()
            .and_then(|()| file.write_all(text.as_bytes()))
            .and_then(|()| file.set_len(text.len() as u64))
            .map_err(|reason| Error::cannot_write(&self.folder.join(FILE), reason))
    }

    /// The path to write a file of this name to.
    pub fn claim(&self, name: &str) -> Result<PathBuf> {
        self.record(Entry::new(name))
    }

    /// The entry comes before the file, so that a run that is killed leaves none that is not listed.
    pub fn record(&self, entry: Entry) -> Result<PathBuf> {
        let (file, names) = &mut *self.list.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, is_listed) = (self.folder.join(&entry.name), names.contains(&entry.name));
        if !is_listed && path.symlink_metadata().is_ok() {
            return Err(in_the_way(&path));
        }
        if !is_listed || entry.checksum.is_some() {
            file.write_all(entry.line().as_bytes())
                // After a power cut, a checkpoint that is not listed would be taken for another run's.
                .and_then(|()| if entry.checksum.is_some() { file.sync_data() } else { Ok(()) })
                .map_err(|reason| Error::cannot_write(&self.folder.join(FILE), reason))?;
            names.insert(entry.name);
        }
        Ok(path)
    }
}
