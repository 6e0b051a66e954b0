//! A probe as `kernels/observe/probes/` takes it: a place and a form, in the tank or on a solid.

use glam::DVec3;

use super::forms::Fields;
use super::{motion, pivot};
use crate::error::Result;
use crate::geometry::{Bounds, Openings, Shape};
use crate::scene::{List, Measure, ObjectId, Solid};
use crate::sim::model::Model;
use crate::sim::state::structs::{Form, Probe};

pub(super) const NO_SOLID: u32 = 255;

/// In spacings: how near to a wall a point lies on it, and how far it is then taken from it.
const ON_A_WALL: f64 = 0.04;
const INTO_THE_LIQUID: f64 = 0.5;

pub fn on_device(model: &Model, index: usize, fields: &mut Fields) -> Result<Probe> {
    let (scene, probe) = (&model.scene, &model.scene.probes[index]);
    let carrier = probe.solid.map(|solid| &scene.solids[solid]);
    let turns_about = carrier.map_or(motion::center(&scene.motion).unwrap_or(scene.tank().center()), pivot);
    let (at, form) = match &probe.measure {
        Measure::Pressure(at) | Measure::Velocity(at) | Measure::Height(at) => (*at, Form::default()),
        Measure::Volume(shape) | Measure::Dye(shape) => {
            let shape = &match *shape {
                Shape::Box(bounds) if carrier.is_none() => Shape::Box(through_walls(bounds, model)),
                ref other => other.clone(),
            };
            let (at, id) = (shape.bounds().center(), ObjectId { list: List::Probe, index });
            (at, fields.add(model, id, shape, at, None)?)
        }
        Measure::Flow(gate) => {
            let axis = DVec3::AXES[gate.size().min_position()];
            let wide = if carrier.is_none() { through_walls(*gate, model) } else { *gate };
            (
                DVec3::select(axis.cmpgt(DVec3::ZERO), gate.center(), wide.center()),
                Form { axis: axis.as_vec3(), half_size: (wide.size() / 2.0).as_vec3(), ..Form::default() },
            )
        }
        Measure::Position => (carrier.map_or(turns_about, |solid| solid.center()), Form::default()),
        Measure::Front | Measure::Totals | Measure::Force | Measure::Torque => (turns_about, Form::default()),
    };
    Ok(Probe {
        kind: probe.measure.number() as u32,
        solid: probe.solid.map_or(NO_SOLID, |solid| solid as u32),
        at: (at - carrier.map_or(model.origin, pivot)).as_vec3(),
        inward: inward(model, at).as_vec3(),
        form,
    })
}

/// A container's wall has no thickness, so a point on it is taken to its inner side.
fn inward(model: &Model, at: DVec3) -> DVec3 {
    let ways = Bounds::around([DVec3::ZERO]).grown(1.0).corners().map(DVec3::normalize);
    let ways = || ways.into_iter().chain(DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]));
    let of = |solid: &Solid| -> Option<DVec3> {
        let is_inside =
            |way: &DVec3| solid.shape.contains(at + ON_A_WALL * model.spacing * *way, Openings::Held);
        ways().filter(is_inside).sum::<DVec3>().try_normalize().filter(|_| !ways().all(|way| is_inside(&way)))
    };
    let containers = model.scene.solids.iter().filter(|solid| solid.is_container());
    INTO_THE_LIQUID * model.spacing * containers.filter_map(of).sum::<DVec3>()
}

/// A particle near a face of a box counts in part. None lies beyond a wall to make up for that, so a
/// face on a wall goes past it.
fn through_walls(mut bounds: Bounds, model: &Model) -> Bounds {
    let (tank, beyond) = (model.scene.tank(), model.scene.tank().grown(2.0 * model.spacing));
    for axis in 0..3 {
        let (low, high) = (bounds.min[axis] <= tank.min[axis], bounds.max[axis] >= tank.max[axis]);
        let limits = if model.periodic()[axis] && !(low && high) { tank } else { beyond };
        if low {
            bounds.min[axis] = limits.min[axis];
        }
        if high {
            bounds.max[axis] = limits.max[axis];
        }
    }
    bounds
}
