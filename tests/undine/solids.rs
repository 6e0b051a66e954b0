//! Fixed and moving solids: no leak, no gap, and no stir in still water.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use undine::session::Session;
use undine::sim::Sample;

use crate::support::*;

/// Each particle's position in the coordinates that solid 0 was given in.
fn seen_from_solid(session: &mut Session, time: f64) -> Vec<DVec3> {
    let particles = particles_at(session, time);
    let back = session.simulation.poses(time).unwrap().solids[0].placement.inverse();
    particles.iter().map(|particle| back.transform_point3(particle.position.as_dvec3())).collect()
}

/// A square cup 0.2 wide inside and 0.4 high, whose floor is at y = 0.
fn cup(wall: f64) -> String {
    let ring = |half: f64, y: f64| [[-half, y, -half], [half, y, -half], [half, y, half], [-half, y, half]];
    let rings = [ring(0.1, 0.0), ring(0.1, 0.4), ring(0.1 + wall, 0.4), ring(0.1 + wall, -wall)];
    let mut faces = vec![vec![0, 1, 2, 3], vec![12, 13, 14, 15]];
    faces.extend((0..12).map(|n| vec![n, n / 4 * 4 + (n + 1) % 4, n / 4 * 4 + (n + 1) % 4 + 4, n + 4]));
    obj(rings.as_flattened(), &faces)
}

#[test]
fn nothing_passes_a_wall_a_quarter_of_a_spacing_thick() {
    let file = temporary("cup.obj", &cup(0.005));
    // 1 m/s at the middle of each swing.
    for motion in
        ["", &format!("motion = {{ amplitude = [{0}, 0, {0}], period = 0.5 }}", 0.5 / TAU / 2f64.sqrt())]
    {
        let text = format!(
            "domain = {{ min = [-0.3, -0.1, -0.3], max = [0.3, 0.39, 0.3] }}\nfluid.spacing = 0.02\n\
             [[fill]]\nmin = [-0.1, 0, -0.1]\nmax = [0.1, 0.2, 0.1]\n[[solid]]\nfile = {:?}\n{motion}",
            file.path()
        );
        let mut session = session(&text, &[]);
        assert_eq!(session.simulation.count(), 1000);
        for frame in 0..=200 {
            let inside = |point: &DVec3| point.x.abs() < 0.1 && point.z.abs() < 0.1 && point.y > 0.0;
            assert!(
                seen_from_solid(&mut session, f64::from(frame) * 0.0123).iter().all(inside),
                "frame {frame} of {motion}"
            );
        }
    }
}

/// A quarter of it. At the second spacing the fill leaves a gap along its walls and its lid.
#[test]
fn an_upturned_cup_with_thin_walls_holds_its_water_at_rest() {
    let file = temporary("cup.obj", &cup(0.014));
    for spacing in [0.012, 0.0125, 0.0113] {
        let text = format!(
            "domain.max = [0.12, 0.3, 0.12]\nfluid.spacing = {spacing}\n\
             solid = [{{ file = {:?}, scale = 0.6, rotation = [180, 0, 0], position = [0.12, 0.276, 0.12] }}]\n\
             fill = [{{ max = [1, 0.12, 1] }}, {{ min = [0.06, 0, 0.06], max = [1, 0.276, 1] }}]",
            file.path()
        );
        let mut session = session(&text, &[]);
        let held =
            particles_at(&mut session, 3.0).iter().filter(|particle| particle.position.y > 0.16).count();
        assert_within(
            "the water in the cup",
            held as f64 * f64::powi(spacing, 3) / (0.06 * 0.06 * 0.116) - 1.0,
            0.06,
        );
        // A fortieth of the speed of its fall.
        assert_within("its rms speed", session.simulation.summary().unwrap().rms_speed, 0.045);
    }
}

