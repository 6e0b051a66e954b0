//! Pictures as PNG files.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::Film;
use crate::error::{Error, Result};
use crate::files;

/// The key and the text with which a PNG file names the program that wrote it.
const WRITER: (&str, &str) = ("Software", "Undine");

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
        Film::Still(path.into()).claim(1, force)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, png::DecodingError> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let png::OutputInfo { width, height, color_type, .. } = reader.next_frame(&mut pixels)?;
        let rgb = pixels
            .chunks(color_type.samples())
            .flat_map(|pixel| pixel.iter().cycle().take(3))
            .copied()
            .collect();
        Ok(Self { width, height, rgb })
    }

    /// Whether Undine wrote the picture at `path`.
    pub(super) fn is_own(path: &Path) -> bool {
        let reader =
            File::open(path).ok().and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
        reader.is_some_and(|reader| {
            reader.info().uncompressed_latin1_text.iter().any(|note| (&*note.keyword, &*note.text) == WRITER)
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, |file| {
            let mut encoder = png::Encoder::new(file, self.width, self.height);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            encoder.add_text_chunk(WRITER.0.into(), WRITER.1.into())?;
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.rgb)?;
            Ok(writer.finish()?)
        })
    }
}
