//! Action equals reaction: what the force probes read is what the liquid takes.

use glam::DVec3;

use crate::support::*;

/// The rows of a run.
fn rows_of(text: &str, set: &[&str], seconds: f64) -> Vec<Vec<f64>> {
    let mut session = session(text, set);
    session.run_to(seconds).unwrap();
    session.simulation.take_rows().unwrap()
}

fn vector(row: &[f64], first: usize) -> DVec3 {
    DVec3::from_slice(&row[first..])
}

#[test]
fn a_container_of_any_shape_bears_its_waters_weight_and_has_its_pressure_on_its_floor() {
    let corners = undine::geometry::Bounds { min: DVec3::splat(0.05), max: DVec3::splat(0.35) }.corners();
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let file = temporary("box.obj", &obj(&corners.map(DVec3::into), &faces.map(Vec::from)));
    for shape in [
        "min = [0.05, 0.05, 0.05], max = [0.35, 0.35, 0.35]",
        "from = [0.2, 0.05, 0.2], to = [0.2, 0.35, 0.2], radius = 0.15",
        "center = [0.2, 0.2, 0.2], radius = 0.15",
        &format!("file = {:?}", file.path()),
    ] {
        let text = format!(
            "domain.max = [0.4, 0.4, 0.4]\nfluid.spacing = 0.02\nfill = [{{ share = 0.5 }}]\n\
             solid = [{{ name = 'it', hollow = true, {shape} }}]\n\
             probe = [{{ kind = 'totals' }}, {{ kind = 'force', solid = 'it' }}, {{ at = [0.2, 0.05, 0.2] }}]"
        );
        let rows = rows_of(&text, &[], 1.2);
        let late = |column: usize| mean(rows[rows.len() / 3..].iter().map(|row| row[column]));
        assert_within("the force on a container, over the weight", -late(8) / (9.81 * late(1)) - 1.0, 0.01);
        assert_within("the pressure on its floor", late(10) / (9810.0 * 0.15) - 1.0, 0.1);
    }
}

#[test]
fn a_thin_cup_that_stands_on_the_floor_bears_all_of_its_water() {
    let text = "domain.max = [0.3, 0.3, 0.3]\nfluid.spacing = 0.02\nfill = [{ share = 0.5 }]\n\
                solid = [{ name = 'cup', hollow = true, from = [0.15, 0, 0.15], to = [0.15, 0.25, 0.15], radius = 0.1 }]\n\
                probe = [{ kind = 'totals' }, { kind = 'force', solid = 'cup' }]";
    let rows = rows_of(text, &[], 0.6);
    assert_within(
        "the force on it, over the weight",
        -mean(rows.iter().map(|row| row[8] / (9.81 * row[1]))) - 1.0,
        0.01,
    );
}

#[test]
fn two_solids_that_touch_each_bear_the_pressure_on_their_own_faces() {
    let text = "domain.max = [0.32, 0.4, 0.32]\nfluid.spacing = 0.02\nfill = [{ max = [1, 0.32, 1] }]\n\
                solid = [{ min = [-1, -1, -1], max = [1, 0.04, 1] }, { name = 'block', min = [0.08, 0.04, 0.08], max = [0.24, 0.12, 0.24] }]\n\
                probe = [{ kind = 'force', solid = 'block' }]";
    let force = mean(rows_of(text, &[], 0.5).iter().map(|row| row[2]));
    assert_within(
        "the force on a block, over that on its top",
        -force / (9810.0 * 0.2 * 0.16 * 0.16) - 1.0,
        0.025,
    );
}

