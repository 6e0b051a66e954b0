//! Brings the manifest of format 1 to that of format 2.

use serde_json::{Map, Value, json};

/// Each array's name now, and then. Format 1 lacks those of the filter, the suction and the impulses, which start as zeros.
const ARRAYS: [(&str, &str); 11] = [
    ("position", "position"),
    ("velocity", "velocity"),
    ("id", "id"),
    ("phase", "traits"),
    ("divergence_share", "divergence_share"),
    ("velocity_before_kick", "velocity_before_kick"),
    ("surface", "surface"),
    ("nearest_solid", "nearest_solid"),
    ("gauges", "gauges"),
    ("foam_place", "foam_place"),
    ("foam_motion", "foam_motion"),
];

pub fn upgrade(mut session: Value) -> Value {
    if !session.is_object() {
        return session;
    }
    let state = &session["state"];
    let (basis, status, liquid) = (&state["basis"], &state["status"], &state["liquid"]);
    let tank = &status["tank"];
    let each = |list: &Value, upgrade: fn(&Value) -> Value| {
        list.as_array().map(|items| Vec::from_iter(items.iter().map(upgrade)))
    };
    session["state"] = json!({
        "basis": {
            "origin": basis["origin"],
            "particle_mass": basis["mass"],
            "particles_at_start": basis["particles"],
            "capacity": basis["capacity"],
        },
        "clock": {
            "steps": state["steps"],
            "ticks": status["ticks"],
            "last_step": status["kick"],
            "limiting_speed": status["fastest"].as_u64().map(|bits| f32::from_bits(bits as u32)),
        },
        "particles": { "alive": status["count"], "born": status["born"], "next_id": status["next_id"] },
        "live": {
            "ro0": liquid["ro0"],
            "support": liquid["support"],
            "k": liquid["k"],
            "stiffness_ratio": status["firmness"],
            "specific_energy": liquid["head"]["held"],
            "pressures": [],
            "first_stretch": 0,
            "last_strain": 0,
            "strain_before_rise": 0,
            "energy_before_rise": liquid["head"]["held"],
            "particles_to_fit": liquid["count"],
            "has_dye": state["has_dye"],
        },
        "tank": {
            "pose": pose(&tank["pose"]),
            "last_pose": pose(&tank["last_pose"]),
            "shift": [tank["shift"], tank["shift_rate"]],
            "tilt": [tank["tilt"], tank["tilt_rate"]],
        },
        "solids": each(&state["bodies"], solid),
        "jets": each(&state["nozzles"], jet),
        "probe_rows": state["rows"],
        "foam_ticks": state["foam_ticks"],
    });
    session["arrays"] =
        Map::from_iter(ARRAYS.map(|(now, then)| (now.into(), format!("arrays/{then}").into()))).into();
    session
}

fn pose(pose: &Value) -> Value {
    let (axis, w) = (&pose["rotation"]["axis"], &pose["rotation"]["w"]);
    json!({
        "position": pose["position"],
        "rotation": [axis[0], axis[1], axis[2], w],
        "velocity": pose["velocity"],
        "spin": pose["spin"],
    })
}

fn solid(body: &Value) -> Value {
    json!({
        "pose": pose(&body["pose"]),
        "film_force": body["film_force"],
        "film_torque": body["film_torque"],
        "film_force_on_tank": body["film_on_tank"],
    })
}

fn jet(nozzle: &Value) -> Value {
    json!({
        "speed": nozzle["speed"],
        "layers": nozzle["layers"],
        "to_empty": nozzle["to_empty"],
        "back_pressure": nozzle["heads"],
        "pressure_sum": nozzle["pressure_sum"],
        "particles_sensed": nozzle["sensed"],
    })
}
