//! A free body's frame, inertia and contact points.

use glam::{DQuat, DVec3, Vec4};

use super::motion;
use crate::geometry::{Bounds, principal_axes};
use crate::scene;
use crate::sim::state::structs::Solid;

/// A contact's key has ten bits for the point.
pub const CONTACT_POINTS: usize = 1024;

/// That share a body's contact points. A GPU's work-item then has one point.
pub const CONTACT_TEAMS: usize = 4;

/// A multiple of any team's size.
pub const SURFACE_PATCHES: usize = 1024;

/// The point of the scene at which a solid's own frame starts.
pub fn pivot(solid: &scene::Solid) -> DVec3 {
    match &solid.body {
        Some(body) => body.hinge.map_or(body.center, |(at, axis)| at + (body.center - at).project_onto(axis)),
        None => motion::center(&solid.motion).unwrap_or(solid.shape.bounds().center()),
    }
}

/// The parts of a [`Solid`] that say how it takes an impulse.
pub fn inertia(solid: &scene::Solid, tank: Bounds) -> Solid {
    let farthest = |bounds: Bounds| bounds.farthest_from(pivot(solid));
    let radius = farthest(solid.shape.bounds()) as f32;
    let Some(body) = &solid.body else {
        let within =
            if solid.motion == scene::Motion::Still { radius.min(farthest(tank) as f32) } else { radius };
        return Solid { radius: within, principal: DQuat::IDENTITY.into(), ..Solid::default() };
    };
    let (principal, moments) = match body.hinge {
        Some((at, axis)) => {
            (DQuat::from_rotation_arc(DVec3::X, axis), DVec3::splat(body.inertia_about(at, axis)))
        }
        None => principal_axes(body.inertia),
    };
    let pivot = pivot(solid);
    Solid {
        mass: body.mass as f32,
        volume: body.volume as f32,
        locked: body.locked[0].bitmask() | body.locked[1].bitmask() << 3,
        force: body.force.as_vec3(),
        torque: body.torque.as_vec3(),
        mass_center: (body.center - pivot).as_vec3(),
        principal: principal.into(),
        inertia: moments.as_vec3(),
        is_hinged: body.hinge.is_some().into(),
        radius,
        ..Solid::default()
    }
}

/// In the body's frame. The outermost come last and so win a tie: a box rests on its corners.
pub fn contact_points(solid: &scene::Solid) -> Vec<DVec3> {
    let pivot = pivot(solid);
    let mut points: Vec<_> = solid
        .body
        .iter()
        .flat_map(|_| solid.shape.surface_points(CONTACT_POINTS))
        .map(|point| point - pivot)
        .collect();
    points.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    points
}

/// Places in the body's frame, with their areas. A solid that is not free has none with any area.
pub fn patches(solid: &scene::Solid) -> Vec<Vec4> {
    let (points, area) =
        solid.body.as_ref().map(|_| solid.shape.surface_patches(SURFACE_PATCHES)).unwrap_or_default();
    let mut patches: Vec<_> =
        points.iter().map(|point| (point - pivot(solid)).extend(area).as_vec4()).collect();
    patches.resize(SURFACE_PATCHES, Vec4::ZERO);
    patches
}
