//! Long runs in the form that GPUs get: one neighbour at a time, read from rounded copies.

use glam::DVec3;
use undine::session::Session;
use undine::sim::Sample;

use crate::support::*;

fn packed(text: &str, set: &[&str]) -> Session {
    Session::new(&as_gpu(), model(text, set)).unwrap()
}

#[test]
fn a_dam_break_gains_no_energy_and_comes_to_rest_at_its_level() {
    let mut session = packed("dam-break", &["fluid.spacing=0.04", "fluid.viscosity=5", "domain.friction=1"]);
    let (start, model) = (session.simulation.summary().unwrap().energy, &session.simulation.model);
    let tank = model.scene.tank().size();
    let depth = model.particles as f64 * model.lattice.spacing.powi(3) / (tank.x * tank.z);
    for n in 1..=200 {
        let particles = particles_at(&mut session, f64::from(n) * 0.05);
        assert_in_tank(&session, &particles);
        let summary = session.simulation.summary().unwrap();
        assert!(summary.energy < 1.01 * start && summary.mean_compression < 0.01, "{n}: {summary:?}");
    }
    assert!(session.simulation.clock.steps > 3000);
    assert_within("packed, level", 2.0 * centre(&particles_at(&mut session, 10.0)).y / depth - 1.0, 0.04);
    assert_within("packed, rms speed", session.simulation.summary().unwrap().rms_speed, 0.02);
}

#[test]
fn blobs_that_collide_lap_after_lap_keep_their_momentum() {
    let text = r#"
        domain = { max = [0.5, 0.31, 0.23], gravity = [0, 0, 0], periodic = ["x", "y", "z"] }
        fluid.spacing = 0.02
        fill = [{ min = [0, 0, 0], max = [0.2, 0.2, 0.2], velocity = [3, 1, -1] },
                { min = [0.25, 0.05, 0], max = [0.45, 0.25, 0.1], velocity = [-2, 0.5, 1] }]"#;
    let mut session = packed(text, &[]);
    let drift = |particles: Vec<Sample>| {
        particles.iter().map(|p| p.velocity.as_dvec3()).sum::<DVec3>() / particles.len() as f64
    };
    let start = drift(particles_at(&mut session, 0.0));
    let end = drift(particles_at(&mut session, 8.0));
    assert!(session.simulation.clock.steps > 2000);
    assert_within("packed, momentum", end.distance(start) / start.length(), 1e-4);
}
