//! The sunlight and the coarse grid, as textures that GL can filter.

use glium::texture::{
    Texture2d,
    UncompressedFloatFormat::{F16F16, F16F16F16F16},
};
use glium::uniforms::Sampler;
use glium::{DrawParameters, Rect, Surface, uniform};

use crate::error::Result;
use crate::render::canvas::{linear, resize, texture};
use crate::render::renderer::Shot;
use crate::render::shader::Shader;
use crate::render::sharing::VertexTexture;
use crate::render::{Gl, Look};

pub struct Maps {
    unpack: Shader,
    unpack_field: Shader,
    sunlight: Texture2d,
    field: Texture2d,
    tints: Texture2d,
}

impl Maps {
    pub fn new(gl: &Gl) -> Result<Self> {
        // Filtering reads a texel beyond the part that is in use, which must be a number.
        let atlas = |format| {
            texture(gl, format, (Look::ATLAS_SIDE, Look::ATLAS_SIDE))
                .inspect(|atlas| atlas.as_surface().clear_color(0.0, 0.0, 0.0, 0.0))
        };
        Ok(Self {
            unpack: Shader::new(gl, "screen.vert", "water/unpack.frag")?,
            unpack_field: Shader::new(gl, "screen.vert", "water/unpack_field.frag")?,
            sunlight: texture(gl, F16F16F16F16, (1, 1))?,
            tints: atlas(F16F16F16F16)?,
            field: atlas(F16F16)?,
        })
    }

    pub fn unpack(&mut self, shot: &Shot, vertices: &VertexTexture) -> Result<()> {
        let (layout, look) = (&shot.stage.layout, &shot.stage.look);
        let side = layout.sunlight_side;
        resize(shot.gl, &mut self.sunlight, F16F16F16F16, (side, 2 * side))?;
        let uniforms = uniform! { vertices: vertices, first: layout.sunlight as i32, width: side as i32 };
        let halves = if shot.stage.scenery.has_opaque() { 2 } else { 1 };
        let scissor = Some(Rect { left: 0, bottom: 0, width: side, height: halves * side });
        self.unpack.draw(
            &mut self.sunlight.as_surface(),
            1,
            &uniforms,
            &DrawParameters { scissor, ..DrawParameters::default() },
        )?;

        let (size, across) = (look.coarse_size(), look.slices_across as u32);
        let used =
            Rect { left: 0, bottom: 0, width: size.x * across, height: size.y * size.z.div_ceil(across) };
        let grids = [(&self.field, layout.coarse_field, false), (&self.tints, layout.tints, true)];
        grids.into_iter().take(if shot.stage.is_tinted { 2 } else { 1 }).try_for_each(
            |(texture, first, is_tints)| {
                self.unpack_field.draw(
                    &mut texture.as_surface(),
                    1,
                    &shot.with(uniform! { vertices: vertices, first: first as i32, is_tints: is_tints }),
                    &DrawParameters { viewport: Some(used), ..DrawParameters::default() },
                )
            },
        )
    }

    pub fn sunlight(&self) -> Sampler<'_, Texture2d> {
        linear(&self.sunlight)
    }

    pub fn tints(&self) -> Sampler<'_, Texture2d> {
        linear(&self.tints)
    }

    pub fn field(&self) -> Sampler<'_, Texture2d> {
        linear(&self.field)
    }
}
