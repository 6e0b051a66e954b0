//! Sliders, events and edits while the liquid runs.

use glam::DVec3;
use undine::param::{Value, domain, fluid, solver};
use undine::render::{Gl, Sharing, Wish};
use undine::runner::{FileRequest, Request, Runner, Snapshot};
use undine::session::{Applied, Checkpoint, Command, Session, Start};

use crate::support::*;

const POOL: &str = "domain.max = [0.3, 0.6, 0.24]\nfluid.spacing = 0.015\n[[fill]]\nmax = [0.3, 0.18, 0.24]";

fn level_after(session: &mut Session, seconds: f64) -> f64 {
    2.0 * centre(&particles_at(session, session.seconds() + seconds)).y
}

fn limited(session: &Session) -> Vec<&'static str> {
    let simulation = &session.simulation;
    simulation
        .live
        .limits(&simulation.model, &session.settings)
        .iter()
        .map(|limit| limit.param.name)
        .collect()
}

#[test]
fn halving_ro0_doubles_the_volume_gently() {
    for h in ["fluid.h=auto", "fluid.h=0.0345"] {
        let mut session = session(POOL, &[h]);
        session.apply(Command::Set(&fluid::ro0, Value::Number(500.0))).unwrap();
        for _ in 0..30 {
            level_after(&mut session, 0.05);
            // At once, the change would throw the liquid about at several times its fall speed of 1.9 m/s.
            assert!(session.simulation.summary().unwrap().rms_speed < 0.5);
        }
        assert_within(&format!("volume at half ro0, {h}"), level_after(&mut session, 0.3) / 0.36 - 1.0, 0.04);
        assert_eq!(limited(&session), if h.ends_with("auto") { vec![] } else { vec!["h"] });
    }
}

#[test]
fn changing_h_keeps_the_volume_and_the_calm() {
    for (h, is_limited) in [(0.001, true), (0.031, false), (0.045, false), (0.059, false), (5.0, true)] {
        let mut session = session(POOL, &[]);
        session.apply(Command::Set(&fluid::h, Value::Number(h))).unwrap();
        assert_within(&format!("volume at h = {h}"), level_after(&mut session, 1.0) / 0.18 - 1.0, 0.04);
        // A wide h stirs the lattice, to 0.04 m/s after half a second.
        level_after(&mut session, 1.0);
        assert_within(
            &format!("rms speed at h = {h}"),
            session.simulation.summary().unwrap().rms_speed,
            0.03,
        );
        assert_eq!(!limited(&session).is_empty(), is_limited);
        assert!(is_limited || (session.simulation.live.h() - h).abs() < 1e-9);
    }
}

#[test]
fn ro0_stops_before_the_tank_overfills() {
    let mut session = session(POOL, &["fluid.spacing=0.02"]);
    session.apply(Command::Set(&fluid::ro0, Value::Number(1.0))).unwrap();
    assert!((0.5..0.6).contains(&level_after(&mut session, 3.0)));
    assert_eq!(limited(&session), ["ro0"]);
    assert!(session.simulation.summary().unwrap().mean_compression < 0.01);
}

#[test]
fn the_default_stiffness_follows_gravity_up_and_back_down() {
    let mut session = session(POOL, &["fluid.spacing=0.02"]);
    let usual = session.simulation.live.k;
    session.apply(Command::Set(&domain::gravity, Value::Vector(DVec3::new(0.0, -98.1, 0.0)))).unwrap();
    session.run_to(1.0).unwrap();
    assert!(session.simulation.summary().unwrap().mean_compression < 0.01);
    session.apply(Command::Set(&domain::gravity, domain::gravity.default())).unwrap();
    session.run_to(5.0).unwrap();
    // The pool still sloshes, which counts too.
    assert_within("its stiffness", session.simulation.live.k / usual - 1.0, 0.1);
}

