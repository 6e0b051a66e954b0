//! Free bodies: floating, sinking, contacts and hinges.

use std::f64::consts::PI;

use glam::DVec3;
use undine::geometry::{Line, Openings};
use undine::session::Session;
use undine::sim::{Gesture, SolidPose};

use crate::support::*;

const POOL: &str =
    "domain.max = [0.44, 0.6, 0.44]\nfluid.spacing = 0.02\n[[fill]]\nmax = [0.44, 0.26, 0.44]\n";

/// A drop in a corner stands in for the liquid that a scene must have.
const DRY: &str = "fluid = { spacing = 0.02, k = 400 }\n[[fill]]\nmax = [0.02, 0.02, 0.02]\n";

fn pose_at(session: &mut Session, solid: usize, time: f64) -> SolidPose {
    session.run_to(time).unwrap_or_else(|error| panic!("{error}"));
    session.simulation.poses(time).unwrap().solids[solid]
}

/// The volume of solid 0 below the level of the liquid along the tank's walls.
fn displaced(session: &mut Session, time: f64) -> f64 {
    let particles = particles_at(session, time);
    let pose = pose_at(session, 0, time);
    let is_clear = |at: &DVec3| (*at - pose.center).with_y(0.0).length() > 0.19;
    let level = 2.0 * mean(particles.iter().map(|s| s.position.as_dvec3()).filter(is_clear).map(|at| at.y));
    let lines = (0..150 * 150).map(|n| {
        Line::along(
            1,
            pose.center + 0.0026 * DVec3::new(f64::from(n % 150) - 74.7, 0.0, f64::from(n / 150) - 74.3),
        )
    });
    let spans = lines.flat_map(|line| {
        session.scene.solids[0].shape.spans(line.transformed(pose.placement.inverse()), Openings::Open)
    });
    spans.map(|span| (span.end.min(level) - span.start).max(0.0)).sum::<f64>() * 0.0026 * 0.0026
}

fn floats(name: &str, volume: f64, shape: impl Fn(f64) -> String) {
    for density in [250.0, 500.0, 750.0] {
        // It starts a spacing too high.
        let mut session = session(
            &format!("{POOL}[[solid]]\n{}\ndensity = {density}", shape(0.38 - 0.2 * density / 1000.0)),
            &[],
        );
        let found = mean((0..30).map(|n| displaced(&mut session, 2.0 + 0.05 * f64::from(n))));
        assert_within(
            &format!("floating {name} of density {density}, weight displaced"),
            1000.0 * found / (density * volume) - 1.0,
            0.05,
        );
    }
}

#[test]
fn a_floating_sphere_displaces_its_weight() {
    floats("sphere", 4.0 / 3.0 * PI * 0.001, |y| format!("center = [0.22, {y}, 0.22]\nradius = 0.1"));
}

#[test]
fn a_floating_box_displaces_its_weight() {
    floats("box", 0.008, |y| format!("min = [0.12, {}, 0.12]\nmax = [0.32, {}, 0.32]", y - 0.1, y + 0.1));
}

#[test]
fn bodies_from_foam_to_steel_find_their_height() {
    for (density, start, heights) in
        [(50.0, 0.1, 0.28..0.36), (50.0, 0.45, 0.28..0.36), (8000.0, 0.45, 0.06..0.075)]
    {
        let text = format!(
            "{POOL}[[solid]]\nmin = [0.14, {}, 0.15]\nmax = [0.3, {}, 0.29]\ndensity = {density}",
            start - 0.06,
            start + 0.06
        );
        let mut session = session(&text, &["fluid.spacing=0.025"]);
        let fastest = (0..300)
            .map(|n| pose_at(&mut session, 0, 0.01 * f64::from(n)).velocity.length())
            .fold(0.0, f64::max);
        // A float rides the waves that it has made.
        let late =
            Vec::from_iter((0..=100).map(|n| pose_at(&mut session, 0, 3.0 + 0.01 * f64::from(n)).center));
        let height = mean(late.iter().map(|at| at.y));
        let speed = mean(late.windows(2).map(|pair| pair[0].distance(pair[1]) / 0.01));
        assert!(
            fastest < 3.0 && speed < if density < 1000.0 { 0.2 } else { 0.02 } && heights.contains(&height),
            "{density}: {fastest} m/s, then {speed} m/s at {height} m"
        );
    }
}

