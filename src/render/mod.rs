//! Drawing with glium: the vertex buffer shared with OpenCL, the camera, and a file a pass.

mod camera;
mod canvas;
mod floor;
mod gl;
mod headless;
mod legend;
mod props;
mod renderer;
mod scenery;
mod shader;
mod sharing;
mod spheres;
mod stage;
mod tank;

pub use camera::{Camera, Lens};
pub use canvas::Canvas;
pub use gl::{Gl, context_attributes};
pub use legend::Legend;
pub use renderer::Renderer;
pub use scenery::Scenery;
pub use sharing::{Route, SharedVertices, Sharing, VertexWriter, Wish};
pub use stage::Stage;
