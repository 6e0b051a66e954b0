//! Files that a run writes.

mod folder;
mod picture;
mod table;
mod vtk;

pub use folder::{RunFolder, refuse_to_overwrite};
pub use picture::Picture;
pub use table::TableFile;