#[test]
fn a_tall_log_tips_over() {
    let log = "[[solid]]\nfrom = [0.21, 0.14, 0.22]\nto = [0.23, 0.42, 0.22]\nradius = 0.05\ndensity = 500";
    let mut session = session(&format!("{POOL}{log}"), &["fluid.spacing=0.025"]);
    assert!(pose_at(&mut session, 0, 3.0).placement.transform_vector3(DVec3::Y).y.abs() < 0.25);
}

#[test]
fn a_body_and_the_liquid_keep_their_momentum_between_them() {
    let text = "domain = { max = [2, 1, 1], gravity = [0, 0, 0] }\nfluid.spacing = 0.02\n[[fill]]\nmin = [0.3, 0.4, 0.4]\nmax = [0.5, 0.6, 0.6]\nvelocity = [1, 0, 0]\n\
                [[solid]]\nmin = [0.55, 0.44, 0.35]\nmax = [0.7, 0.7, 0.65]\ndensity = 900";
    let mut session = session(text, &[]);
    let liquid = 0.008 * particles_at(&mut session, 0.3).iter().map(|s| s.velocity.as_dvec3()).sum::<DVec3>();
    let body = 900.0 * 0.15 * 0.26 * 0.3 * pose_at(&mut session, 0, 0.3).velocity;
    assert!(body.x > 2.0);
    assert_within("momentum of a splash and a body", (liquid + body - 8.0 * DVec3::X).length() / 8.0, 0.01);
}

#[test]
fn bodies_land_on_the_tank_on_a_sheet_and_on_each_other() {
    let sheet = temporary(
        "shelf.obj",
        &obj(&[[1.1, 0.2, -1.0], [1.7, 0.2, -1.0], [1.7, 0.2, 1.0], [1.1, 0.2, 1.0]], &[vec![0, 1, 2, 3]]),
    );
    let text = format!(
        "{DRY}[[solid]]\nmin = [0.4, 0.1, 0.15]\nmax = [0.7, 0.3, 0.45]\ndensity = 1000\n[[solid]]\nmin = [0.47, 0.5, 0.22]\nmax = [0.62, 0.6, 0.37]\ndensity = 3000\n\
         [[solid]]\ncenter = [1.3, 0.9, 0.3]\nradius = 0.05\ndensity = 50\n[[solid]]\nfile = {:?}",
        sheet.path()
    );
    let mut session = session(&text, &[]);
    for (solid, expected) in
        [[0.55, 0.1, 0.3], [0.545, 0.25, 0.295], [1.3, 0.25, 0.3]].into_iter().enumerate()
    {
        let pose = pose_at(&mut session, solid, 1.5);
        assert!(
            (pose.center.y - expected[1]).abs() < 0.004
                && pose.center.distance(expected.into()) < 0.02
                && pose.velocity.length() < 0.02,
            "{pose:?}"
        );
    }
}

#[test]
fn a_hinged_bar_swings_with_a_pendulums_period() {
    let bar = "[[solid]]\nfrom = [0.8, 0.9, 0.3]\nto = [0.85, 0.4, 0.3]\nradius = 0.02\ndensity = 700\nhinge = { at = [0.8, 0.9, 0], axis = [0, 0, 1] }";
    let mut session = session(&format!("{DRY}{bar}"), &[]);
    let length = 0.05f64.hypot(0.5);
    let period = 2.0 * PI * ((length * length / 3.0 + 0.0001) / (9.81 * length / 2.0)).sqrt();
    for (periods, side) in [(0.25, 0.0), (0.5, -1.0), (2.0, 1.0), (2.25, 0.0)] {
        let center = pose_at(&mut session, 0, periods * period).center;
        assert!(
            (center.x - 0.8 - 0.025 * side).abs() < 0.001 && (center.z - 0.3).abs() < 1e-4,
            "{center} after {periods} periods"
        );
    }
}

