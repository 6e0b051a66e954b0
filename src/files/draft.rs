//! Files that are whole or absent, never half written.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const DRAFT_PREFIX: &str = ".undine-";

/// A file that replaces another in one move when it is kept, and else is gone. Links are followed and
/// permissions kept.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// As the user knows it.
    name: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let attempt = || {
            let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let folder = std::path::absolute(&target)?.parent().map(Path::to_owned).unwrap_or_default();
            let prefix = prefix(&target.file_name().unwrap_or_default().to_string_lossy());
            // `File::create` gives the usual permissions, where a temporary file would be private.
            let file =
                tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| File::create_new(path))?;
            if let Ok(existing) = target.metadata() {
                if existing.permissions().readonly() {
                    return Err(std::io::ErrorKind::PermissionDenied.into());
                }
                file.as_file().set_permissions(existing.permissions())?;
            }
            std::io::Result::Ok(Self { file, target, name: path.to_owned() })
        };
        attempt().map_err(|reason| Error::cannot_write(path, reason.kind()))
    }

    /// Whether a file of this name is a draft, such as a killed run leaves.
    pub fn is_draft(name: &str) -> bool {
        name.starts_with(DRAFT_PREFIX)
    }

    pub fn is_of(name: &str, target: &str) -> bool {
        name.starts_with(&prefix(target))
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn keep_as(self, path: &Path) -> Result<()> {
        Self { target: path.into(), name: path.into(), ..self }.keep()
    }

    pub fn keep(self) -> Result<()> {
        self.file
            .persist(&self.target)
            .map(drop)
            .map_err(|reason| Error::cannot_write(&self.name, reason.error))
    }
}

/// Short, so that a draft's name fits wherever its target's does.
fn prefix(target: &str) -> String {
    format!("{DRAFT_PREFIX}{}~", String::from_iter(target.chars().take(40)))
}

/// Replaces `path` in one move with what `write` gives.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> std::io::Result<()>,
) -> Result<()> {
    let draft = Draft::new(path)?;
    let mut writer = BufWriter::with_capacity(1 << 18, draft.file.as_file());
    write(&mut writer).and_then(|()| writer.flush()).map_err(|reason| Error::cannot_write(path, reason))?;
    drop(writer);
    draft.keep()
}

/// As [`write_atomically`], and on the disk before it replaces the old file: for the user's own work.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |file| {
        file.write_all(text.as_bytes())?;
        file.flush()?;
        file.get_ref().sync_all()
    })
}
