//! Emitters, drains and open faces.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::time::Duration;

use crate::support::*;

#[test]
fn an_emitter_delivers_its_area_times_its_speed() {
    let pool = "[[fill]]\nmax = [0.8, 0.3, 0.4]";
    for (name, radius, speed, at, fill) in [
        ("in the air", 0.05, 2.0, [0.1, 0.5, 0.2], ""),
        ("thinner than a particle", 0.008, 3.0, [0.1, 0.5, 0.2], ""),
        ("on a wall", 0.037, 1.0, [0.0, 0.5, 0.2], ""),
        ("under water", 0.045, 1.5, [0.15, 0.1, 0.2], pool),
    ] {
        let text = format!(
            "domain.max = [0.8, 0.7, 0.4]\nfluid.spacing = 0.02\n[[emitter]]\nat = {at:?}\nradius = {radius}\nspeed = {speed}\nstart = 0.1\nstop = 1.1\n{fill}"
        );
        let mut session = session(&text, &[]);
        let (start, mut fastest) = (session.simulation.count(), 0.0f64);
        session.run_to(0.09).unwrap();
        assert_eq!(session.simulation.count(), start);
        for frame in 10..20 {
            session.run_to(0.01 * f64::from(frame)).unwrap();
            fastest = fastest.max(session.simulation.summary().unwrap().max_speed);
        }
        // Liquid that a jet starts into squirts aside faster than the jet; a burst goes at the speed of sound.
        assert!(fastest < 2.0 * speed, "a burst of {fastest} m/s {name}");
        session.run_to(1.3).unwrap();
        let volume = (session.simulation.count() - start) as f64 * 0.02f64.powi(3);
        assert_within(
            &format!("emitter {name}, volume"),
            volume / (PI * radius * radius * speed) - 1.0,
            0.03,
        );
    }
}

#[test]
fn an_emitter_holds_back_when_it_is_blocked_or_the_tank_is_full() {
    let jet = "domain.max = [0.3, 0.3, 0.2]\nfluid.spacing = 0.02\n[[emitter]]\nat = [0.05, 0.1, 0.1]\nradius = 0.04\nspeed = 2\n";
    for (name, solid, room) in [
        ("a full tank", "", 0.018),
        ("a closed chamber", "[[solid]]\nmin = [0.16, -1, -1]\nmax = [0.18, 1, 1]", 0.0096),
        ("a solid around the nozzle", "[[solid]]\nmax = [0.15, 0.2, 0.2]", 0.0),
    ] {
        let mut session = session(&format!("{jet}{solid}"), &[]);
        session.run_to(4.0).unwrap();
        let (volume, summary) =
            (session.simulation.count() as f64 * 8e-6, session.simulation.summary().unwrap());
        assert!(
            (0.9 * room..=1.08 * room).contains(&volume)
                && summary.mean_compression < 0.05
                && summary.max_speed < 2.5,
            "{name}: {volume} m³, {summary:?}"
        );
    }
}

#[test]
fn a_fountain_runs_on_in_fixed_memory_and_particles_keep_their_ids() {
    let fountain = "domain.max = [0.4, 0.6, 0.4]\nfluid = { spacing = 0.02, max_particles = 1200 }\n[[emitter]]\nat = [0.2, 0.15, 0.2]\ndirection = [0.2, 1, 0]\nradius = 0.04\n";
    for way_out in [
        "domain.open=[-y]",
        "drain.0.max=[0.4, 0.05, 0.4]",
        "drain.0={ file = 'builtin:ramp.obj', position = [-2.5, -0.46, -0.5] }",
    ] {
        let mut session = session(fountain, &[way_out]);
        session.run_to(5.0).unwrap();
        let before = session.simulation.frame(5.0).unwrap();
        session.run_to(5.003).unwrap();
        let after = session.simulation.frame(5.003).unwrap();
        let places: HashMap<_, _> = before.wholes("id").iter().zip(&before.particles).collect();
        assert!(
            places.len() == before.wholes("id").len() && (300..1100).contains(&places.len()),
            "{} with {way_out}",
            places.len()
        );
        assert!(
            f64::from(*before.wholes("id").iter().max().unwrap()) > 0.97 * PI * 0.0016 * 2.0 * 5.0 / 8e-6
        );
        let moves: Vec<_> = after
            .wholes("id")
            .iter()
            .zip(&after.particles)
            .filter_map(|(id, now)| Some(places.get(id)?.position.distance(now.position)))
            .collect();
        assert!(moves.len() > places.len() * 9 / 10 && moves.iter().all(|&moved| moved < 0.015));
    }
}

#[test]
fn a_run_with_everything_in_it_repeats_bit_for_bit() {
    let set = [
        "fluid.particles=2000",
        "solid.1={ radius = 0.06, center = [0.9, 0.2, 0.2], density = 300 }",
        "domain.motion.rpm=1",
    ];
    let (mut straight, mut watched) = (session("water-wheel", &set), session("water-wheel", &set));
    straight.run_to(0.8).unwrap();
    while watched.seconds() < 0.8 {
        watched.advance_toward(0.8, Duration::from_millis(3)).unwrap();
        watched.simulation.frame(watched.seconds()).unwrap();
    }
    let [straight, watched] = [straight, watched].map(|session| session.report().unwrap());
    assert!(straight.solids[0].spin[2] < -0.5);
    assert_eq!(
        (straight.state_hash, straight.solids[1].position),
        (watched.state_hash, watched.solids[1].position)
    );
}

#[test]
fn a_drain_thinner_than_a_spacing_empties_the_tank() {
    for drain in ["max = [0.1, 0.002, 0.1]", "from = [0.1, -0.1, 0.1], to = [0.1, 0.002, 0.1], radius = 0.05"]
    {
        let text = format!(
            "domain.max = [0.2, 0.2, 0.2]\nfluid.spacing = 0.02\nfill = [{{ max = [0.2, 0.1, 0.2] }}]\ndrain = [{{ {drain} }}]"
        );
        let left = particles_at(&mut session(&text, &[]), 1.5).len();
        assert!(left < 500 / 3, "{drain}: {left}");
    }
}