#[test]
fn nothing_passes_an_open_sheet_that_a_dam_break_hits() {
    // Folded, so that the liquid is driven into a crease.
    let corners = [
        [0.8, -0.1, -0.1],
        [0.8, 1.1, -0.1],
        [1.05, -0.1, 0.3],
        [1.05, 1.1, 0.3],
        [0.8, -0.1, 0.7],
        [0.8, 1.1, 0.7],
    ];
    let file = temporary("sheet.obj", &obj(&corners, &[vec![0, 1, 3], vec![0, 2, 3], vec![2, 3, 5, 4]]));
    for set in ["domain.speed_loss=1", "domain.speed_loss=0"] {
        let mut session =
            session(&format!("fluid.spacing = 0.03\n[[solid]]\nfile = {:?}", file.path()), &[set]);
        let mut nearest = f64::INFINITY;
        for frame in 0..150 {
            let ahead = |point: &DVec3| 1.05 - 0.625 * (point.z - 0.3).abs() - point.x;
            nearest = seen_from_solid(&mut session, f64::from(frame) * 0.01)
                .iter()
                .map(ahead)
                .fold(nearest, f64::min);
        }
        assert!(nearest > 0.0 && nearest < 0.015, "{nearest}");
    }
}

#[test]
fn water_at_rest_around_solids_stays_at_rest_with_the_right_pressure() {
    let cup = temporary("cup.obj", &cup(0.004));
    let mesh =
        format!("file = {:?}\nscale = 0.8\nrotation = [0, 25, 70]\nposition = [0.45, 0.1, 0.15]", cup.path());
    for (name, solid) in [
        ("sphere", "shape = 'sphere'\ncenter = [0.3, 0.14, 0.15]\nradius = 0.08"),
        ("box", "min = [0.207, 0, 0.08]\nmax = [0.38, 0.163, 0.3]"),
        ("cylinder", "from = [0.1, 0.05, 0.1]\nto = [0.45, 0.4, 0.2]\nradius = 0.05"),
        ("thin cup", &mesh),
        ("terrain", "shape = 'terrain'\nmax = [0.6, 0.12, 0.3]"),
        ("container", "shape = 'sphere'\ncenter = [0.3, 0.16, 0.15]\nradius = 0.148\nhollow = true"),
    ] {
        let mut session = session(
            "still",
            &["fluid.spacing=0.015", &format!("solid=[{{ {} }}]", solid.replace('\n', ", "))],
        );
        // The layer at the sphere takes longer to form.
        let particles = particles_at(&mut session, if name == "sphere" { 3.0 } else { 1.5 });
        assert_within(
            &format!("still water with a {name}, rms speed"),
            session.simulation.summary().unwrap().rms_speed,
            0.02,
        );
        if name != "sphere" {
            continue;
        }
        let gap = |s: &Sample| (s.position.as_dvec3().distance(DVec3::new(0.3, 0.14, 0.15)) - 0.08) / 0.015;
        let (layer, open): (Vec<_>, Vec<_>) =
            particles.iter().filter(|s| (s.position.y - 0.14).abs() < 0.06).partition(|s| gap(s) < 1.0);
        let head = |group: &[&Sample]| {
            mean(group.iter().map(|s| f64::from(s.pressure + 9810.0 * (s.position.y - 0.14))))
        };
        assert_within("pressure of the layer at a sphere", head(&layer) / head(&open) - 1.0, 0.06);
        assert_within("gap at a sphere, in spacings", mean(layer.iter().map(|s| gap(s))) - 0.5, 0.1);
    }
}

#[test]
fn a_flat_solid_holds_the_liquid_as_the_tanks_wall_does() {
    let column =
        "fluid = { spacing = 0.04, k = 400 }\ndomain.friction = 0.7\n[[fill]]\nmax = [0.4, 0.6, 0.6]\n";
    let mut bare = session(column, &[]);
    let mut on_solid = session(
        &format!("{column}[[solid]]\nmin = [-1, -1, -1]\nmax = [3, 0, 1]"),
        &["domain.min=[0, -0.2, 0]"],
    );
    let [bare, on_solid] = [&mut bare, &mut on_solid].map(|session| centre(&particles_at(session, 0.4)));
    assert!(bare.x > 0.45 && bare.distance(on_solid) < 0.004, "{bare} and {on_solid}");
}