#[test]
fn the_liquids_momentum_changes_by_gravity_and_the_probed_forces_in_random_scenes() {
    let mut random = fastrand::Rng::with_seed(16);
    for liquid in [
        &["fluid.viscosity=0.001"][..],
        &["fluid.viscosity=60", "fluid.surface_tension=0.5"],
        &["solver.method=dfsph", "domain.speed_loss=0.3"],
    ] {
        let mut place =
            |from: DVec3, to: DVec3| from + (to - from) * DVec3::from_array([(); 3].map(|()| random.f64()));
        let [block, ball, gravity] = [
            place(DVec3::new(0.2, -0.02, 0.0), DVec3::new(0.25, 0.0, 0.1)),
            place(DVec3::new(0.08, 0.22, 0.08), DVec3::new(0.2, 0.25, 0.12)),
            place(DVec3::new(2.0, -10.0, -2.0), DVec3::new(5.0, -8.0, 2.0)),
        ];
        let text = format!(
            "domain = {{ max = [0.4, 0.35, 0.2], gravity = {gravity} }}\nfluid.spacing = 0.02\noutput.probe_rate = 5000\n\
             fill = [{{ max = [0.2, 0.16, 0.2] }}]\n\
             solid = [{{ name = 'a', min = {block}, max = {}, rotation = [0, 20, 10] }}, {{ name = 'b', center = {ball}, radius = 0.05, density = 400 }}]\n\
             probe = [{{ kind = 'totals' }}, {{ kind = 'force' }}, {{ kind = 'force', solid = 'a' }}, {{ kind = 'force', solid = 'b' }}]",
            block + 0.09
        );
        let rows = rows_of(&text, liquid, 1.0);
        let weight = gravity * rows[0][1];
        let given = rows.windows(2).map(|pair| {
            (pair[1][0] - pair[0][0])
                * (weight - [7, 10, 13].map(|first| vector(&pair[1], first)).iter().sum::<DVec3>())
        });
        let gained = vector(&rows[rows.len() - 1], 2) - vector(&rows[0], 2);
        let error = (gained - given.sum::<DVec3>()).length() / weight.length();
        assert_within("the balance of momentum, over gravity's impulse", error, 0.005);
    }
}

#[test]
fn a_ball_that_sinks_through_honey_is_borne_by_its_weight() {
    let text = "domain.max = [0.1, 0.18, 0.1]\nfluid = { spacing = 0.01, ro0 = 1420, viscosity = 100 }\nfill = [{ max = [0.1, 0.16, 0.1] }]\n\
                solid = [{ name = 'b', center = [0.05, 0.1, 0.05], radius = 0.025, mass = 0.5 }]\nprobe = [{ kind = 'force', solid = 'b' }]";
    let rows = rows_of(text, &[], 0.4);
    assert_within(
        "the force on it",
        mean(rows[rows.len() / 2..].iter().map(|row| row[2])) / (0.5 * 9.81) - 1.0,
        0.01,
    );
}

#[test]
fn liquid_starts_with_its_tank_and_presses_on_a_baffled_one_that_brakes() {
    let corners = [[0.15, 0.04, -1.0], [0.15, 1.0, -1.0], [0.15, 1.0, 1.0], [0.15, 0.04, 1.0]];
    let baffle = temporary("baffle.obj", &obj(&corners, &[vec![0, 1, 2, 3]]));
    let tank = |table: &str, seconds| {
        let log = temporary("log.csv", table);
        let text = format!(
            "domain = {{ max = [0.3, 0.3, 0.1], motion = {{ file = {:?} }} }}\nfluid = {{ spacing = 0.0167, viscosity = 3 }}\n\
             fill = [{{ volume = 0.003 }}]\nsolid = [{{ name = 'baffle', file = {:?} }}]\n\
             probe = [{{ kind = 'force' }}, {{ kind = 'force', solid = 'baffle' }}]",
            log.path(),
            baffle.path()
        );
        Vec::from_iter(rows_of(&text, &[], seconds).iter().map(|row| row[1] + row[4]))
    };
    let cruising = tank("t,vx (km/h)\n0,72\n10,72\n", 0.3);
    assert_within(
        "the force while it cruises, over the weight",
        mean(cruising.iter().map(|force| force.abs())) / 29.4,
        0.01,
    );
    let log: String = (0..300)
        .map(|row| format!("{},{}\n", 0.02 * f64::from(row), -4.0 * (f64::from(row) / 30.0).min(1.0)))
        .collect();
    let braking = tank(&format!("t,ax\n{log}"), 2.5);
    let late = &braking[braking.len() * 3 / 5..];
    assert_within("the force while it brakes", mean(late.iter().copied()) / 12.0 - 1.0, 0.02);
    assert_within(
        "the same, at worst",
        late.iter().map(|force| (force / 12.0 - 1.0).abs()).fold(0.0, f64::max),
        0.15,
    );
}

