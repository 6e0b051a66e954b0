//! Drawing with glium: the vertex buffer shared with OpenCL, the camera, and a file a pass.

mod camera;
mod canvas;
mod finish;
mod floor;
mod gl;
mod legend;
mod look;
mod offscreen;
mod props;
mod renderer;
mod scenery;
mod shader;
mod sharing;
mod spheres;
mod stage;
mod stager;
mod studio;
mod tank;
mod water;

pub use camera::{Camera, Lens, Move};
pub use canvas::Canvas;
pub use gl::{Gl, Screen, no_display};
pub use legend::Legend;
pub use look::Look;
pub use offscreen::Offscreen;
pub use renderer::{Detail, Drawn, Renderer};
pub use scenery::Scenery;
pub use sharing::{Route, SharedVertices, Sharing, VertexWriter, Wish, try_route};
pub use stage::Stage;
pub use stager::Stager;
pub use studio::{Layout, Studio};
