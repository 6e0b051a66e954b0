//! The passes of a frame, in order. The window and `undine render` both draw with this.

use glam::Vec3;
use glium::uniforms::{MagnifySamplerFilter, UniformValue, Uniforms};
use glium::{BlitTarget, Rect, Surface};

use super::floor::Floor;
use super::props::Props;
use super::spheres::Spheres;
use super::tank::Tank;
use super::{Camera, Canvas, Gl, SharedVertices, Stage};
use crate::error::Result;

/// Pictures larger than this are fine enough without four samples a pixel.
const MAX_SUPERSAMPLED_PIXELS: u32 = 2560 * 1600;

/// The uniforms that every pass may use, on top of its own.
pub(super) struct Shot<'a> {
    pub stage: &'a Stage,
    camera: &'a Camera,
    size: [f32; 2],
    line_pixels: f32,
}

impl Shot<'_> {
    pub fn with<U: Uniforms>(&self, own: U) -> impl Uniforms {
        ShotUniforms(self, own)
    }
}

struct ShotUniforms<'a, U>(&'a Shot<'a>, U);

impl<U: Uniforms> Uniforms for ShotUniforms<'_, U> {
    fn visit_values<'a, F: FnMut(&str, UniformValue<'a>)>(&'a self, mut visit: F) {
        let Shot { stage, camera, size, line_pixels } = *self.0;
        let point = |point: Vec3| UniformValue::Vec3(point.into());
        visit("view", UniformValue::Mat4(camera.view().to_cols_array_2d()));
        visit("projection", UniformValue::Mat4(camera.projection(size[0] / size[1]).to_cols_array_2d()));
        visit("eye", point(camera.eye()));
        visit("tank_min", point(stage.tank.min.as_vec3()));
        visit("tank_max", point(stage.tank.max.as_vec3()));
        visit("viewport", UniformValue::Vec2(size));
        visit("line_pixels", UniformValue::Float(line_pixels));
        self.1.visit_values(visit);
    }
}

pub struct Renderer {
    floor: Floor,
    spheres: Spheres,
    props: Props,
    tank: Tank,
    canvas: Option<Canvas>,
    /// Whether to smooth edges by drawing at twice the size.
    supersample: bool,
    /// One particle in this many is drawn, and larger.
    pub thinning: usize,
}

impl Renderer {
    pub fn new(gl: &Gl, supersample: bool) -> Result<Self> {
        Ok(Self {
            floor: Floor::new(gl)?,
            spheres: Spheres::new(gl)?,
            props: Props::new(gl)?,
            tank: Tank::new(gl)?,
            canvas: None,
            supersample,
            thinning: 1,
        })
    }

    /// Draws into `area` of `target`, and waits until that is done.
    pub fn draw(
        &mut self,
        gl: &Gl,
        target: &impl Surface,
        area: Rect,
        camera: &Camera,
        stage: &Stage,
        vertices: &SharedVertices,
    ) -> Result<()> {
        let Rect { left, bottom, width, height } = area;
        let has_room = width.saturating_mul(height) <= MAX_SUPERSAMPLED_PIXELS
            && 2 * width.max(height) <= Canvas::longest_side(gl);
        let samples = if self.supersample && has_room { 2 } else { 1 };
        let size = (samples * width, samples * height);
        let canvas = match self.canvas.take().filter(|canvas| canvas.size() == size) {
            Some(canvas) => canvas,
            None => Canvas::new(gl, size)?,
        };
        let canvas = self.canvas.insert(canvas);
        let line_pixels = samples as f32 * (height as f32 / 720.0).max(1.0);
        let shot = Shot { stage, camera, size: [size.0 as f32, size.1 as f32], line_pixels };

        let mut surface = canvas.surface(gl)?;
        surface.clear_depth(1.0);
        self.props.load(gl, &stage.scenery)?;
        self.floor.draw(&mut surface, &shot)?;
        self.props.draw(&mut surface, &shot, true)?;
        vertices.read(gl, |vertices, count| {
            self.spheres.draw(&mut surface, &shot, vertices, count, self.thinning)
        })?;
        self.props.draw(&mut surface, &shot, false)?;
        self.tank.draw(&mut surface, &shot)?;

        let filter = if samples == 1 { MagnifySamplerFilter::Nearest } else { MagnifySamplerFilter::Linear };
        surface.blit_whole_color_to(
            target,
            &BlitTarget { left, bottom, width: width as i32, height: height as i32 },
            filter,
        );
        gl.finish();
        Ok(())
    }
}
