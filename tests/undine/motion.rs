//! Walls, periodic axes, the clock, and repeatability.

use std::time::Duration;

use crate::support::*;

#[test]
fn free_fall_is_exact_at_any_output_time() {
    let mut session = session(
        "fluid.spacing = 0.02\n[[fill]]\nmin = [0.5, 0.7, 0.2]\nmax = [0.7, 0.9, 0.4]\nvelocity = [1, 0, 0]",
        &[],
    );
    let start = centre(&particles_at(&mut session, 0.0));
    for time in [0.0003, 0.01234, 0.1, 0.3] {
        let particles = particles_at(&mut session, time);
        let (moved, step) = (centre(&particles) - start, session.simulation.clock.step());
        assert!((0.0..step).contains(&(session.seconds() - time)));
        assert!(
            (moved.x - time).abs() < 1e-5 && (moved.y + 4.905 * time * time).abs() < 1e-5 + 1.3 * step * step
        );
        assert!((mean(particles.iter().map(|p| p.velocity.y.into())) + 9.81 * time).abs() < 1e-4);
    }
}

#[test]
fn the_result_does_not_depend_on_batches_or_on_what_is_read() {
    let text = "fluid.spacing = 0.04\n[[event]]\nat = 0.1\nset = { fluid.ro0 = 800, domain.gravity = [9, -25, 0] }\n\
                [[event]]\nat = 0.3\nset = { domain.gravity = [0, -1, 0], fluid.h = 0.11 }";
    let mut straight = session(text, &[]);
    straight.run_to(1.5).unwrap();

    let (mut watched, mut random) = (session(text, &[]), fastrand::Rng::with_seed(3));
    while watched.seconds() < 1.5 {
        let time = (watched.seconds() + 0.03 * random.f64()).min(1.5);
        watched.advance_toward(time, Duration::from_micros(random.u64(0..5000))).unwrap();
        watched.simulation.frame(time).unwrap();
        watched.simulation.summary().unwrap();
    }
    assert_eq!(watched.simulation.clock.steps, straight.simulation.clock.steps);
    assert_eq!(watched.simulation.state_hash(), straight.simulation.state_hash());
}

#[test]
fn the_step_adapts_to_fast_particles_and_to_viscosity() {
    let step_after = |set: &[&str], time| {
        let mut session = session(
            "fluid = { spacing = 0.04, k = 4 }\n[[fill]]\nmin = [0, 0.7, 0]\nmax = [0.4, 1, 0.4]",
            set,
        );
        session.run_to(time).unwrap();
        (session.simulation.clock.step(), session.simulation.summary().unwrap().max_speed)
    };
    let ((slow, _), (fast, speed)) = (step_after(&[], 0.01), step_after(&[], 0.36));
    assert!(fast < slow / 2.0 && fast * speed < 0.6 * 0.04);
    // Only past what the stages of a thick liquid can take.
    assert!(step_after(&["fluid.viscosity=1e6"], 0.01).0 < slow / 10.0);
}

#[test]
fn a_drop_bounces_by_speed_loss_and_leaves_the_ceiling() {
    for loss in [0.0, 0.5, 1.0] {
        let text = "fluid.spacing = 0.02\n[[fill]]\nmin = [0.8, 0.9, 0.3]\nmax = [0.82, 0.92, 0.32]\nvelocity = [0, 3, 0]";
        let mut weightless =
            session(text, &[&format!("domain.speed_loss={loss}"), "domain.gravity=[0, 0, 0]"]);
        let rebound = -f64::from(particles_at(&mut weightless, 0.1)[0].velocity.y) / 3.0;
        assert!((rebound - (1.0 - loss)).abs() < 0.1, "{rebound} at a loss of {loss}");
    }
    // Suction holds it until the air has come in from its side.
    let thrown =
        "fluid.spacing = 0.03\n[[fill]]\nmin = [0, 0.8, 0]\nmax = [0.5, 1, 0.6]\nvelocity = [0, 2, 0]";
    for (air, time) in [("domain.air_pressure=0", 0.3), ("domain.air_pressure=101325", 2.0)] {
        let particles = particles_at(&mut session(thrown, &[air]), time);
        let clinging = particles.iter().filter(|p| p.position.y > 0.85).count();
        assert_eq!(clinging, 0, "{air}");
    }
}

/// Gravity along a periodic channel between two walls: u = g y (W − y) / 2ν without slip, and g t with it.
#[test]
fn friction_spans_free_slip_to_no_slip() {
    let text = "[domain]\nmax = [0.1, 0.12, 0.1]\ngravity = [1, 0, 0]\nperiodic = ['x', 'z']\n[fluid]\nspacing = 0.01\nviscosity = 10\nk = 4\n[[fill]]";
    let mean_speed = |friction: &str| {
        let mut session = session(text, &[friction]);
        let particles = particles_at(&mut session, 1.0);
        assert_in_tank(&session, &particles);
        mean(particles.iter().map(|p| p.velocity.x.into()))
    };
    assert_within("free slip, mean speed", mean_speed("domain.friction=0") - 1.0, 0.001);
    assert_within(
        "no slip, mean speed",
        mean_speed("domain.friction=1") / (0.12 * 0.12 / 12.0 / 0.01) - 1.0,
        0.05,
    );
}

#[test]
fn fills_that_overlap_are_the_same_liquid_as_one() {
    let text = "domain.max = [0.5, 0.5, 0.3]\nfluid.spacing = 0.021\n[[fill]]\nmax = [0.5, 0.2, 0.3]\n[[fill]]\nmin = [0.013, 0.007, 0]\n\
                max = [0.4, 0.19, 0.3]\n[[fill]]\nshape = 'sphere'\ncenter = [0.2, 0.1, 0.15]\nradius = 0.09";
    let [overlapping, one] = [text, text.split("[[fill]]\nmin").next().unwrap()].map(|text| {
        let mut session = session(text, &[]);
        session.run_to(0.3).unwrap();
        session.simulation.state_hash().unwrap()
    });
    assert_eq!(overlapping, one);
}

#[test]
fn a_dam_break_is_the_same_flow_at_any_scale() {
    let centre_to_scale = |scale: f64| {
        let size = format!("domain.max=[{}, {scale}, {}]", 1.6 * scale, 0.6 * scale);
        let mut session = session("fluid = { particles = 3000, viscosity = 0 }", &[&size]);
        centre(&particles_at(&mut session, 0.4 * scale.sqrt())) / scale
    };
    let usual = centre_to_scale(1.0);
    assert!(usual.x > 0.4);
    assert!([0.01, 100.0].iter().all(|&scale| centre_to_scale(scale).distance(usual) < 0.002));
}

#[test]
fn memory_follows_the_particles_and_not_the_tank() {
    let bytes = |size: &str| {
        let report = session("dam-break", &["fluid.spacing=0.02", size]).report().unwrap();
        report.device_bytes as f64 / report.particles as f64
    };
    let (small, huge) = (bytes("domain.max=[1.6, 1, 0.6]"), bytes("domain.max=[5000, 1000, 5000]"));
    assert!(small <= 275.0 && huge <= 275.0 && (huge / small - 1.0).abs() < 0.01, "{small} and {huge}");
}