#[test]
fn fills_leave_out_solids_and_keep_their_volume() {
    let volume = |solid: &str| {
        let model =
            model(&format!("fluid.spacing = 0.01\n[[fill]]\nmax = [1.6, 0.5, 0.6]\n[[solid]]\n{solid}"), &[]);
        model.particles as f64 * 1e-6
    };
    let ball = 4.0 / 3.0 * PI * 0.008;
    assert!(
        ((0.48 - volume("shape = 'sphere'\ncenter = [0.8, 0.25, 0.3]\nradius = 0.2")) / ball - 1.0).abs()
            < 0.01
    );
    assert!((volume("shape = 'sphere'\nradius = 0.2\nhollow = true") / (ball / 2.0) - 1.0).abs() < 0.01);

    let mut session =
        session("still", &["fluid.spacing=0.02", "solid.0.center=[0.3, 0.15, 0.15]", "solid.0.radius=0.093"]);
    assert!(
        particles_at(&mut session, 0.0).iter().all(|s| s
            .position
            .as_dvec3()
            .distance(DVec3::new(0.3, 0.15, 0.15))
            > 0.093)
    );
}

#[test]
fn solids_follow_their_motion() {
    let table = temporary("path.csv", "t,x,rz\n0.1,0.1,0\n0.3,0.3,450\n");
    let text = format!(
        "fluid.spacing = 0.1\n[[solid]]\nradius = 0.05\nmotion = {{ kind = 'spin', center = [1, 0.5, 0], axis = [0, 0, 2], rpm = -30 }}\n\
         [[solid]]\nradius = 0.05\nmotion = {{ kind = 'sway', amplitude = [0, 0.1, 0], period = 0.8 }}\n\
         [[solid]]\nradius = 0.05\nmotion = {{ kind = 'table', file = {:?}, center = [0.7, 0.5, 0] }}",
        table.path()
    );
    let mut session = session(&text, &[]);
    for time in [0.0, 0.05, 0.17, 0.26, 0.5] {
        session.run_to(time).unwrap();
        let share = ((time - 0.1) / 0.2).clamp(0.0, 1.0);
        let turned = share * 450f64.to_radians();
        let expected = [
            DVec3::new(1.0 - 0.2 * (PI * time).cos(), 0.5 + 0.2 * (PI * time).sin(), 0.3),
            DVec3::new(0.8, 0.5 + 0.1 * (TAU * time / 0.8).sin(), 0.3),
            DVec3::new(0.8 + 0.2 * share + 0.1 * turned.cos(), 0.5 + 0.1 * turned.sin(), 0.3),
        ];
        for (pose, expected) in session.simulation.poses(time).unwrap().solids.iter().zip(expected) {
            assert!(pose.center.distance(expected) < 2e-4, "{} is not {expected} at {time}", pose.center);
        }
    }
}

/// The solver works in the tank's frame, so a drop that touches nothing checks every apparent force.
#[test]
fn a_moving_tank_does_not_move_what_it_does_not_touch() {
    let table = temporary("roll.csv", "t,x,y,rz,ry\n0,0,0,0,0\n0.1,0.05,0,8,-5\n0.15,0,0.02,-3,0\n");
    for motion in [
        "{ rpm = 20, axis = [1, 1, 3], center = [1, 0.4, 0.3] }",
        "{ amplitude = [0.1, 0.05, 0], period = 0.7 }",
        &format!("{{ file = {:?} }}", table.path()),
    ] {
        let text = "fluid = { spacing = 0.02, k = 2000 }\n[[fill]]\nmin = [0.8, 0.7, 0.3]\nmax = [0.82, 0.72, 0.32]\nvelocity = [0.5, 0, 0]";
        let mut session = session(text, &[&format!("domain.motion={motion}")]);
        let start = particles_at(&mut session, 0.0)[0];
        let end = particles_at(&mut session, 0.25)[0];
        // It starts with the tank, and then flies freely.
        let (with_tank, fall) = (start.velocity - 0.5 * glam::Vec3::X, -9.81 * 0.25 * glam::Vec3::Y);
        if motion.contains("amplitude") {
            assert!(with_tank.distance(glam::vec3(0.1, 0.05, 0.0) * std::f32::consts::TAU / 0.7) < 1e-4);
        }
        let flight = 0.25 * (start.velocity + fall / 2.0);
        assert!((end.position - start.position).distance(flight) < 2e-3, "{end:?} in {motion}");
        assert!(end.velocity.distance(start.velocity + fall) < 0.01, "{end:?} in {motion}");
    }
}