#[test]
fn no_sequence_of_slider_moves_blows_up() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut session = session(["dam-break", "classic"][seed as usize % 2], &["fluid.particles=1200"]);
        for _ in 0..60 {
            // Mostly the very ends of each range.
            let share = [0.0, 1.0, random.f64()][random.usize(0..3)];
            let between = |low: f64, high: f64| Value::Number(low * (high / low).powf(share));
            let (param, value) = match random.u8(0..9) {
                0 => (&fluid::h, between(1e-3, 1.0)),
                1 => (&fluid::ro0, between(1.0, 1e5)),
                2 => (&fluid::k, between(1e-3, 1e7)),
                3 => (&fluid::viscosity, between(1e-6, 1e3)),
                4 => (&solver::compression, between(1e-5, 0.2)),
                5 => (
                    &domain::gravity,
                    Value::Vector(DVec3::from_array([(); 3].map(|()| 200.0 * share * (random.f64() - 0.5)))),
                ),
                6 => (&domain::friction, Value::Number(share)),
                7 => (&domain::speed_loss, Value::Number(share)),
                _ => ([&fluid::h, &fluid::k][random.usize(0..2)], Value::Auto),
            };
            session.apply(Command::Set(param, value)).unwrap();
            session
                .simulation
                .advance(random.u64(1..120))
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            // A fall through the whole tank under the strongest gravity gives 35 m/s.
            let speed = session.simulation.summary().unwrap().rms_speed;
            assert!(speed < 35.0, "seed {seed}: {speed} m/s after {} = {value}", param.key);
        }
        let now = session.seconds();
        let particles = particles_at(&mut session, now);
        assert_in_tank(&session, &particles);
    }
}

#[test]
fn an_event_is_the_slider_moved_at_that_time_and_a_reset_undoes_it() {
    let mut timed = session(&format!("{POOL}\n[[event]]\nat = 0.05\nset = {{ fluid.ro0 = 700 }}"), &[]);
    let mut by_hand = session(POOL, &[]);
    by_hand.run_to(0.05).unwrap();
    by_hand.apply(Command::Set(&fluid::ro0, Value::Number(700.0))).unwrap();
    [&mut timed, &mut by_hand].into_iter().for_each(|session| session.run_to(0.1).unwrap());
    assert_eq!(timed.simulation.state_hash(), by_hand.simulation.state_hash());

    assert_eq!(
        [timed.apply(Command::Reset), by_hand.apply(Command::Reset)],
        [Ok(Applied::Restarted), Ok(Applied::Restarted)]
    );
    assert_eq!((timed.settings.fluid.ro0, by_hand.settings.fluid.ro0), (1000.0, 700.0));
}

#[test]
fn an_edit_restarts_only_when_it_must_and_a_bad_one_keeps_the_run() {
    let edit = |set: &[&str]| Command::Edit(Box::new(scene(POOL, set)));
    let mut session = session(POOL, &[]);
    session.run_to(0.01).unwrap();
    session.apply(Command::Set(&domain::friction, Value::Number(0.5))).unwrap();
    assert_eq!(session.apply(edit(&["fluid.viscosity=3", "output.fps=10"])), Ok(Applied::Live));
    assert_eq!((session.settings.fluid.viscosity, session.settings.domain.friction), (3.0, 0.5));

    assert!(session.apply(edit(&["fluid.spacing=0.2", "fluid.viscosity=5"])).is_err());
    assert!(session.seconds() >= 0.01);
    assert_eq!(session.apply(edit(&["fluid.particles=1000", "fluid.viscosity=5"])), Ok(Applied::Restarted));
    assert_eq!(session.settings.fluid.viscosity, 5.0);
    assert!(
        session.seconds() == 0.0
            && session.simulation.count() < 1300
            && session.settings.domain.friction == 0.5
    );
}

