//! Probes against theory, their file, and the coarse accuracy cases.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::path::Path;

use undine::scene::{Edit, List, Location, ObjectId, Scene, SceneSource};
use undine::sim::BINNED;

use crate::support::*;

/// Each column's mean over the last tenth of the run.
fn readings(text: &str, seconds: f64) -> HashMap<String, f64> {
    let mut session = session(text, &[]);
    session.run_to(seconds).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let columns = session.scene.probes.iter().flat_map(|probe| probe.columns());
    columns
        .zip(1..)
        .map(|(name, column)| (name, mean(rows[rows.len() * 9 / 10..].iter().map(|row| row[column]))))
        .collect()
}

#[test]
fn still_water_reads_its_depth_volume_and_weight() {
    let read = readings(
        "domain.max = [0.4, 0.4, 0.2]\nfluid.spacing = 0.02\nfill = [{ max = [0.4, 0.2, 0.2] }]\nprobe = [
         { name = 'middle', kind = 'height', at = [0.2, 0, 0.1] }, { name = 'corner', kind = 'height', at = [0, 0, 0] },
         { name = 'ball', kind = 'volume', center = [0.2, 0.1, 0.1], radius = 0.08 }, { name = 'air', at = [0.2, 0.3, 0.1] },
         { name = 'walls', kind = 'force', solid = 'domain' }, { name = 'turn', kind = 'torque' }]",
        1.5,
    );
    let weight = 1000.0 * 9.81 * 0.016;
    for (name, exact) in [("middle", 0.2), ("ball", 4.0 / 3.0 * PI * 0.08f64.powi(3)), ("walls.y", -weight)] {
        assert_within(name, read[name] / exact - 1.0, 0.03);
    }
    assert_within("height in a corner, in spacings", (read["corner"] - 0.2) / 0.02, 0.5);
    assert!(
        read["air"] == 0.0 && read["turn.z"].abs() < 0.002 * weight && read["walls.x"].abs() < 0.01 * weight,
        "{read:?}"
    );
}

#[test]
fn a_stream_reads_its_speed_and_flow_also_from_a_solid_that_moves() {
    let read = readings(
        "domain = { max = [0.4, 0.5, 0.2], periodic = ['x'], gravity = [0, 0, 0], friction = 0 }\nfluid.spacing = 0.02
         fill = [{ max = [0.4, 0.2, 0.2], velocity = [0.5, 0, 0] }]
         solid = [{ name = 'cart', center = [0.1, 0.4, 0.1], radius = 0.03, motion = { amplitude = [2, 0, 0], period = 62.83 } }]
         probe = [{ name = 'v', kind = 'velocity', at = [0, 0, 0.1] }, { name = 'fixed', kind = 'flow' },
         { name = 'riding', kind = 'flow', solid = 'cart' }, { name = 'cart', kind = 'position', solid = 'cart' }]",
        0.2,
    );
    for (name, exact) in
        [("v.x", 0.5), ("fixed", 0.5 * 0.04), ("riding", 0.3 * 0.04), ("cart.x", 0.1 + 0.2 * 0.19)]
    {
        assert_within(name, read[name] / exact - 1.0, 0.01);
    }
}

#[test]
fn the_front_leaves_out_liquid_that_is_not_connected() {
    let text = "fluid.spacing = 0.02\nfill = [{ max = [0.3, 0.1, 0.6] }, { min = [1, 0, 0], max = [1.1, 0.1, 0.6] }]\nprobe = [{ kind = 'front' }]";
    assert_within("front", readings(text, 0.0)["probe0"] - 0.3, 0.001);
}

#[test]
fn probes_leave_the_run_alone_and_their_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let run = "run dam-break --seconds 0.1 --set fluid.particles=2000";
    let probes =
        "--set probe.0.name='=A1,\"' --set probe.1.kind=force --set output.particles=false --out out";
    let hashes = [run.to_owned(), format!("{run} {probes}"), "run out/scene.toml --seconds 0.1".into()]
        .map(|arguments| json(undine(folder.path(), &arguments))["state_hash"].clone());
    assert!(hashes.iter().all(|hash| *hash == hashes[0]));

    let mut table = csv::Reader::from_path(folder.path().join("out/probes.csv")).unwrap();
    assert_eq!(table.headers().unwrap(), vec!["t", "'=A1,\"", "probe1.x", "probe1.y", "probe1.z"]);
    let times: Vec<f64> = table.records().map(|row| row.unwrap()[0].parse().unwrap()).collect();
    assert_eq!(times, (0..=20).map(|row| f64::from(row) / 200.0).collect::<Vec<_>>());
}

