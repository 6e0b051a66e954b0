//! A probe as `kernels/probes/` takes it: a place and a form, in the tank or on a solid.

use glam::DVec3;

use super::forms::Fields;
use super::{motion, pivot};
use crate::error::Result;
use crate::scene::{List, Measure, ObjectId};
use crate::sim::model::Model;
use crate::sim::structs::{Form, Probe};

const NO_SOLID: u32 = 255;

pub fn on_device(model: &Model, index: usize, fields: &mut Fields) -> Result<Probe> {
    let (scene, probe) = (&model.scene, &model.scene.probes[index]);
    let carrier = probe.solid.map(|solid| &scene.solids[solid]);
    let turns_about = carrier.map_or(motion::center(&scene.motion).unwrap_or(scene.tank().center()), pivot);
    let (at, form) = match &probe.measure {
        Measure::Pressure(at) | Measure::Velocity(at) | Measure::Height(at) => (*at, Form::default()),
        Measure::Volume(shape) => {
            let (at, id) = (shape.bounds().center(), ObjectId { list: List::Probe, index });
            (at, fields.add(model, id, shape, at, None)?)
        }
        Measure::Flow(gate) => {
            let axis = DVec3::AXES[gate.size().min_position()].as_vec3();
            (gate.center(), Form { axis, half_size: (gate.size() / 2.0).as_vec3(), ..Form::default() })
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
