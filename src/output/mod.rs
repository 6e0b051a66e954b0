//! Files that a run writes.

mod archive;
mod background;
mod column;
mod film;
mod folder;
mod frames;
mod mesh;
mod particles;
mod picture;
mod ply;
mod solids;
mod surface;
mod table;
mod times;
mod video;
mod vtk;
mod writer;

pub use archive::{Archive, ArchiveWriter, Sealed};
pub use background::Background;
pub use film::Film;
pub use folder::RunFolder;
pub use frames::FrameData;
pub use picture::Picture;
pub use table::TableFile;
pub use times::FrameTimes;
pub use video::Codec;
pub use writer::RunWriter;