#[test]
fn the_mouse_carries_and_throws_a_body_lifts_the_liquid_and_tilts_the_tank() {
    let mut session = session(
        &format!("{POOL}[[solid]]\ncenter = [0.1, 0.26, 0.22]\nradius = 0.06\ndensity = 500"),
        &["fluid.spacing=0.03"],
    );
    let (at, to) = (DVec3::new(0.1, 0.3, 0.22), DVec3::new(0.3, 0.5, 0.22));
    session.simulation.touch(Gesture::Hold { solid: 0, at, to });
    assert!(pose_at(&mut session, 0, 1.0).placement.transform_point3(at).distance(to) < 0.03);
    session.simulation.touch(Gesture::Hold { solid: 0, at, to: to - DVec3::X });
    session.run_to(1.04).unwrap();
    session.simulation.touch(Gesture::None);
    assert!(pose_at(&mut session, 0, 1.06).velocity.x < -0.5);

    let near = |session: &mut Session, time, y: f32| {
        particles_at(session, time)
            .iter()
            .filter(|s| s.position.truncate().distance([0.3, y].into()) < 0.05)
            .count()
    };
    let stir =
        |y, pulls| Gesture::Stir { sight: Line::along(2, DVec3::new(0.3, y, 0.0)), radius: 0.12, pulls };
    session.simulation.touch(stir(0.33, true));
    assert!(near(&mut session, 2.5, 0.35) > 40);
    session.simulation.touch(stir(0.2, false));
    assert!(near(&mut session, 3.5, 0.2) < 10);

    session.simulation.touch(Gesture::Carry { shift: DVec3::ZERO, tilt: 0.3 * DVec3::Z });
    // It sloshes on, so this is the mean of five periods.
    let period = 2.0 * PI / (9.81 * PI / 0.44 * (PI * 0.26 / 0.44).tanh()).sqrt();
    let times = (0..100).map(|n| 5.0 + 0.05 * period * f64::from(n));
    let centres = Vec::from_iter(times.map(|time| centre(&particles_at(&mut session, time))));
    let tank = session.simulation.poses(session.seconds()).unwrap().tank;
    assert!(tank.transform_vector3(DVec3::X).distance(DVec3::new(0.3f64.cos(), 0.3f64.sin(), 0.0)) < 1e-3);
    // A level surface in a tilted box moves the centre by L² tan θ / 12 H.
    assert!(
        (mean(centres.iter().map(|&centre| tank.inverse().transform_point3(centre).x)) - 0.22 + 0.0192).abs()
            < 0.005
    );
}

#[test]
fn a_box_that_starts_flat_on_the_floor_rises_only_if_it_is_light() {
    let block = "[[solid]]\nmin = [-0.1, -0.1, -0.1]\nmax = [0.4, 0.04, 0.4]";
    for (density, floor, under, rises) in
        [(800, 0.0, "", true), (800, 0.04, block, true), (1300, 0.0, "", false)]
    {
        let text = format!(
            "domain.max = [0.32, 0.5, 0.32]\nfluid.spacing = 0.02\n[[fill]]\nmax = [0.32, 0.34, 0.32]\n\
             [[solid]]\nmin = [0, {floor}, 0.08]\nmax = [0.16, {}, 0.24]\ndensity = {density}\n{under}",
            floor + 0.16
        );
        let risen = pose_at(&mut session(&text, &[]), 0, 1.5).center.y - floor - 0.08;
        assert!(if rises { risen > 0.1 } else { risen < 0.02 }, "{text}\n{risen}");
    }
}

#[test]
fn a_light_plate_thinner_than_a_particle_leaves_the_floor() {
    let plate = "[[solid]]\nmin = [0.08, 0, 0.08]\nmax = [0.24, 0.01, 0.24]\ndensity = 500";
    let text = format!(
        "domain.max = [0.32, 0.4, 0.32]\nfluid.spacing = 0.02\n[[fill]]\nmax = [0.32, 0.24, 0.32]\n{plate}"
    );
    assert!(pose_at(&mut session(&text, &[]), 0, 1.0).center.y > 0.05);
}

#[test]
fn a_box_on_the_floor_of_deep_liquid_has_its_buoyancy_and_rises_only_if_it_is_lighter() {
    for (liquid, ro0, density) in
        [("fluid", 1000.0, 1300.0), ("other", 500.0, 650.0), ("other", 2000.0, 1500.0)]
    {
        let other = if liquid == "other" { format!("liquid.other.ro0 = {ro0}") } else { String::new() };
        let text = format!(
            "domain.max = [0.24, 0.6, 0.24]\nfluid.spacing = 0.02\n{other}\n\
             fill = [{{ max = [0.24, 0.5, 0.24], liquid = '{liquid}' }}]\n\
             solid = [{{ name = 'box', min = [0.04, 0, 0.04], max = [0.2, 0.08, 0.2], density = {density} }}]\n\
             probe = [{{ name = 'lift', kind = 'force', solid = 'box' }}]"
        );
        let mut session = session(&text, &[]);
        let risen = pose_at(&mut session, 0, 1.0).center.y - 0.04;
        if density < ro0 {
            assert!(risen > 0.03, "{risen}");
            continue;
        }
        assert!(risen < 0.003, "{risen}");
        let rows = session.simulation.take_rows().unwrap();
        let lift = mean(rows[100..].iter().map(|row| row[2]));
        assert_within(
            &format!("buoyancy on the floor, at ro0 = {ro0}"),
            lift / (ro0 * 9.81 * 0.16 * 0.16 * 0.08) - 1.0,
            0.15,
        );
    }
}

