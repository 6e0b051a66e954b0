//! The tank's edges.

use glium::{Blend, Depth, DepthTest, DrawParameters, Surface, uniform};

use super::Gl;
use super::renderer::Shot;
use super::shader::Shader;
use crate::error::Result;

const EDGES: usize = 12;

pub struct Tank(Shader);

impl Tank {
    pub fn new(gl: &Gl) -> Result<Self> {
        Shader::new(gl, "tank.vert", "tank.frag").map(Self)
    }

    pub fn draw(&self, target: &mut impl Surface, shot: &Shot) -> Result<()> {
        let parameters = DrawParameters {
            depth: Depth { test: DepthTest::IfLess, ..Depth::default() },
            blend: Blend::alpha_blending(),
            color_mask: (true, true, true, false),
            ..DrawParameters::default()
        };
        self.0.draw(
            target,
            2 * EDGES,
            &shot.with(uniform! { placement: shot.stage.matrix(shot.stage.poses.tank) }),
            &parameters,
        )
    }
}
