//! Pictures as PNG files.

use std::path::Path;

use super::refuse_to_overwrite;
use crate::error::{Error, Result};
use crate::files;

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// sRGB, three bytes a pixel, from the top row down.
    pub rgb: Vec<u8>,
}

impl Picture {
    /// Makes sure, before any long work, that a picture may be written at `path`.
    pub fn claim(path: &Path, force: bool) -> Result<()> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) || path.is_dir() {
            return Err(Error::input(format!("cannot write a picture as {}", path.display()))
                .help("give a file name that ends in .png"));
        }
        match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            Some(folder) => {
                Err(Error::input(format!("there is no folder {}", folder.display())).help("create it first"))
            }
            None => refuse_to_overwrite(path, force),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, |file| {
            let mut encoder = png::Encoder::new(file, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.rgb)?;
            Ok(writer.finish()?)
        })
    }
}