#[test]
fn a_box_too_heavy_for_shallow_water_stays_aground_and_the_forces_sum_to_the_liquids_weight() {
    let text = "domain.max = [0.3, 0.2, 0.2]\nfluid.spacing = 0.01\nfill = [{ max = [0.3, 0.06, 0.2] }]\n\
                solid = [{ name = 'box', min = [0.05, 0, 0.04], max = [0.25, 0.1, 0.16], density = 800 }]\n\
                probe = [{ name = 'a', kind = 'position', solid = 'box' }, { name = 'b', kind = 'force', solid = 'box' },\
                         { name = 'c', kind = 'force', solid = 'domain' }]";
    let mut session = session(text, &[]);
    session.run_to(1.5).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    assert!(rows.iter().all(|row| row[2] < 0.053));
    let weight = 9810.0 * 0.06 * (0.3 * 0.2 - 0.2 * 0.12);
    let carried = mean(rows[150..].iter().map(|row| -row[5] - row[8]));
    assert_within("weight on the tank and a grounded box", carried / weight - 1.0, 0.03);
}

#[test]
fn each_of_the_most_bodies_finds_its_own_pedestal_also_across_a_periodic_seam() {
    let block = |number: usize, shift: DVec3, keys| {
        let min = DVec3::new(0.16 * (number % 10) as f64, 0.0, 0.04 + 0.16 * (number / 10) as f64) + shift;
        format!(
            "[[solid]]\nmin = {}\nmax = {}\n{keys}\n",
            min - 0.03 * DVec3::X,
            min + DVec3::new(0.03, 0.06, 0.06)
        )
    };
    let pedestals = (0..120).map(|number| block(number, 0.005 * DVec3::X, ""));
    let bodies = (0..120).map(|number| block(number, DVec3::new(-0.005, 0.062, 0.0), "density = 500"));
    let solids: String = pedestals.rev().chain(bodies).collect();
    let text = format!("domain = {{ max = [1.6, 0.2, 2], periodic = ['x'] }}\n{DRY}{solids}");
    let mut session = session(&text, &["fill.0.min=[0.06, 0, 0]", "fill.0.max=[0.08, 0.02, 0.02]"]);
    session.run_to(0.05).unwrap();
    // Free fall would have taken them 12 mm down.
    let poses = session.simulation.poses(0.05).unwrap().solids;
    assert!(poses[120..].iter().all(|pose| (pose.center.y - 0.091).abs() < 0.002));
}

