//! The container of a checkpoint: a ZIP file with a format version, and a checksum of all of it in its comment.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Error, Result};
use crate::files::Draft;
use crate::gpu::Buffer;

/// Goes up with each change that an older reader could not follow.
const FORMAT: u64 = 2;

pub(super) const MANIFEST: &str = "checkpoint.json";
const MAX_MANIFEST_BYTES: u64 = 1 << 28;

/// The file ends with this, and then the XXH3 of all before the digits.
const SEAL: &str = "undine xxh3 ";
const DIGITS: usize = 16;

/// Arrays go between the device and the file in pieces of this many bytes.
const PIECE: usize = 1 << 24;

pub struct ArchiveWriter {
    path: PathBuf,
    zip: ZipWriter<File>,
    draft: Draft,
}

impl ArchiveWriter {
    pub fn new(path: &Path, session: &impl Serialize) -> Result<Self> {
        let draft = Draft::new(path)?;
        let file = File::options()
            .read(true)
            .write(true)
            .open(draft.path())
            .map_err(|reason| Error::cannot_write(path, reason))?;
        let mut writer = Self { path: path.into(), zip: ZipWriter::new(file), draft };
        let manifest =
            json!({ "format": FORMAT, "written_by": env!("CARGO_PKG_VERSION"), "session": session });
        writer.add(MANIFEST, format!("{manifest:#}").as_bytes()).map(|()| writer)
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.begin(name, bytes.len())?;
        self.zip.write_all(bytes).map_err(|reason| Error::cannot_write(&self.path, reason))
    }

    pub fn add_from(&mut self, name: &str, buffer: &Buffer<u8>) -> Result<()> {
        self.begin(name, buffer.len())?;
        in_pieces(buffer, |first, piece| {
            buffer.read_into(first, piece)?;
            self.zip.write_all(piece).map_err(|reason| Error::cannot_write(&self.path, reason))
        })
    }

    fn begin(&mut self, name: &str, bytes: usize) -> Result<()> {
        let options = SimpleFileOptions::default().large_file(bytes >= 1 << 31);
        self.zip.start_file(name, options).map_err(|reason| Error::cannot_write(&self.path, reason))
    }

    pub fn finish(self) -> Result<Sealed> {
        let Self { path, mut zip, draft } = self;
        let seal = || {
            zip.set_comment(format!("{SEAL}{:DIGITS$}", 0))?;
            let mut file = zip.finish()?;
            let digits = checksum(&file)?;
            file.seek(SeekFrom::End(-(DIGITS as i64)))?;
            file.write_all(digits.as_bytes())?;
            file.sync_all().map(|()| digits)
        };
        Ok(Sealed { seal: seal().map_err(|reason| Error::cannot_write(&path, reason))?, draft })
    }
}

/// A whole checkpoint on the disk, which has yet to replace the old file.
pub struct Sealed {
    pub draft: Draft,
    pub seal: String,
}

#[derive(Debug)]
pub struct Archive {
    pub path: PathBuf,
    /// Its checksum, which tells it from any other.
    pub seal: String,
    /// It stays open until it has been read, so that a newer file at its path changes nothing.
    zip: Mutex<Option<ZipArchive<File>>>,
}

impl Archive {
    /// Also returns what the writer was given as the session, once `upgrade` has had it with its format.
    pub fn open<T: DeserializeOwned>(
        path: &Path,
        upgrade: impl Fn(u64, Value) -> Value,
    ) -> Result<(Self, T)> {
        let refuse = |why: &str, help: &str| Error::input(format!("{} {why}", path.display())).help(help);
        let unreadable = |reason: std::io::Error| {
            Error::input(format!("cannot read {}: {reason}", path.display())).help("give a checkpoint file")
        };
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(refuse("is not a file", "give the checkpoint.undine that `undine run --out` wrote"));
        }
        let file = File::open(path).map_err(unreadable)?;
        let mut start = Vec::new();
        (&file).take(2).read_to_end(&mut start).map_err(unreadable)?;
        let digits = stated_seal(&file);
        let is_whole = digits.is_some() && digits == Some(checksum(&file).map_err(unreadable)?);