#[test]
fn a_bad_probe_is_named_with_its_remedy() {
    for (text, expected) in [
        ("probe = [{ name = 'p' }, { name = 'p' }]", "already a column `p`"),
        (
            "solid = [{ name = 'hull', radius = 0.1 }]\nprobe = [{ kind = 'force', solid = 'hul' }]",
            "did you mean `hull`?",
        ),
        ("probe = [{ at = [9, 0, 0] }]", "probe.0 lies outside the tank"),
        ("probe = [{ kind = 'flow', min = [0, 0, 0], max = [0, 0, 1] }]", "not flat"),
    ] {
        assert!(
            Scene::parse("scene.toml", text, &[]).is_err_and(|error| error.to_string().contains(expected)),
            "{text}"
        );
    }
}

#[test]
fn a_histogram_counts_what_the_particles_hold() {
    let mut session = session("dam-break", &["fluid.particles=2000"]);
    session.run_to(0.3).unwrap();
    let particles = session.simulation.frame(session.seconds()).unwrap().particles;
    let h = session.simulation.live.h() as f32;
    for (quantity, name) in BINNED.iter().enumerate() {
        let histogram = session.simulation.histogram(quantity).unwrap();
        let mut counts = vec![0u64; histogram.counts.len()];
        for particle in &particles {
            let near =
                particles.iter().filter(|other| other.position.distance(particle.position) < h).count();
            let value = [particle.velocity.length(), particle.pressure, particle.density, near as f32 - 1.0]
                [quantity];
            counts[(((f64::from(value) - histogram.low) / histogram.width) as usize)
                .min(histogram.counts.len() - 1)] += 1;
        }
        // Rounding may put a value on a bin's edge into either.
        assert!(
            counts.iter().zip(&histogram.counts).map(|(a, b)| a.abs_diff(*b)).sum::<u64>() <= 8,
            "{name}"
        );
    }
}

#[test]
fn the_analytic_cases_pass_when_coarse_and_a_wrong_one_fails() {
    let folder = tempfile::tempdir().unwrap();
    for (case, checks) in [
        ("poiseuille couette --set fluid.spacing=0.002", 4),
        ("hydrostatic --set fluid.spacing=0.02 --out plots", 8),
        ("martin-moyce", 1),
    ] {
        assert_eq!(
            json(undine(folder.path(), &format!("validate {case}")))[0]["checks"].as_array().unwrap().len(),
            checks
        );
    }
    assert!(
        std::fs::read_to_string(folder.path().join("plots/hydrostatic.svg")).unwrap().contains("<polyline")
    );
    let slipping =
        undine(Path::new("."), "validate poiseuille --set fluid.spacing=0.002 --set domain.friction=0")
            .output()
            .unwrap();
    assert!(slipping.status.code() == Some(1) && String::from_utf8_lossy(&slipping.stdout).contains("OVER"));
}

#[test]
fn a_container_reads_its_pressure_inside_and_none_outside() {
    let read = readings(
        "domain.max = [0.4, 0.4, 0.4]\nfluid.spacing = 0.02\nfill = [{ max = [0.4, 0.3, 0.4] }]
         solid = [{ min = [0.1, 0.1, 0.1], max = [0.3, 0.38, 0.3], hollow = true }]
         probe = [{ name = 'corner', at = [0.1001, 0.1001, 0.1001] }, { name = 'outside', at = [0.099, 0.15, 0.2] }, { name = 'all', kind = 'volume' }]",
        1.5,
    );
    assert_within("a container's corner", read["corner"] / (9810.0 * 0.2) - 1.0, 0.1);
    assert_within("outside a container", read["outside"] / (9810.0 * 0.2), 0.1);
    assert_within("the whole volume", read["all"] / 0.008 - 1.0, 1e-4);
}