#[test]
fn a_solids_own_friction_drags_the_liquid_round() {
    let spun = |friction: &str| {
        let text = "domain = { max = [0.3, 0.3, 0.1], periodic = ['z'], gravity = [0, 0, 0] }\nfluid = { spacing = 0.0125, viscosity = 20 }\n[[fill]]\n\
                    [[solid]]\nfrom = [0.15, 0.15, -0.1]\nto = [0.15, 0.15, 0.2]\nradius = 0.12\nhollow = true\nmotion = { rpm = 20 }";
        let particles = particles_at(&mut session(text, &[friction]), 0.5);
        let arm = |s: &Sample| s.position.truncate() - 0.15;
        mean(particles.iter().map(|s| arm(s).perp_dot(s.velocity.truncate()).into()))
            / mean(particles.iter().map(|s| arm(s).length_squared().into()))
            / (TAU / 3.0)
    };
    assert_within("a drum with no slip, the liquid's lag", 1.0 - spun("solid.0.friction=1"), 0.03);
    assert_within("a drum with free slip, the liquid's spin", spun("solid.0.friction=0"), 0.03);
}

#[test]
fn liquid_starts_on_its_own_side_of_a_mesh_whose_faces_lie_on_the_lattice() {
    let corners = [0, 1, 3, 2, 4, 5, 7, 6]
        .map(|corner| [4, 2, 1].map(|bit| if corner & bit == 0 { -0.13 } else { 0.13 }));
    let mut faces = vec![vec![0, 1, 2, 3], vec![4, 5, 6, 7]];
    faces.extend((0..4).map(|n| vec![n, (n + 1) % 4, (n + 1) % 4 + 4, n + 4]));
    let file = temporary("cube.obj", &obj(&corners, &faces));
    for hollow in [true, false] {
        let text = format!(
            "domain = {{ min = [-0.2, -0.2, -0.2], max = [0.2, 0.2, 0.2] }}\nfluid.spacing = 0.02\n[[fill]]\nmax = [0.2, 0, 0.2]\n[[solid]]\nfile = {:?}\nhollow = {hollow}",
            file.path()
        );
        let mut session = session(&text, &[]);
        for time in [0.0, 0.2] {
            assert!(
                particles_at(&mut session, time).iter().all(|particle| (particle
                    .position
                    .abs()
                    .max_element()
                    < 0.13)
                    == hollow)
            );
        }
        assert!(session.report().unwrap().max_speed < 1.0);
    }
}

/// The fill cuts neither into whole layers.
#[test]
fn a_sealed_vessel_that_is_full_stays_at_rest_and_far_from_a_vacuum() {
    for shape in [
        "center = [0.15, 0.15, 0.15], radius = 0.102",
        "min = [0.07, 0.05, 0.09], max = [0.227, 0.25, 0.204], rotation = [0, 20, 10]",
    ] {
        let text = format!(
            "domain.max = [0.3, 0.3, 0.3]\nfluid.spacing = 0.0143\nfill = [{{}}]\nsolid = [{{ hollow = true, {shape} }}]"
        );
        let mut session = session(&text, &[]);
        for time in [1.0, 2.5] {
            session.run_to(time).unwrap();
            let summary = session.simulation.summary().unwrap();
            assert_within(
                "a full vessel's mean pressure, over the air's",
                summary.mean_pressure / 101_325.0,
                0.06,
            );
            assert_within("its rms speed", summary.rms_speed, 0.02);
        }
    }
}

