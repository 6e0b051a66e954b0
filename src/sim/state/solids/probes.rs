//! A probe as `kernels/observe/probes/` takes it: a place and a form, in the tank or on a solid.

use glam::DVec3;

use super::forms::Fields;
use super::{motion, pivot};
use crate::error::Result;
use crate::geometry::{Bounds, Shape};
use crate::scene::{List, Measure, ObjectId};
use crate::sim::model::Model;
use crate::sim::state::structs::{Form, Probe};

pub(super) const NO_SOLID: u32 = 255;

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
        Measure::Front | Measure::Force | Measure::Torque => (turns_about, Form::default()),
    };
    Ok(Probe {
        kind: probe.measure.number() as u32,
        solid: probe.solid.map_or(NO_SOLID, |solid| solid as u32),
        at: (at - carrier.map_or(model.origin, pivot)).as_vec3(),
        form,
    })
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