#[test]
fn set_up_shows_that_it_is_working_only_on_a_terminal() {
    let (folder, arguments) =
        (tempfile::tempdir().unwrap(), "run boats --seconds 0 --set fluid.particles=2000");
    let mut piped = undine(folder.path(), arguments);
    let mut terminal = std::process::Command::new("script");
    terminal.envs(piped.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("TERM", "xterm");
    terminal.args(["-qec", &format!("{:?} {arguments}", piped.get_program()), "/dev/null"]);
    let shown = String::from_utf8(terminal.output().unwrap().stdout).unwrap();
    assert!(shown.contains("Reading the scene") && shown.contains("setting up the scene"), "{shown}");
    assert!(!String::from_utf8(piped.output().unwrap().stderr).unwrap().contains("the scene"));
}

/// Case E1 of ten Cate et al. 2002, in a narrower tank. Haberman and Sayre's factor is that for a tube of the same area.
#[test]
fn a_ball_sinks_through_oil_at_stokess_speed() {
    let text = "domain.max = [0.05, 0.1, 0.05]\nfluid = { spacing = 0.0025, ro0 = 970, viscosity = 0.373 }\n\
                fill = [{ max = [0.05, 0.09, 0.05] }]\n\
                solid = [{ center = [0.025, 0.068, 0.025], radius = 0.0075, density = 1120 }]";
    let (mut session, radius) = (session(text, &[]), 0.0075);
    let width = radius * PI.sqrt() / 0.05;
    let walls = (1.0 - 2.105 * width + 2.0865 * width.powi(3) - 1.7068 * width.powi(5))
        / (1.0 - 0.75857 * width.powi(5));
    let exact = walls * 2.0 / 9.0 * 150.0 * 9.81 * radius * radius / 0.373;
    let [early, late] = [0.2, 0.45].map(|time| pose_at(&mut session, 0, time).center.y);
    assert_within("a ball's speed in oil", (early - late) / 0.25 / exact - 1.0, 0.15);
}

#[test]
fn a_body_moves_by_its_own_mass_inertia_loads_and_locks() {
    let body = "[[solid]]\nmin = [0.7, 0.45, 0.25]\nmax = [0.9, 0.55, 0.35]\nrotation = [10, 20, 30]\nmass = 2\ninertia = [0.1, 0.2, 0.4]\n\
                velocity = [0.5, 0, 0]\nforce = [1, 19.62, 5]\ntorque = [3, 3, 0.8]\nlock = ['z', 'rx', 'ry']";
    let pose = pose_at(&mut session(&format!("{DRY}{body}"), &[]), 0, 0.4);
    assert!(pose.center.distance(DVec3::new(1.04, 0.5, 0.3)) < 1e-3, "{pose:?}");
    assert!(pose.spin.distance(DVec3::new(0.0, 0.0, 0.8)) < 0.01, "{pose:?}");
}

#[test]
fn a_body_on_a_spring_swings_with_its_period_however_stiff_that_is() {
    for stiffness in [200.0f64, 2e7] {
        let (period, sag) = (2.0 * PI * (2.0 / stiffness).sqrt(), 2.0 * 9.81 / stiffness);
        let text = format!(
            "{DRY}[[solid]]\nname = 'bob'\ncenter = [0.1, 0.5, 0.1]\nradius = 0.05\nmass = 2\nvelocity = [0, -0.1, 0]\n\
             [[spring]]\nsolid = 'bob'\nanchor = [0.1, 0.9, 0.1]\nstiffness = {stiffness}\nlength = {}",
            0.4 - sag
        );
        let mut session = session(&text, &[]);
        for (periods, swing) in [(0.25, -1.0), (1.5, 0.0), (1.75, 1.0), (2.0, 0.0)] {
            let found =
                (pose_at(&mut session, 0, periods * period).center.y - 0.5) / (0.1 * period / (2.0 * PI));
            assert!((found - swing).abs() < 0.08, "{found} after {periods} periods at {stiffness}");
        }
    }
}

#[test]
fn an_open_or_hollow_hull_floats_by_its_mass() {
    let corners =
        undine::geometry::Bounds { min: DVec3::new(0.1, 0.2, 0.1), max: DVec3::new(0.34, 0.34, 0.34) }
            .corners();
    let is_low = |face: &[usize; 4]| face.iter().any(|&corner| corners[corner].y < 0.3);
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
        .into_iter()
        .filter(is_low);
    let file = temporary("hull.obj", &obj(&corners.map(DVec3::into), &Vec::from_iter(faces.map(Vec::from))));
    for shape in [
        &format!("file = {:?}", file.path()),
        "min = [0.1, 0.2, 0.1]\nmax = [0.34, 0.34, 0.34]\nhollow = true",
    ] {
        // That is a draught of 6 cm, at which it starts.
        let text = format!("{POOL}[[solid]]\n{shape}\nmass = 3.456\ncenter_of_mass = [0.22, 0.22, 0.22]");
        let mut session = session(&text, &[]);
        let height = mean((0..20).map(|n| pose_at(&mut session, 0, 0.5 + 0.05 * f64::from(n)).center.y));
        assert_within("a hull's height, in spacings", (height - 0.22) / 0.02, 0.4);
    }
}

#[test]
fn a_body_that_spans_a_periodic_axis_stays_in_its_plane() {
    let text = "domain = { max = [0.4, 0.4, 0.14], periodic = ['z'] }\nfluid.spacing = 0.02\n\
                fill = [{ max = [0.4, 0.16, 0.14], velocity = [0.5, 0, 0.5] }]\n\
                solid = [{ from = [0.2, 0.2, -0.1], to = [0.2, 0.2, 0.3], radius = 0.06, density = 500 }]";
    let mut session = session(text, &[]);
    let pose = pose_at(&mut session, 0, 0.6);
    assert_within(
        "its mass",
        session.report().unwrap().solids[0].mass.unwrap() / (500.0 * PI * 0.0036 * 0.14) - 1.0,
        0.005,
    );
    assert!(pose.velocity.z == 0.0 && pose.spin.truncate().length() == 0.0 && pose.spin.z != 0.0, "{pose:?}");
}

/// Its mass and inertia are twenty times a float's, and a force bears the surplus. The liquid that it takes along then counts little.
#[test]
fn a_floating_box_heaves_and_rolls_with_the_periods_of_its_buoyancy_and_its_spring() {
    const WIDTH: f64 = 0.3;
    const DRAFT: f64 = 0.08;
    const TANK: f64 = 0.6;
    const LENGTH: f64 = 0.14;
    let (displaced, weight) = (1000.0 * WIDTH * DRAFT * LENGTH, 9810.0 * WIDTH * LENGTH);
    let (mass, inertia) = (20.0 * displaced, 20.0 * displaced * WIDTH * WIDTH / 12.0);
    // The level rises as the box sinks. Its centre of mass is that of the liquid that it displaces.
    let (heave, roll) = (weight * TANK / (TANK - WIDTH), weight * WIDTH * WIDTH / 12.0);
    // The liquid that it drives out from under it, and up the gaps at its sides, as thin streams.
    let along = 1000.0 * LENGTH * WIDTH * WIDTH * (WIDTH / (12.0 * 0.12) + 0.14 / (TANK - WIDTH));
    for spring in [0.0, 1000.0] {
        let moored = format!(
            "spring = [{{ solid = 'box', at = [0.3, 0.16, 0.07], anchor = [0.3, 5.16, 0.07], stiffness = {spring} }}]"
        );
        let text = format!(
            "domain = {{ max = [{TANK}, 0.4, {LENGTH}], periodic = ['z'] }}\nfluid.spacing = 0.02\nfill = [{{ max = [1, 0.2, 1] }}]\n{}\n\
             [[solid]]\nname = 'box'\nmin = [0.15, 0.12, -1]\nmax = [0.45, 0.28, 1]\nmass = {mass}\ncenter_of_mass = [0.3, 0.16, 0.07]\n\
             inertia = [{inertia}, {inertia}, {inertia}]\nforce = [0, {}, 0]\nvelocity = [0, -0.07, 0]\nspin = [0, 0, 0.4]\nlock = ['x']",
            if spring > 0.0 { &moored } else { "" },
            9.81 * (mass - displaced)
        );
        let mut session = session(&text, &[]);
        let poses = Vec::from_iter((0..400).map(|n| pose_at(&mut session, 0, 0.01 * f64::from(n))));
        // From one turning point to the next but one.
        let period = |speed: fn(&SolidPose) -> f64| {
            let turns =
                Vec::from_iter((1..poses.len()).filter(|&n| speed(&poses[n - 1]) * speed(&poses[n]) < 0.0));
            0.01 * (turns[2] - turns[0]) as f64
        };
        let [heaves, rolls] = [period(|pose| pose.velocity.y), period(|pose| pose.spin.z)];
        assert_within(
            "the period of heave",
            heaves / (2.0 * PI * ((mass + along) / (heave + spring)).sqrt()) - 1.0,
            0.05,
        );
        assert_within("the period of roll", rolls / (2.0 * PI * (inertia / roll).sqrt()) - 1.0, 0.05);
    }
}

/// They are six particles across. With a percent of their weight to spare they would go 3 cm.
#[test]
fn round_and_tilted_bodies_of_the_liquids_density_stay_where_they_are() {
    let surface = undine::geometry::Shape::Sphere { center: DVec3::ZERO, radius: 0.06 }.surface();
    let corners = Vec::from_iter(surface.mesh.triangles().flatten().map(DVec3::into));
    let ball = temporary(
        "ball.obj",
        &obj(&corners, &Vec::from_iter((0..corners.len() / 3).map(|n| vec![3 * n, 3 * n + 1, 3 * n + 2]))),
    );
    for shape in [
        "center = [0.143, 0.2, 0.138], radius = 0.06",
        &format!("file = {:?}, position = [0.143, 0.2, 0.138]", ball.path()),
        "min = [0.083, 0.14, 0.078], max = [0.203, 0.26, 0.198], rotation = [20, 30, 0]",
    ] {
        let text = format!(
            "domain.max = [0.28, 0.46, 0.28]\nfluid.spacing = 0.02\nfill = [{{ max = [1, 0.4, 1] }}]\nsolid = [{{ {shape}, density = 1000 }}]"
        );
        assert_within(
            "a neutral body's rise, m",
            pose_at(&mut session(&text, &[]), 0, 1.5).center.y - 0.2,
            0.03,
        );
    }
}