/// A quarter of it, six particles in radius. Its mouth is in a pool, and its lid 0.24 m above that.
#[test]
fn an_upturned_round_glass_holds_its_water_at_rest() {
    let ring = |radius: f64, y: f64| {
        (0..32)
            .map(move |n| f64::from(n) * TAU / 32.0)
            .map(move |turn| [radius * turn.cos(), y, radius * turn.sin()])
    };
    let corners = Vec::from_iter(ring(0.067, 0.04).chain(ring(0.067, 0.33)));
    let sides = (0..32).map(|n| vec![n, (n + 1) % 32, (n + 1) % 32 + 32, n + 32]);
    let file = temporary("glass.obj", &obj(&corners, &Vec::from_iter(sides.chain([Vec::from_iter(32..64)]))));
    let text = format!(
        "domain.max = [0.12, 0.37, 0.12]\nfluid.spacing = 0.0113\nsolid = [{{ file = {:?} }}]\n\
         fill = [{{ max = [1, 0.09, 1] }}, {{ from = [0, 0, 0], to = [0, 0.33, 0], radius = 0.067 }}]\nprobe = [{{ at = [0.01, 0.29, 0.01] }}]",
        file.path()
    );
    let mut session = session(&text, &[]);
    session.run_to(1.0).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    assert_within(
        "the suction in a glass",
        mean(rows[rows.len() / 2..].iter().map(|row| row[1])) / (-9810.0 * 0.2) - 1.0,
        0.1,
    );
    // A thirtieth of the speed of its fall. It is a known error that this is more than in a bare tank.
    let speeds = (0..10).map(|n| {
        session.run_to(1.0 + 0.05 * f64::from(n)).unwrap();
        session.simulation.summary().unwrap().rms_speed
    });
    assert_within("its rms speed", mean(speeds), 0.085);
}

#[test]
fn a_free_cup_with_thick_walls_rests_on_a_slope_under_its_waters_weight() {
    let file = temporary("cup.obj", &cup(0.014));
    let text = format!(
        "domain = {{ min = [-0.2, -0.014, -0.2], max = [0.2, 0.5, 0.2], gravity = [0.855, -9.773, 0] }}\nfluid.spacing = 0.0133\n\
         solid = [{{ name = 'cup', file = {:?}, density = 500 }}]\nfill = [{{ min = [-0.1, 0, -0.1], max = [0.1, 0.1, 0.1] }}]\n\
         probe = [{{ kind = 'totals' }}, {{ kind = 'force', solid = 'cup' }}, {{ kind = 'position', solid = 'cup' }}]",
        file.path()
    );
    let mut session = session(&text, &[]);
    session.run_to(1.0).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let weight = mean(rows[rows.len() / 4..].iter().map(|row| -row[8] / (9.773 * row[1])));
    assert_within("the force on a cup, over its water's weight", weight - 1.0, 0.01);
    let [first, last] = [&rows[0], &rows[rows.len() - 1]].map(|row| DVec3::from_slice(&row[10..]));
    assert_within("its way, in spacings", first.distance(last) / 0.0133, 0.05);
}

#[test]
fn water_in_a_cup_with_thick_walls_is_as_still_as_in_the_tank() {
    let file = temporary("cup.obj", &cup(0.014));
    let text = format!(
        "domain = {{ min = [-0.2, -0.025, -0.2], max = [0.2, 0.5, 0.2] }}\nfluid.spacing = 0.0125\n\
         solid = [{{ file = {:?} }}]\nfill = [{{ min = [-0.1, 0, -0.1], max = [0.1, 0.1, 0.1] }}]",
        file.path()
    );
    let mut session = session(&text, &[]);
    session.run_to(2.0).unwrap();
    assert_within("rms speed in a thick cup", session.simulation.summary().unwrap().rms_speed, 0.01);
}

