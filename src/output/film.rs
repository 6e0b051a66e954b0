//! Where `undine render` puts its frames, by the name that it is given.

use std::path::{Path, PathBuf};

use super::video::{self, Codec};
use super::{Background, Picture};
use crate::error::{Error, Result};
use crate::files::{Draft, refuse_to_overwrite};

#[derive(Clone, Debug, PartialEq)]
pub enum Film {
    /// The last frame only.
    Still(PathBuf),
    Series {
        folder: PathBuf,
        before: String,
        digits: usize,
        after: String,
    },
    Video(PathBuf, Codec),
}

impl Film {
    pub fn named(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            "mp4" => Self::Video(path.into(), Codec::Mp4),
            "gif" => Self::Video(path.into(), Codec::Gif),
            "png" => series(path).unwrap_or(Self::Still(path.into())),
            _ => {
                return Err(Error::input(format!("cannot write a picture or video as {}", path.display()))
                    .help("give a name that ends in .png, .mp4 or .gif; frame_####.png numbers a series"));
            }
        })
    }

    /// Makes sure, before any long work, that these `frames` may be written.
    pub fn claim(&self, frames: usize, force: bool) -> Result<()> {
        let first = self.path(0);
        if first.is_dir() {
            return Err(Error::input(format!("{} is a folder", first.display())).help("give a file's name"));
        }
        if let Some(folder) =
            first.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
        {
            return Err(
                Error::input(format!("there is no folder {}", folder.display())).help("create it first")
            );
        }
        let files = if let Self::Series { .. } = self { frames } else { 1 };
        (0..files).try_for_each(|frame| refuse_to_overwrite(&self.path(frame), force))?;
        Draft::new(&first)?;
        if let Self::Video(..) = self { video::check_ffmpeg() } else { Ok(()) }
    }

    /// `fps` is the rate at which a video plays.
    pub fn start(self, size: (u32, u32), fps: f64) -> Result<Background<Picture>> {
        if let Self::Video(path, codec) = &self {
            return video::start(path, *codec, size, fps);
        }
        if let Self::Series { .. } = self {
            // An earlier series may be longer than this one. Other programs' pictures stay.
            let old = (0..).map(|frame| self.path(frame)).take_while(|old| old.is_file());
            for old in old.filter(|old| Picture::is_own(old)) {
                std::fs::remove_file(&old).map_err(|reason| Error::cannot_write(&old, reason))?;
            }
        }
        Ok(Background::start(move |pictures| {
            (0..).zip(pictures).try_for_each(|(frame, picture): (_, Picture)| picture.save(&self.path(frame)))
        }))
    }

    fn path(&self, frame: usize) -> PathBuf {
        match self {
            Self::Still(path) | Self::Video(path, _) => path.clone(),
            Self::Series { folder, before, digits, after } => {
                folder.join(format!("{before}{frame:0digits$}{after}"))
            }
        }
    }
}

/// A name with `##` or more, or with `%d` or `%04d`, where the number goes.
fn series(path: &Path) -> Option<Film> {
    let name = path.file_name()?.to_str()?;
    let hashes = || {
        let start = name.find("##")?;
        let after = name[start..].trim_start_matches('#');
        Some((&name[..start], name.len() - start - after.len(), after))
    };
    let printf = || {
        let (before, rest) = name.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        Some((
            before,
            if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() },
            after,
        ))
    };
    let (before, digits, after) = hashes().or_else(printf)?;
    Some(Film::Series { folder: path.parent()?.into(), before: before.into(), digits, after: after.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_where_a_frame_goes() {
        for (name, seventh) in [
            ("a/f_####.png", "a/f_0007.png"),
            ("%03d.PNG", "007.PNG"),
            ("f%d.png", "f7.png"),
            ("take #1.png", "take #1.png"),
            ("50% red.png", "50% red.png"),
            ("f_%04d.mp4", "f_%04d.mp4"),
        ] {
            assert_eq!(Film::named(name.as_ref()).unwrap().path(7), Path::new(seventh));
        }
    }
}
