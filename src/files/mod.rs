//! Files, whatever they hold.

mod draft;
mod places;
mod read;

pub use draft::{Draft, write_atomically, write_text};
pub use places::{cache_file, first_free, is_same, refuse_to_overwrite, state_file, unused};
pub use read::{container_of, read, stamp};
