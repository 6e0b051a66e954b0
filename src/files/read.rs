//! Reading a file that may lie within a checkpoint.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use crate::text;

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

/// Changes when the file does. Looking at this works on any file system and through links, which
/// change notices do not.
pub fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = container_of(path)?.0.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
