//! Program binaries kept between launches. Drivers may crash on a damaged binary, so each entry
//! starts with a checksum.

use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use crate::files;

pub struct Entry(Option<PathBuf>);

impl Entry {
    pub fn new(key: u128) -> Self {
        Self(files::cache_file(&format!("program-{key:032x}.bin")))
    }

    pub fn load(&self) -> Option<Vec<u8>> {
        let stored = std::fs::read(self.0.as_ref()?).ok()?;
        let (checksum, binary) = stored.split_first_chunk()?;
        (u128::from_le_bytes(*checksum) == xxh3_128(binary)).then(|| binary.to_vec())
    }

    /// A cache that cannot be written only makes the next launch slower.
    pub fn store(&self, binary: &[u8]) {
        if let Some(path) = &self.0 {
            files::write_atomically(path, |file| {
                file.write_all(&xxh3_128(binary).to_le_bytes())?;
                file.write_all(binary)
            })
            .ok();
        }
    }
}