#[test]
fn the_windows_runner_pauses_steps_stops_at_a_fault_and_resets() {
    let gl = Gl::headless(&gpu().device).unwrap();
    let sharing = Sharing::open(&gl, &gpu().device, Wish::Copy).unwrap();
    let tiny = "domain.max = [0.016, 0.01, 0.006]\nfluid = { particles = 500, ro0 = 0.1 }";
    let mut runner =
        Runner::start(&sharing.gpu, Start::Scene(model(tiny, &["fluid.viscosity=0"]).into()), || {});
    let mut after = |requests: &[Request], holds: &dyn Fn(&Snapshot) -> bool| {
        requests.iter().for_each(|request| runner.send(request.clone()));
        let mut snapshots = (0..20_000).filter_map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            runner.snapshot()
        });
        snapshots.find(holds).expect("the runner never got there")
    };
    let vertices = sharing.vertices(&gl, after(&[], &|_| true).capacity).unwrap();
    after(&[Request::Pause(true), Request::Attach(0, vertices.writer.clone())], &|now| now.stage.is_some());
    let stepped = after(&[Request::Step], &|now| now.seconds > 0.0);
    assert!(stepped.paused && (stepped.seconds / stepped.measures.time_step - 1.0).abs() < 1e-6);

    let set_viscosity = |value| Request::Command(Command::Set(&fluid::viscosity, Value::Number(value)));
    let stopped = after(&[set_viscosity(1e6), Request::Pause(false)], &|now| now.fault.is_some());
    assert!(stopped.paused && stopped.fault.unwrap().message.contains("the viscosity makes the time step"));
    let again = after(&[set_viscosity(0.0), Request::Command(Command::Reset)], &|now| now.run == 1);
    assert!(again.fault.is_none() && !again.paused && again.seconds == 0.0);
}

#[test]
fn the_window_rewinds_and_goes_on_to_the_same_bits() {
    let text = "fluid.particles = 1000\nsolid = [{ radius = 0.1, density = 400 }]\nevent = [{ at = 0.02, set = { fluid.ro0 = 800 } }]";
    let mut runner = Runner::start(&gpu(), Start::Scene(model(text, &[]).into()), || {});
    let after = |runner: &mut Runner, request: Request, is_done: &dyn Fn(&Snapshot) -> bool| {
        runner.send(request);
        let start = std::time::Instant::now();
        loop {
            assert!(!runner.has_failed() && start.elapsed().as_secs() < 200);
            match runner.snapshot() {
                Some(snapshot) if is_done(&snapshot) => return snapshot,
                _ => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
    };
    let step_to = |runner: &mut Runner, mut now: Snapshot, time: f64| {
        while now.seconds < time {
            let before = now.seconds;
            now = after(runner, Request::Step, &|next| next.seconds > before);
        }
        now
    };
    let first = after(&mut runner, Request::Pause(true), &|_| true);
    let end = step_to(&mut runner, first, 0.1).seconds;
    let back = after(&mut runner, Request::Rewind(0.0), &|now| now.seconds == 0.0);
    assert!(back.history == (0.0..=end) && back.settings.fluid.ro0 == 1000.0);
    assert_eq!(after(&mut runner, Request::Rewind(end), &|now| now.seconds == end).settings.fluid.ro0, 800.0);
    let back = after(&mut runner, Request::Rewind(0.0), &|now| now.seconds == 0.0);
    let folder = tempfile::tempdir().unwrap();
    let (frames, checkpoint) = (folder.path().join("frames"), folder.path().join("a.undine"));
    runner.send(Request::File(FileRequest::StartFrames(frames.clone())));
    step_to(&mut runner, back, 0.15);
    runner.send(Request::File(FileRequest::Checkpoint(checkpoint.clone())));

    let mut straight = session(text, &[]);
    straight.run_to(0.15).unwrap();
    let (shown, hash) = (runner.stop().unwrap(), |session: &Session| session.report().unwrap().state_hash);
    let resumed = Session::resume(&gpu(), &Checkpoint::open(&checkpoint, &[]).unwrap()).unwrap();
    assert!(hash(&shown) == hash(&straight) && hash(&resumed) == hash(&straight));
    assert!(frames.join("particles_0004.vtk").exists() && !frames.join("particles_0005.vtk").exists());
}
