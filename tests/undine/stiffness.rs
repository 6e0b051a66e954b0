//! `solver.compression` holds whatever causes the pressure.

use crate::support::*;

#[test]
fn it_holds_under_a_piston_that_weighs_four_times_the_liquid() {
    let text = "domain.max = [0.16, 0.4, 0.16]\nfluid.spacing = 0.02\nfill = [{ max = [0.16, 0.2, 0.16] }]\n\
                solid = [{ min = [0.002, 0.2, 0.002], max = [0.158, 0.3, 0.158], density = 7800 }]";
    for method in ["solver.method=wcsph", "solver.method=dfsph"] {
        let mut session = session(text, &[method]);
        let compression = mean((40..50).map(|twentieth| {
            session.run_to(0.05 * f64::from(twentieth)).unwrap();
            session.simulation.summary().unwrap().mean_compression
        }));
        assert!((0.003..0.01).contains(&compression), "{method}: {compression}");
    }
}

#[test]
fn it_holds_in_a_syringe_whose_slot_then_passes_what_the_plunger_sweeps() {
    let text = r#"
        domain = { max = [0.05, 0.016, 0.007], periodic = ["z"], open = ["+x"] }
        fluid = { spacing = 0.001, viscosity = 2 }
        fill = [{ max = [0.045, 0.016, 0.007] }]
        solid = [{ min = [-1, -1, -1], max = [0.002, 1, 1], motion = { kind = "sway", amplitude = [5, 0, 0], period = 628.3185 } },
                 { min = [0.03, -1, -1], max = [0.045, 0.005, 1] }, { min = [0.03, 0.011, -1], max = [0.045, 1, 1] }]
        probe = [{ name = "slot", kind = "flow", min = [0.038, 0, 0], max = [0.038, 0.016, 0.007] }]"#;
    let mut session = session(text, &[]);
    session.run_to(0.2).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let flow = mean(rows[3 * rows.len() / 4..].iter().map(|row| row[1]));
    let greatest = rows.iter().map(|row| row[1]).fold(0.0, f64::max);
    assert!(greatest < 3.0 * flow, "a surge of {greatest} m³/s");
    assert_within("a syringe's flow", flow / (0.05 * 0.016 * 0.007) - 1.0, 0.05);
    let compression = session.simulation.summary().unwrap().mean_compression;
    assert!((0.003..0.01).contains(&compression), "{compression}");
}

#[test]
fn liquid_that_is_trapped_in_too_little_room_does_not_stiffen_for_ever() {
    let lid = temporary("lid.csv", "t,y\n0,0\n0.2,-0.004\n");
    let text = format!(
        "domain.max = [0.1, 0.2, 0.1]\nfluid.spacing = 0.0125\nfill = [{{ max = [0.1, 0.1, 0.1] }}]\n\
         solid = [{{ min = [-1, 0.1, -1], max = [1, 0.3, 1], motion = {{ kind = 'table', file = '{}' }} }}]",
        lid.path().display()
    );
    let mut session = session(&text, &[]);
    let [early, late] = [0.6, 0.7].map(|time| {
        session.run_to(time).unwrap();
        session.simulation.live.k
    });
    assert!(session.simulation.summary().unwrap().mean_compression > 0.02);
    assert!(late <= 1.01 * early, "{early}, then {late}");
    assert!(session.report().unwrap().warning().is_some_and(|warning| warning.contains("trapped")));
}

#[test]
fn thick_liquid_at_rest_is_at_rest() {
    for viscosity in [10, 30, 90, 1000] {
        let text = format!(
            "domain.max = [0.08, 0.14, 0.08]\nfluid = {{ spacing = 0.01, viscosity = {viscosity} }}\noutput.probe_rate = 997\n\
             fill = [{{ max = [0.08, 0.12, 0.08] }}]\nprobe = [{{ name = 'tank', kind = 'force', solid = 'domain' }}]"
        );
        let mut session = session(&text, &[]);
        session.run_to(0.6).unwrap();
        let rows = session.simulation.take_rows().unwrap();
        let errors =
            rows[rows.len() / 2..].iter().map(|row| (row[2] / (-9810.0 * 0.08 * 0.12 * 0.08) - 1.0).abs());
        assert_within(&format!("the weight at {viscosity} Pa·s, at worst"), errors.fold(0.0, f64::max), 0.02);
    }
}

#[test]
fn the_softest_liquid_comes_to_rest() {
    let text =
        "domain.max = [0.213, 0.307, 0.131]\nfluid.spacing = 0.0137\nfill = [{ max = [0.213, 0.19, 0.131] }]";
    let mut session = session(text, &["solver.compression=0.2"]);
    let speeds = (40..100).map(|tenth| {
        session.run_to(0.1 * f64::from(tenth)).unwrap();
        session.simulation.summary().unwrap().rms_speed
    });
    assert_within("soft water's greatest rms speed", speeds.fold(0.0, f64::max), 0.02);
}

/// At this depth the stiffness takes its readings twice in each period of the ringing.
#[test]
fn it_lets_a_tank_that_rings_fall_quiet() {
    let text = "domain.max = [0.2, 0.6, 0.2]\nfluid.spacing = 0.02\nfill = [{ max = [0.2, 0.5, 0.2] }]\n\
                solid = [{ center = [0.103, 0.25, 0.098], radius = 0.04 }]\nprobe = [{ name = 'floor', at = [0.05, 0, 0.05] }]";
    let mut session = session(text, &[]);
    session.run_to(3.0).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let swings = rows[rows.len() / 2..].iter().map(|row| (row[1] / 4905.0 - 1.0).abs());
    assert_within("the floor's pressure, at worst", swings.fold(0.0, f64::max), 0.12);
}

#[test]
fn a_piston_that_is_set_down_does_not_rise_above_its_start() {
    let text = "domain.max = [0.1, 0.3, 0.1]\nfluid.spacing = 0.0125\nfill = [{ max = [0.1, 0.1, 0.1] }]\n\
                solid = [{ min = [0.001, 0.1, 0.001], max = [0.099, 0.15, 0.099], mass = 30 }]";
    let mut session = session(text, &[]);
    for time in (1..=30).map(|step| 0.01 * f64::from(step)) {
        session.run_to(time).unwrap();
        assert!((session.report().unwrap().solids[0].position[1] - 0.1235).abs() < 0.003, "at {time} s");
    }
}

#[test]
fn it_starts_higher_in_a_tank_that_rocks_as_far_as_that_can_throw_the_liquid() {
    let stiffness = |amplitude: f64| {
        let text = format!(
            "domain = {{ max = [1, 0.5, 0.2], motion = {{ amplitude = [{amplitude}, 0, 0], period = 2 }} }}\n\
             fluid.spacing = 0.02\nfill = [{{ max = [1, 0.1, 0.2] }}]"
        );
        undine::sim::LiveValues::new(&model(&text, &[])).k
    };
    let from_fall = |height: f64| 72.0 * 9.81 * height;
    assert_within("the stiffness with a sway of 1 mm", stiffness(0.001) / from_fall(0.1) - 1.0, 0.01);
    assert_within("the same with one that reaches the roof", stiffness(0.1) / from_fall(0.5) - 1.0, 0.02);
}
