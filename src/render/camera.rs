//! A camera that orbits a point.

use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{DMat4, DVec2, DVec3, Mat4, Vec2, Vec3};

use crate::geometry::{Bounds, Line};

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
        // A thin slab is a flat picture, best seen square on.
        let is_slab = 5.0 * tank.size().z < tank.size().x.min(tank.size().y);
        let mut camera = Self {
            target: min.midpoint(max),
            distance: 0.0,
            yaw: if is_slab { 0.0 } else { 0.42 },
            pitch: if is_slab { 0.0 } else { 0.36 },
            scale: min.distance(max),
        };
        let [right, up, back] = camera.axes();
        let corners = tank.corners().map(|corner| corner.as_vec3() - camera.target);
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

    pub fn shift(&mut self, by: Vec3) {
        self.target += by;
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

    /// For a picture of this `aspect`, and a camera that counts from `origin` of the scene.
    pub fn lens(&self, aspect: f32, origin: DVec3) -> Lens {
        Lens {
            view: self.view().as_dmat4() * DMat4::from_translation(-origin),
            projection: self.projection(aspect).as_dmat4(),
            distance: self.distance.into(),
        }
    }

    /// Right, up and back.
    fn axes(&self) -> [Vec3; 3] {
        let right = Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin());
        let back =
            Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos());
        [right, back.cross(right), back]
    }
}

/// Between the scene's coordinates and the picture, in which points go from 0 to 1 with y down.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub view: DMat4,
    pub projection: DMat4,
    /// From the eye to what it looks at.
    pub distance: f64,
}

impl Lens {
    /// From the eye through a point of the picture. Its t is the depth.
    pub fn sight(&self, point: DVec2) -> Line {
        let slope = (2.0 * point - 1.0) / DVec2::new(self.projection.x_axis.x, -self.projection.y_axis.y);
        let from_view = self.view.inverse();
        Line {
            origin: from_view.w_axis.truncate(),
            direction: from_view.transform_vector3(slope.extend(-1.0)),
        }
    }

    /// `None` behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let clip = self.projection * self.view * point.extend(1.0);
        (clip.w > 0.0).then(|| 0.5 + 0.5 * DVec2::new(clip.x, -clip.y) / clip.w)
    }

    /// Of the picture at `distance`, m.
    pub fn height(&self) -> f64 {
        2.0 * self.distance / self.projection.y_axis.y
    }

    pub fn right(&self) -> DVec3 {
        self.view.row(0).truncate()
    }
}
