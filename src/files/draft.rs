//! Files that are whole or absent, never half written.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use directories::ProjectDirs;

use crate::error::{Error, Result};
use crate::text;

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
            let name: String =
                target.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
            // `File::create` gives the usual permissions, where a temporary file would be private.
            let file = tempfile::Builder::new()
                .prefix(&format!("{DRAFT_PREFIX}{name}~"))
                .make_in(folder, |path| File::create_new(path))?;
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

    /// What a file of this name is the draft of, if it is one, such as a killed run leaves.
    pub fn target_of(name: &str) -> Option<&str> {
        Some(name.strip_prefix(DRAFT_PREFIX)?.rsplit_once('~')?.0)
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

/// `folder/stem-1.extension`, with the first number that is free.
pub fn unused(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths =
        (1..).map(|number: u32| folder.join(format!("{stem}-{number}")).with_extension(extension));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// As [`write_atomically`], and on the disk before it replaces the old file: for the user's own work.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |file| {
        file.write_all(text.as_bytes())?;
        file.flush()?;
        file.get_ref().sync_all()
    })
}

/// The bytes of a file, or of one within a checkpoint: `a.undine/files/0.obj`. The error says why not.
pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
    let all = |mut file: &mut dyn Read, size: u64| {
        if size > max_bytes {
            return Err(format!("it is {}, and the limit is {}", text::bytes(size), text::bytes(max_bytes)));
        }
        let mut bytes = Vec::new();
        // A read past the end is what makes a ZIP entry check its sum.
        Read::take(&mut file, size + 1)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
            .map_err(|reason| reason.to_string())
    };
    let Some((container, name)) = container_of(path) else {
        return Err(path.metadata().map_or_else(|reason| reason.to_string(), |_| "it is not a file".into()));
    };
    let mut file = File::open(container).map_err(|reason| reason.to_string())?;
    if name.is_empty() {
        let size = file.metadata().map_err(|reason| reason.to_string())?.len();
        return all(&mut file, size);
    }
    let not_there = |_| format!("it is not within {}", container.display());
    let mut archive = zip::ZipArchive::new(file).map_err(not_there)?;
    let mut entry = archive.by_name(&name).map_err(not_there)?;
    let size = entry.size();
    all(&mut entry, size)
}

/// The file that `path` is or lies within, and its name there.
pub fn container_of(path: &Path) -> Option<(&Path, String)> {
    let container = path.ancestors().find(|ancestor| ancestor.is_file())?;
    Some((container, path.strip_prefix(container).ok()?.to_string_lossy().replace('\\', "/")))
}

/// A file in the user's cache folder, which this creates. `None` where there is no such folder.
pub fn cache_file(name: &str) -> Option<PathBuf> {
    within(ProjectDirs::from("", "", "undine")?.cache_dir(), name)
}

/// The same for what is kept between launches.
pub fn state_file(name: &str) -> Option<PathBuf> {
    within(ProjectDirs::from("", "", "undine")?.data_local_dir(), name)
}

fn within(folder: &Path, name: &str) -> Option<PathBuf> {
    std::fs::create_dir_all(folder).ok().map(|()| folder.join(name))
}

/// Changes when the file does. Looking at this works on any file system and through links, which
/// change notices do not.
pub fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = container_of(path)?.0.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
