//! The background and the floor.

use glium::{Surface, uniform};

use super::Gl;
use super::renderer::Shot;
use super::shader::Shader;
use crate::error::Result;

pub struct Floor(Shader);

impl Floor {
    pub fn new(gl: &Gl) -> Result<Self> {
        Shader::new(gl, "screen.vert", "floor.frag").map(Self)
    }

    pub fn draw(&self, target: &mut impl Surface, shot: &Shot) -> Result<()> {
        // A power of ten, so that the grid can be read as a ruler.
        let grid_pitch = 10f64.powf((shot.stage.tank.size().max_element() / 3.0).log10().floor());
        self.0.draw(target, 1, &shot.with(uniform! { grid_pitch: grid_pitch as f32 }), &Default::default())
    }
}
