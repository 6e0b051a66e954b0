//! The default settings against theory.

use undine::sim::Sample;

use crate::support::*;

const G: f64 = 9.81;

/// Water 20 spacings deep, after the time that 3 s is at a depth of 0.3 m.
fn still_water(scale: f64) {
    let (depth, spacing) = (0.3 * scale, 0.015 * scale);
    let size = [0.3, 0.5, 0.21].map(|side| side * scale);
    let text = format!(
        "domain.max = {size:?}\nfluid.spacing = {spacing}\n[[fill]]\nmax = [{}, {depth}, {}]",
        size[0], size[2]
    );
    let mut session = session(&text, &[]);
    let particles = particles_at(&mut session, 3.0 * scale.sqrt());
    let (y, p) = (|s: &Sample| f64::from(s.position.y), |s: &Sample| f64::from(s.pressure));
    let named = |what: &str| format!("still water ×{scale}, {what}");

    assert_within(
        &named("rms speed to scale"),
        session.simulation.summary().unwrap().rms_speed / scale.sqrt(),
        0.02,
    );
    assert_within(&named("level"), 2.0 * centre(&particles).y / depth - 1.0, 0.02);

    let (mean_y, mean_p) = (centre(&particles).y, mean(particles.iter().map(p)));
    let slope = mean(particles.iter().map(|s| (y(s) - mean_y) * (p(s) - mean_p)))
        / mean(particles.iter().map(|s| (y(s) - mean_y).powi(2)));
    assert_within(&named("pressure gradient"), -slope / (1000.0 * G) - 1.0, 0.05);

    let at_wall = |s: &Sample, axis: usize| {
        f64::from(s.position[axis]).min(size[axis] - f64::from(s.position[axis])) < spacing
    };
    type Test<'a> = &'a dyn Fn(&Sample) -> bool;
    let layers: [(&str, Test); 4] = [
        ("floor", &|s| at_wall(s, 1)),
        ("side", &|s| at_wall(s, 0) || at_wall(s, 2)),
        ("bottom edge", &|s| at_wall(s, 1) && (at_wall(s, 0) || at_wall(s, 2))),
        ("upright edge", &|s| at_wall(s, 0) && at_wall(s, 2)),
    ];
    for (name, is_in) in layers {
        let layer = || particles.iter().filter(|s| is_in(s));
        assert_within(
            &named(name),
            mean(layer().map(p)) / mean(layer().map(|s| 1000.0 * G * (depth - y(s)))) - 1.0,
            0.06,
        );
    }
    assert_within(
        &named("gap at the floor, in spacings"),
        mean(particles.iter().filter(|s| at_wall(s, 1)).map(y)) / spacing - 0.5,
        0.1,
    );
}

#[test]
fn still_water_stays_still() {
    still_water(1.0);
}

#[test]
fn still_water_in_a_tank_100_times_larger() {
    still_water(100.0);
}

#[test]
fn still_water_in_a_tank_10_times_smaller() {
    still_water(0.1);
}

#[test]
fn dam_break_keeps_its_particles_and_gains_no_energy() {
    let mut session = session("dam-break", &["fluid.spacing=0.02"]);
    let start = session.simulation.summary().unwrap().energy;
    let (mut most_energy, mut most_compression) = (0.0f64, 0.0f64);
    for n in 1..=400 {
        let particles = particles_at(&mut session, f64::from(n) * 0.005);
        assert_in_tank(&session, &particles);
        let summary = session.simulation.summary().unwrap();
        most_energy = most_energy.max(summary.energy);
        most_compression = most_compression.max(summary.mean_compression);
    }
    assert_within("dam break, greatest gain of energy", (most_energy / start - 1.0).max(0.0), 0.01);
    assert_within("dam break, greatest mean compression", most_compression, 0.01);
}