        let mut zip = ZipArchive::new(file);
        let manifest = zip.as_mut().ok().and_then(|zip| {
            serde_json::from_reader::<_, Value>(BufReader::new(
                zip.by_name(MANIFEST).ok()?.take(MAX_MANIFEST_BYTES),
            ))
            .ok()
        });
        if let Some(format) = manifest
            .as_ref()
            .and_then(|manifest| manifest["format"].as_u64())
            .filter(|format| *format > FORMAT)
        {
            return Err(refuse(
                &format!("is from a newer Undine: it has format {format}, and this one reads up to {FORMAT}"),
                "upgrade Undine",
            ));
        }
        match (zip, manifest) {
            (Ok(zip), Some(mut manifest)) if is_whole => {
                let session =
                    upgrade(manifest["format"].as_u64().unwrap_or(FORMAT), manifest["session"].take());
                let session = serde_json::from_value(session).map_err(|reason| {
                    refuse(
                        &format!(
                            "is whole, but from Undine {}, whose state this one cannot read: {reason}",
                            manifest["written_by"]
                        ),
                        "use that version",
                    )
                })?;
                Ok((
                    Self { path: path.into(), seal: digits.unwrap_or_default(), zip: Mutex::new(Some(zip)) },
                    session,
                ))
            }
            (_, manifest) if digits.is_some() || manifest.is_some() => {
                Err(altered(path, "its checksum does not match"))
            }
            (Err(_), _) if b"PK".starts_with(&start) => {
                Err(refuse("is truncated: its end is missing", "copy it again, or use an earlier checkpoint"))
            }
            _ => {
                Err(refuse("is not a checkpoint", "give the checkpoint.undine that `undine run --out` wrote"))
            }
        }
    }

    /// What the file gives as its checksum, unchecked.
    pub(super) fn seal_of(path: &Path) -> Option<String> {
        stated_seal(&File::open(path).ok().filter(|_| path.is_file())?)
    }

    /// Windows does not let a file be replaced while it is open.
    pub fn close(&self) {
        self.zip.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    pub fn read_into(&self, name: &str, buffer: &Buffer<u8>) -> Result<()> {
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let zip = match &mut *zip {
            Some(zip) => zip,
            None => zip.insert(self.reopen().ok_or_else(|| altered(&self.path, "it has been replaced"))?),
        };
        let entry = zip.by_name(name).ok().filter(|entry| entry.size() == buffer.len() as u64);
        let mut entry =
            entry.ok_or_else(|| altered(&self.path, &format!("{name} does not fit its scene")))?;
        in_pieces(buffer, |first, piece| {
            entry.read_exact(piece).map_err(|reason| altered(&self.path, &reason.to_string()))?;
            buffer.write(first, piece)
        })
    }

    fn reopen(&self) -> Option<ZipArchive<File>> {
        let file = File::open(&self.path).ok()?;
        (stated_seal(&file)? == self.seal).then(|| ZipArchive::new(file).ok())?
    }
}

fn stated_seal(mut file: &File) -> Option<String> {
    let mut end = [0; SEAL.len() + DIGITS];
    file.seek(SeekFrom::End(-(end.len() as i64))).and_then(|_| file.read_exact(&mut end)).ok()?;
    Some(String::from_utf8_lossy(end.strip_prefix(SEAL.as_bytes())?).into_owned())
}

fn altered(path: &Path, sign: &str) -> Error {
    Error::input(format!("{} has been altered or damaged: {sign}", path.display()))
        .help("copy it again, or use an earlier checkpoint; change settings with --set")
}

fn in_pieces(buffer: &Buffer<u8>, mut carry: impl FnMut(usize, &mut [u8]) -> Result<()>) -> Result<()> {
    let mut piece = vec![0; PIECE.min(buffer.len())];
    (0..buffer.len())
        .step_by(PIECE)
        .try_for_each(|first| carry(first, &mut piece[..PIECE.min(buffer.len() - first)]))
}

fn checksum(mut file: &File) -> std::io::Result<String> {
    let (mut hash, bytes) =
        (xxhash_rust::xxh3::Xxh3::new(), file.metadata()?.len().saturating_sub(DIGITS as u64));
    file.rewind()?;
    std::io::copy(&mut BufReader::with_capacity(1 << 20, file.take(bytes)), &mut hash)?;
    Ok(format!("{:0DIGITS$x}", hash.digest()))
}
