//! A camera that orbits a point.

use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{BVec3, Mat4, Vec2, Vec3};

use crate::geometry::Bounds;

const FIELD_OF_VIEW: f32 = 32f32.to_radians();
const MAX_PITCH: f32 = 89f32.to_radians();

/// The share of the picture that a framed tank takes.
const FRAMED: Vec2 = Vec2::new(0.9, 0.82);

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    /// The tank's diagonal, which sets how far the camera may zoom.
    scale: f32,
}

impl Camera {
    /// Shows the whole tank from the front, a little from above, in a picture of this `aspect`.
    pub fn framing(tank: Bounds, aspect: f32) -> Self {
        let (min, max) = (tank.min.as_vec3(), tank.max.as_vec3());
        let mut camera = Self {
            target: min.midpoint(max),
            distance: 0.0,
            yaw: 0.42,
            pitch: 0.36,
            scale: min.distance(max),
        };
        let [right, up, back] = camera.axes();
        let corners: [Vec3; 8] = std::array::from_fn(|corner| {
            Vec3::select(BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), max, min)
                - camera.target
        });
        // Along each of the picture's axes: how far back the eye must be, and how far aside, for the
        // two edges of the view to touch the tank.
        let fit = |axis: Vec3, slope: f32| {
            let reach = |sign: f32| {
                corners
                    .iter()
                    .map(|corner| sign * corner.dot(axis) + slope * corner.dot(back))
                    .fold(f32::MIN, f32::max)
            };
            ((reach(1.0) + reach(-1.0)) / (2.0 * slope), axis * (reach(1.0) - reach(-1.0)) / 2.0)
        };
        let slope = (FIELD_OF_VIEW / 2.0).tan();
        let (wide, tall) = (fit(right, FRAMED.x * slope * aspect), fit(up, FRAMED.y * slope));
        camera.distance = wide.0.max(tall.0);
        camera.target += wide.1 + tall.1;
        camera
    }

    /// `drag` is in heights of the picture, with y down.
    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 4.0 * drag.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// The target follows the pointer. `drag` is as for [`Self::orbit`].
    pub fn pan(&mut self, drag: Vec2) {
        let [right, up, _] = self.axes();
        self.target += (up * drag.y - right * drag.x) * 2.0 * self.distance * (FIELD_OF_VIEW / 2.0).tan();
    }

    /// A factor above 1 moves closer.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3 * self.scale, 30.0 * self.scale);
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.distance * self.axes()[2]
    }

    pub fn view(&self) -> Mat4 {
        look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    pub fn projection(&self, aspect: f32) -> Mat4 {
        perspective(FIELD_OF_VIEW, aspect, 0.03 * self.distance, 10.0 * (self.distance + self.scale))
    }

    /// Right, up and back.
    fn axes(&self) -> [Vec3; 3] {
        let right = Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin());
        let back =
            Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos());
        [right, back.cross(right), back]
    }
}
