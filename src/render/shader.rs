//! Shader programs from the files under `shaders/`, and drawing with them.

use glium::index::{NoIndices, PrimitiveType};
use glium::uniforms::Uniforms;
use glium::vertex::{EmptyVertexAttributes, MultiVerticesSource};
use glium::{DrawParameters, Program, Surface};
use include_dir::{Dir, include_dir};

use super::Gl;
use crate::error::{Doing, Result};

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

pub struct Shader(Program);

impl Shader {
    pub fn new(gl: &Gl, vertex: &str, fragment: &str) -> Result<Self> {
        let text =
            |name: &str| SHADERS.get_file(name).and_then(|file| file.contents_utf8()).unwrap_or_default();
        let source = |name| format!("#version 330 core\n{}\n#line 1\n{}", text("common.glsl"), text(name));
        Program::from_source(gl, &source(vertex), &source(fragment), None)
            .map(Self)
            .doing(&format!("build shaders/{vertex} with shaders/{fragment}"))
    }

    /// Draws triangles whose vertex shader needs only `gl_VertexID`.
    pub fn draw(
        &self,
        target: &mut impl Surface,
        triangles: usize,
        uniforms: &impl Uniforms,
        parameters: &DrawParameters,
    ) -> Result<()> {
        self.draw_vertices(target, EmptyVertexAttributes { len: 3 * triangles }, uniforms, parameters)
    }

    pub fn draw_vertices<'a>(
        &self,
        target: &mut impl Surface,
        vertices: impl MultiVerticesSource<'a>,
        uniforms: &impl Uniforms,
        parameters: &DrawParameters,
    ) -> Result<()> {
        target
            .draw(vertices, NoIndices(PrimitiveType::TrianglesList), &self.0, uniforms, parameters)
            .doing("draw")
    }
}