#[test]
fn probes_follow_their_solid_through_edits() {
    let file = temporary(
        "mine.toml",
        "[[solid]]\nradius = 0.1\n[[solid]]\nradius = 0.2\n[[solid]]\nradius = 0.3\n[[probe]]\nsolid = 'solid.0'\n[[probe]]\nsolid = 'solid.1'\n",
    );
    let mut source = SceneSource::new(Location::File(file.path().into()), &[]).unwrap();
    let (settings, first) = (source.load().unwrap().settings, ObjectId { list: List::Solid, index: 0 });
    for edit in [Edit::Remove(first), Edit::Change(first, vec![("name".into(), Some("'ball'".into()))])] {
        let probes = source.edit(&settings, Some(&edit)).unwrap().probes;
        assert!(probes.len() == 1 && probes[0].solid == Some(0));
    }
}

#[test]
fn errors_fall_with_the_spacing() {
    for (case, spacings) in [("hydrostatic", [0.05, 0.03, 0.02]), ("poiseuille", [0.004, 0.0028571, 0.002])] {
        let worst = spacings.map(|spacing| {
            let arguments = format!("validate {case} --json --set fluid.spacing={spacing}");
            let output = undine(Path::new("."), &arguments).output().unwrap();
            let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let checks = found[0]["checks"].as_array().unwrap();
            checks.iter().map(|check| check["error"].as_f64().unwrap().abs()).fold(0.0, f64::max)
        });
        assert!(worst[0] > worst[1] && worst[1] > worst[2], "{case}: {worst:?}");
    }
}

/// The logarithmic law, u⁺ = ln(y⁺) / 0.41 + 5.2, is not the one that the solver uses.
#[test]
fn fast_water_feels_the_drag_of_a_real_wall_at_any_stiffness() {
    let friction_speed = (0..30).fold(0.1, |guess: f64, _| 2.0 / ((guess * 0.005 / 1e-6).ln() / 0.41 + 5.2));
    for k in [50, 800] {
        let read = readings(
            &format!(
                "domain = {{ max = [0.1, 0.3, 0.1], periodic = ['x', 'z'], friction = 1 }}\nfluid = {{ spacing = 0.01, k = {k} }}
                 fill = [{{ max = [0.1, 0.05, 0.1], velocity = [2, 0, 0] }}]\nprobe = [{{ name = 'floor', kind = 'force' }}]"
            ),
            0.05,
        );
        assert_within("wall stress", read["floor.x"] / 0.01 / (1000.0 * friction_speed.powi(2)) - 1.0, 0.25);
    }
}

/// `scripts/oclgrind` runs this, as only the window asks for histograms.
#[test]
fn each_histogram_counts_every_particle_once() {
    let session = session("dam-break", &["fluid.spacing=0.1"]);
    for quantity in 0..BINNED.len() {
        let counts = session.simulation.histogram(quantity).unwrap().counts;
        assert_eq!(counts.iter().sum::<u64>(), 4 * 6 * 6);
    }
}

#[test]
fn every_probe_of_every_feature_reads_the_same_in_a_gpus_work_groups() {
    let sunk = "domain.max = [0.24, 0.3, 0.24]\nfluid.spacing = 0.02\nfill = [{ max = [0.24, 0.2, 0.24] }]\n\
                solid = [{ name = 'box', min = [0.04, 0, 0.04], max = [0.2, 0.08, 0.2], density = 2000 }]\n\
                probe = [{ name = 'lift', kind = 'force', solid = 'box' }]";
    // The box's sideways force is the particles' noise, which rounding changes: a hundredth of its lift is allowed.
    for (text, seconds, noise) in [(include_str!("../scenes/everything.toml"), 0.03, 0.05), (sunk, 0.1, 0.2)]
    {
        let [own, shaped] = [gpu(), as_gpu()].map(|gpu| {
            let mut session = undine::session::Session::new(&gpu, model(text, &[])).unwrap();
            session.run_to(seconds).unwrap();
            session.simulation.take_rows().unwrap().pop().unwrap()
        });
        for (a, b) in own.iter().zip(&shaped) {
            assert!((a - b).abs() <= 0.05 * a.abs() + noise, "{own:?} and {shaped:?}");
        }
    }
}