#[test]
fn the_pressure_does_not_ring_at_the_start_around_solids() {
    let solids = "solid=[{ center = [0.15, 0.14, 0.15], radius = 0.07 }, { min = [0.333, 0.041, 0.07], max = [0.48, 0.2, 0.21] }]";
    let mut session = session("still", &["fluid.spacing=0.02", solids, "probe=[{ at = [0.27, 0, 0.15] }]"]);
    session.run_to(0.3).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let worst = rows.iter().map(|row| (row[1] / (9810.0 * 0.3) - 1.0).abs()).max_by(f64::total_cmp).unwrap();
    assert_within("the floor's pressure as a run starts, at worst", worst, 0.05);
}

#[test]
fn liquid_turns_with_its_bucket() {
    let text = "domain = { min = [-0.06, -0.005, -0.06], max = [0.06, 0.14, 0.06] }\nfluid = { spacing = 0.006, viscosity = 1 }\n\
                solid = [{ from = [0, 0, 0], to = [0, 0.13, 0], radius = 0.05, hollow = true, motion = { axis = [0, 1, 0], rpm = 191 } }]\n\
                fill = [{ max = [0.06, 0.05, 0.06] }]";
    for (friction, seconds, share) in [("domain.friction=1", 1.5, 1.0), ("domain.friction=0", 0.3, 0.0)] {
        let particles = particles_at(&mut session(text, &[friction]), seconds);
        let turning = mean(particles.iter().map(|s| s.position.cross(s.velocity).y.into()));
        let rate = turning / mean(particles.iter().map(|s| s.position.with_y(0.0).length_squared().into()));
        assert_within(
            "the rate of liquid in a bucket, over the bucket's",
            rate / (191.0 * TAU / 60.0) - share,
            0.005,
        );
    }
}

#[test]
fn liquid_neither_drains_nor_spreads_while_it_settles() {
    let text = "domain.max = [0.8, 0.6, 0.2]\nfluid.spacing = 0.02\nfill = [{ min = [0, 0.1, 0], max = [0.3, 0.5, 0.2] }]\n\
                solid = [{ max = [0.1, 0.1, 1] }, { min = [0.16, 0, 0], max = [1, 0.1, 1] }]";
    let particles = particles_at(&mut session(text, &[]), 0.0);
    assert!(particles.len() == 3000 && particles.iter().all(|s| s.position.x < 0.31 && s.position.y > 0.085));
}

#[test]
fn thick_liquid_does_not_spin_itself_up_in_a_round_container_with_free_slip() {
    let text = "domain = { max = [0.3, 0.3, 0.3], friction = 0 }\nfluid = { spacing = 0.02, viscosity = 30 }\nfill = [{ share = 0.5 }]\n\
                solid = [{ hollow = true, from = [0.15, 0.02, 0.15], to = [0.15, 0.28, 0.15], radius = 0.1 }]";
    let mut session = session(text, &[]);
    session.run_to(2.0).unwrap();
    assert_within("its rms speed", session.simulation.summary().unwrap().rms_speed, 0.015);
}

#[test]
fn liquid_that_fills_the_tank_or_hangs_in_a_cup_starts_with_its_weight() {
    let cup = "solid = [{ min = [0.1, 0.06, -1], max = [0.12, 1, 1] }, { min = [-1, 0.28, -1], max = [0.12, 1, 1] }]\n\
               fill = [{ max = [1, 0.12, 1] }, { max = [0.1, 0.28, 1] }]";
    for liquid in ["fill = [{}]", cup] {
        let text = format!(
            "domain.max = [0.24, 0.3, 0.12]\nfluid.spacing = 0.02\n{liquid}\nprobe = [{{ at = [0.04, 0.04, 0.06] }}, {{ at = [0.04, 0.24, 0.06] }}]"
        );
        let mut session = session(&text, &[]);
        session.run_to(0.2).unwrap();
        let rows = session.simulation.take_rows().unwrap();
        let errors = rows[1..].iter().map(|row| ((row[1] - row[2]) / (9810.0 * 0.2) - 1.0).abs());
        assert_within(
            "the difference of two pressures, at worst",
            errors.max_by(f64::total_cmp).unwrap(),
            0.25,
        );
    }
}
