//! Drawing with glium: the vertex buffer shared with OpenCL, the camera, and a file a pass.

mod camera;
mod canvas;
mod floor;
mod gl;
mod headless;
mod legend;
mod renderer;
mod shader;
mod sharing;
mod spheres;
mod tank;

pub use camera::Camera;
pub use canvas::Canvas;
pub use gl::{Gl, context_attributes};
pub use legend::Legend;
pub use renderer::{Renderer, Stage};
pub use sharing::{Route, SharedVertices, Sharing, VertexWriter, Wish};
