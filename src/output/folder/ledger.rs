//! The list of the files that a run has written into its folder. No other file there is ever replaced or deleted.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{CHECKPOINT, Entry, MAX_BYTES, in_the_way};
use crate::error::{Error, Result};
use crate::files;

const FILE: &str = "undine-files.txt";
const TITLE: &str = "# The files that the run in this folder wrote. Undine replaces or deletes no others.";

/// The entries in the order of their writing, or `None` if the folder has no list.
pub fn read(folder: &Path) -> Result<Option<Vec<Entry>>> {
    let path = folder.join(FILE);
    if path.is_symlink() {
        return Err(in_the_way(&path));
    }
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
    Ok(Some(lines.map(Entry::parse).filter(Entry::is_in_its_folder).collect()))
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
    /// With the latest entry of each name.
    list: Arc<Mutex<(File, HashMap<String, Entry>)>>,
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
        Ok(Self { folder: folder.into(), list: Arc::new(Mutex::new((file, HashMap::new()))) })
    }

    /// Makes these the whole list. It is written in place, because the lock is on this very file.
    pub fn rewrite(&self, entries: &[Entry]) -> Result<()> {
        let text = format!("{TITLE}\n{}", String::from_iter(entries.iter().map(Entry::line)));
        let (file, latest) = &mut *self.list.lock().unwrap_or_else(PoisonError::into_inner);
        *latest = entries.iter().map(|entry| (entry.name.clone(), entry.clone())).collect();
        file.rewind()
            .and_then(|()| file.write_all(text.as_bytes()))
            .and_then(|()| file.set_len(text.len() as u64))
            .map_err(|reason| Error::cannot_write(&self.folder.join(FILE), reason))
    }

    /// The path to write a file of this name to.
    pub fn claim(&self, name: &str) -> Result<PathBuf> {
        self.record(Entry::new(name))
    }

    /// For a file that is written once.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        files::write_atomically(&self.record(Entry::of_bytes(name, bytes))?, |file| file.write_all(bytes))
    }

    /// The entry comes before the file, so that a run that is killed leaves none that is not listed.
    pub fn record(&self, entry: Entry) -> Result<PathBuf> {
        let (file, latest) = &mut *self.list.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, listed) = (self.folder.join(&entry.name), latest.get(&entry.name));
        if path.is_symlink() || listed.is_none() && path.exists() {
            return Err(in_the_way(&path));
        }
        if listed != Some(&entry) {
            file.write_all(entry.line().as_bytes())
                // After a power cut, a checkpoint that is not listed would be taken for another run's.
                .and_then(|()| if entry.name == CHECKPOINT { file.sync_data() } else { Ok(()) })
                .map_err(|reason| Error::cannot_write(&self.folder.join(FILE), reason))?;
            latest.insert(entry.name.clone(), entry);
        }
        Ok(path)
    }
}
