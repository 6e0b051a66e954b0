//! The liquid flows: the cases of `undine validate` in which any loss is the method's, as coarse as their limits allow.

use crate::support::*;

#[test]
fn an_eddy_keeps_turning_with_either_method() {
    assert_valid("eddy");
    assert_valid("eddy --set solver.method=dfsph");
}

#[test]
fn waves_keep_their_height() {
    assert_valid("standing-wave small-wave --set fluid.spacing=0.014");
}

#[test]
fn still_water_comes_to_rest() {
    assert_valid("still-water --set domain.max=[0.24,0.45,0.15]");
}

#[test]
fn vortices_decay_at_their_rate_whatever_the_pressure() {
    assert_valid("taylor-green");
    assert_valid("taylor-green-deep --set fluid.spacing=0.0125");
}

#[test]
fn a_dam_break_and_a_spinning_blob_gain_no_energy() {
    assert_valid("dam-energy --set fluid.spacing=0.025");
    assert_valid("spinning-blob");
}

#[test]
fn an_eddy_fits_the_part_of_its_fill_that_is_in_the_tank() {
    let hash_with = |fill: &str| {
        let text = format!(
            "domain.max = [0.2, 0.3, 0.1]\nfluid.spacing = 0.02\nfill = [{{ {fill}, eddy = [0, 0, 0.1] }}]"
        );
        session(&text, &[]).simulation.state_hash().unwrap()
    };
    assert_eq!(hash_with("min = [-1, -1, -1], max = [1, 0.2, 1]"), hash_with("max = [0.2, 0.2, 0.1]"));
}

/// It would need a suction of 0.147 ρω²L², which is five times what the air allows.
#[test]
fn a_blob_that_spins_too_fast_for_the_air_to_hold_keeps_its_momentum() {
    let text = "domain = { max = [1, 1, 0.07], periodic = ['z'], gravity = [0, 0, 0] }\nfluid.spacing = 0.01\n\
                fill = [{ min = [0.4, 0.4, 0], max = [0.6, 0.6, 0.07], spin = [0, 0, 300] }]";
    let mut session = session(text, &[]);
    let start = session.simulation.summary().unwrap();
    let particles = particles_at(&mut session, 0.002);
    session.run_to(0.004).unwrap();
    let end = session.simulation.summary().unwrap();
    let least = particles.iter().map(|particle| particle.pressure).fold(0.0, f32::min);
    assert!((-101_400.0..-90_000.0).contains(&least), "{least} Pa");
    assert_within("its angular momentum", end.angular_momentum.z / start.angular_momentum.z - 1.0, 0.01);
    let share = (end.energy + end.elastic_energy) / (start.energy + start.elastic_energy);
    assert!((0.9..1.01).contains(&share), "{share}");
}

#[test]
fn spheres_of_nearly_the_liquids_density_reach_the_surface_and_the_floor() {
    let text = "domain.max = [0.7, 0.8, 0.4]\nfluid.spacing = 0.02\nfill = [{ max = [0.7, 0.6, 0.4] }]\n\
                solid = [{ center = [0.18, 0.2, 0.2], radius = 0.1, density = 950 },
                         { center = [0.52, 0.4, 0.2], radius = 0.1, density = 1050 }]";
    let mut session = session(text, &[]);
    session.run_to(3.2).unwrap();
    let [light, heavy] = [0, 1].map(|solid| session.report().unwrap().solids[solid].position[1]);
    assert!(light > 0.6 - 0.125 && heavy < 0.125, "{light} and {heavy}");
}

/// Its crest lies 6 cm above the tank's level.
const SIPHON: &str = r#"
domain = { max = [0.3, 0.3, 0.07], periodic = ["z"], open = ["-y"] }
fluid.spacing = 0.01
fill = [{ max = [0.2, 0.2, 0.07] }, { min = [0.16, 0, 0], max = [0.3, 0.26, 0.07] }]
solid = [{ min = [-1, -1, -1], max = [0.24, 0.08, 1] }, { min = [0.21, -1, -1], max = [0.24, 0.21, 1] },
         { min = [0.13, 0.12, -1], max = [0.16, 1, 1] }, { min = [0.13, 0.26, -1], max = [1, 1, 1] }]
probe = [{ name = "level", kind = "height", at = [0.05, 0.08, 0.03] }, { name = "crest", at = [0.225, 0.24, 0.03] }]
"#;

#[test]
fn a_siphon_runs_on_as_much_suction_as_the_air_allows() {
    let run = |set: &[&str]| {
        let mut session = session(SIPHON, set);
        session.run_to(0.25).unwrap();
        let rows = session.simulation.take_rows().unwrap();
        (rows[rows.len() - 1][1] - rows[0][1], mean(rows[rows.len() / 2..].iter().map(|row| row[2])))
    };
    for method in ["solver.method=wcsph", "solver.method=dfsph"] {
        let (rise, crest) = run(&[method]);
        // At least the weight of the liquid above the level, and at most the head that the long leg gives the narrower crest.
        assert!(rise < -0.02 && (-3200.0..-400.0).contains(&crest), "{method}: {rise} m, {crest} Pa");
    }
    let (rise, crest) = run(&["domain.air_pressure=0"]);
    assert!(rise > -0.005 && crest >= 0.0, "{rise} m, {crest} Pa");
}

#[test]
fn a_siphon_delivers_bernoullis_flow() {
    assert_valid("siphon");
}

/// Its mouth is in a pool, and its lid 0.2 m above that.
#[test]
fn an_upturned_cup_holds_its_water_at_rest() {
    let text = "domain = { max = [0.2, 0.32, 0.07], periodic = ['z'] }\nfluid.spacing = 0.01\n\
                solid = [{ min = [0.08, 0.04, -1], max = [0.1, 1, 1] }, { min = [-1, 0.28, -1], max = [0.1, 1, 1] }]\n\
                fill = [{ max = [0.2, 0.08, 0.07] }, { max = [0.08, 0.28, 0.07] }]\nprobe = [{ name = 'p', at = [0.03, 0.23, 0.03] }]";
    let mut session = session(text, &[]);
    session.run_to(2.0).unwrap();
    let rows = session.simulation.take_rows().unwrap();
    let pressure = mean(rows[rows.len() / 2..].iter().map(|row| row[1]));
    assert_within("the suction in a cup", pressure / (-9810.0 * 0.15) - 1.0, 0.1);
    assert_within("its rms speed", session.simulation.summary().unwrap().rms_speed, 0.02);
}

/// Torricelli's vacuum: the liquid shrinks by 5% in a tank that it had filled.
#[test]
fn a_vacuum_opens_above_the_liquid_in_a_sealed_tank() {
    let text = "domain.max = [0.12, 0.307, 0.1]\nfluid.spacing = 0.015\nfill = [{}]\n\
                event = [{ at = 0.1, set = { fluid.ro0 = 1050 } }]\nprobe = [{ name = 'floor', at = [0.06, 0, 0.05] }]";
    let mut session = session(text, &[]);
    let depth = 2.0 * centre(&particles_at(&mut session, 2.0)).y;
    let rows = session.simulation.take_rows().unwrap();
    let floor = mean(rows[3 * rows.len() / 4..].iter().map(|row| row[1]));
    assert_within("the depth under a vacuum", depth / (0.307 / 1.05) - 1.0, 0.02);
    assert_within("the weight on the floor", (floor + 101_325.0) / (9810.0 * 0.307) - 1.0, 0.1);
    assert_within("its rms speed", session.simulation.summary().unwrap().rms_speed, 0.02);
}
