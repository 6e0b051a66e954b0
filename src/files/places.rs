//! Where files may go, and where those go that the user has not named.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::error::{Error, Result};

pub fn refuse_to_overwrite(path: &Path, force: bool) -> Result<()> {
    if path.exists() && !force {
        return Err(Error::input(format!("{} already exists", path.display()))
            .help("write somewhere else, or add --force to replace it"));
    }
    Ok(())
}

/// Whether both paths lead to one file that is there.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// `folder/stem-1.extension`, with the first number that is free.
pub fn unused(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    first_free((1..).map(|number: u32| folder.join(format!("{stem}-{number}")).with_extension(extension)))
}

pub fn first_free(mut paths: impl Iterator<Item = PathBuf>) -> PathBuf {
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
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
