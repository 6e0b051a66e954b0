//! The pass that draws the scenery.

use std::sync::Arc;

use glium::{Blend, Depth, DepthTest, DrawParameters, Surface, VertexBuffer, uniform};

use super::Gl;
use super::renderer::Shot;
use super::scenery::{Corner, Scenery};
use super::shader::Shader;
use crate::error::{Doing, Result};

pub struct Props {
    shader: Shader,
    /// The scenery that the buffers hold, a buffer a prop.
    loaded: Option<Arc<Scenery>>,
    buffers: Vec<VertexBuffer<Corner>>,
}

impl Props {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self { shader: Shader::new(gl, "props.vert", "props.frag")?, loaded: None, buffers: Vec::new() })
    }

    pub fn load(&mut self, gl: &Gl, scenery: &Arc<Scenery>) -> Result<()> {
        if self.loaded.replace(scenery.clone()).is_none_or(|loaded| !Arc::ptr_eq(&loaded, scenery)) {
            self.buffers = scenery
                .props
                .iter()
                .map(|prop| VertexBuffer::new(gl, &prop.corners).doing("load the solids"))
                .collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// Draws the opaque props, or the others, which must come after all that they let through.
    pub fn draw(&self, target: &mut impl Surface, shot: &Shot, opaque: bool) -> Result<()> {
        let parameters = DrawParameters {
            depth: Depth { test: DepthTest::IfLess, write: opaque, ..Depth::default() },
            blend: if opaque { Blend::default() } else { Blend::alpha_blending() },
            color_mask: (true, true, true, false),
            ..DrawParameters::default()
        };
        let props = shot.stage.scenery.props.iter().zip(&self.buffers).enumerate();
        props.filter(|(_, (prop, _))| (prop.color[3] == 1.0) == opaque).try_for_each(
            |(index, (prop, buffer))| {
                let placement = shot.stage.matrix(Scenery::placement(Some(index), &shot.stage.poses));
                self.shader.draw_vertices(
                    target,
                    buffer,
                    &shot.with(uniform! { placement: placement, paint: prop.color }),
                    &parameters,
                )
            },
        )
    }
}
