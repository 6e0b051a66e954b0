//! `solver.method = "dfsph"`

use undine::sim::Summary;

use crate::support::*;

const DFSPH: &str = "solver.method=dfsph";

#[test]
fn a_dam_break_holds_its_compression_gains_no_energy_and_ignores_batches() {
    for (compression, setting) in [(0.01, "solver.compression=0.01"), (0.0001, "solver.compression=0.0001")] {
        let start = || session("dam-break", &[DFSPH, setting, "fluid.spacing=0.04"]);
        let (mut watched, mut unwatched) = (start(), start());
        let whole = |summary: Summary| summary.energy + summary.elastic_energy;
        let energy = whole(watched.simulation.summary().unwrap());
        let (mut squeezed, mut gained) = (Vec::new(), 0.0f64);
        for frame in 1..=100 {
            let time = 0.01 * f64::from(frame);
            watched.run_to(time).unwrap();
            let summary = watched.simulation.summary().unwrap();
            if frame == 30 {
                unwatched.run_to(time).unwrap();
                assert_eq!(
                    watched.simulation.state_hash().unwrap(),
                    unwatched.simulation.state_hash().unwrap()
                );
            }
            squeezed.push(summary.mean_compression / compression);
            gained = gained.max(whole(summary) / energy - 1.0);
        }
        // With so few particles, one drop of spray in a corner passes the stiffer limit by itself, for a step.
        squeezed.sort_by(f64::total_cmp);
        assert_within("compression in 97 frames of 100, over that allowed", squeezed[96], 1.0);
        assert_within("gain of energy", gained, 0.01);
    }
}

#[test]
fn still_water_has_its_pressure() {
    assert_valid(&format!(
        "hydrostatic --set {DFSPH} --set solver.compression=0.001 --set fluid.spacing=0.02"
    ));
}

#[test]
fn a_light_box_that_is_dropped_in_floats_at_its_waterline() {
    let text = "domain.max = [0.5, 0.6, 0.4]\nfluid.spacing = 0.025\nfill = [{ max = [0.5, 0.25, 0.4] }]
                solid = [{ min = [0.125, 0.3, 0.1], max = [0.375, 0.4, 0.3], density = 200 }]";
    let mut session = session(text, &[DFSPH, "solver.compression=0.001"]);
    let height = mean((20..40).map(|tenth| {
        session.run_to(0.1 * f64::from(tenth)).unwrap();
        session.report().unwrap().solids[0].position[1]
    }));
    let (draught, level) = (0.02, 0.25 + 0.02 * 0.05 / 0.2);
    assert_within("its height, in spacings", (height - (level - draught + 0.05)) / 0.025, 0.5);
}

#[test]
fn a_jet_under_water_delivers_its_flow() {
    let text = "domain.max = [0.3, 0.5, 0.2]\nfluid.spacing = 0.0125\nfill = [{ max = [0.3, 0.15, 0.2] }]
                emitter = [{ at = [0.08, 0.06, 0.1], direction = [1, 0, 0], radius = 0.025, speed = 1 }]";
    let mut session = session(text, &[DFSPH, "solver.compression=0.001"]);
    let before = session.simulation.count();
    session.run_to(1.5).unwrap();
    let volume = (session.simulation.count() - before) as f64 * 0.0125f64.powi(3);
    assert_within("its volume", volume / (1.5 * std::f64::consts::PI * 0.025 * 0.025) - 1.0, 0.03);
}