#[test]
fn a_height_is_taken_along_gravity() {
    let text = "domain = { max = [0.2, 0.2, 0.3], gravity = [0, 0, -9.81] }\nfluid.spacing = 0.02\nfill = [{ max = [0.2, 0.2, 0.12] }]\n\
                probe = [{ kind = 'height', at = [0.1, 0.1, 0] }, { kind = 'height', at = [0, 0, 0] }]";
    for column in [1, 2] {
        assert_within("its height", rows_of(text, &[], 0.0)[0][column] / 0.12 - 1.0, 0.04);
    }
}

#[test]
fn a_fill_takes_a_volume_or_a_share_and_lies_on_those_before_it() {
    for gravity in ["domain.gravity=[0, -9.81, 0]", "domain.gravity=[9.81, 0, 0]"] {
        let text = "domain.max = [0.4, 0.4, 0.3]\nfluid.spacing = 0.02\nliquid.oil.ro0 = 900\n\
                    fill = [{ volume = 0.0123 }, { share = 0.25, liquid = 'oil' }]\nsolid = [{ max = [0.1, 0.1, 0.3] }]";
        let session = session(text, &[gravity]);
        let (frame, down) =
            (session.simulation.frame(0.0).unwrap(), session.scene.settings.domain.gravity / 9.81);
        let [water, oil] = [0, 1].map(|liquid| {
            let own = frame.particles.iter().zip(frame.wholes("liquid")).filter(|(_, of)| **of == liquid);
            Vec::from_iter(own.map(|(particle, _)| particle.position.as_dvec3().dot(down)))
        });
        assert_within("a fill's volume", water.len() as f64 * 8e-6 / 0.0123 - 1.0, 0.005);
        assert_within("a fill's share", oil.len() as f64 * 8e-6 / (0.25 * 0.045) - 1.0, 0.005);
        assert!(mean(water) > mean(oil) + 0.08);
    }
    let count =
        |text| undine::sim::Model::new(&scene(text, &["fluid.spacing=0.047"]), 1000).unwrap().particles;
    let [parts, whole] = ["fill = [{ share = 0.37 }, { share = 0.63 }]", "fill = [{ share = 1 }]"].map(count);
    assert_within("shares that add up to 1", parts as f64 / whole as f64 - 1.0, 0.005);
    let too_much = scene("fill = [{ volume = 60 }]", &[]);
    assert!(undine::sim::Model::new(&too_much, 1000).unwrap_err().message.contains("too little room"));
}

#[test]
fn a_short_table_of_rates_is_followed_exactly() {
    for (table, shift) in [
        ("t,ax\n0,2\n10,2\n", 0.04),
        ("t,ax\n0,0\n0.4,12\n", 0.04),
        ("t,vx\n0.1,0.2\n0.15,0.2\n", 0.04),
        ("t,vx,rz\n-1,-1,0\n1,1,90\n", 0.02),
    ] {
        let log = temporary("log.csv", table);
        let text = format!(
            "domain.max = [0.4, 0.4, 0.2]\nfluid.spacing = 0.04\nfill = [{{ max = [0.4, 0.12, 0.2] }}]\n\
             solid = [{{ name = 'b', center = [0.1, 0.3, 0.1], radius = 0.05, motion = {{ file = {:?} }} }}]\n\
             probe = [{{ kind = 'position', solid = 'b' }}]",
            log.path()
        );
        assert_within("its travel", (rows_of(&text, &[], 0.21)[40][1] - 0.1) / shift - 1.0, 0.001);
    }
}

#[test]
fn keys_of_a_body_that_contradict_it_are_refused() {
    for (keys, cause) in [
        ("hinge = { at = [0.5, 0.5, 0.3] }, lock = ['y']", "can only turn"),
        ("center_of_mass = [0, -0.05, 0]", "far outside"),
        ("inertia = [0.001, 0.001, 0.003]", "the other two together"),
    ] {
        let text = format!("solid = [{{ center = [0.8, 0.5, 0.3], radius = 0.1, mass = 1, {keys} }}]");
        let file = temporary("config.toml", &text);
        let output = undine(std::path::Path::new("."), "check").arg(file.path()).output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{keys}"
        );
    }
}
