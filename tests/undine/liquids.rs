//! Thick liquids, surface tension, several liquids and dye.

use glam::DVec3;
use undine::param::{MATERIAL_PARAMS, Value, domain, fluid, solver};
use undine::scene::{Location, SceneSource};
use undine::session::{Checkpoint, Command, Session};
use undine::sim::{Frame, Sample};

use crate::support::*;

fn frame_at(session: &mut Session, time: f64) -> Frame {
    session.run_to(time).unwrap();
    session.simulation.frame(time).unwrap()
}

#[test]
fn layers_a_swinging_drop_and_dye_pass_their_accuracy_cases() {
    assert_valid("layers --set fluid.spacing=0.0125");
    assert_valid("rayleigh dye");
}

#[test]
fn a_thick_blob_keeps_its_spin_and_its_step() {
    let text = "domain.gravity = [0, 0, 0]\nfluid = { spacing = 0.01, k = 25 }\nfill = [
        { min = [0.7, 0.42, 0.25], max = [0.86, 0.5, 0.35], velocity = [0.1, 0, 0] },
        { min = [0.7, 0.5, 0.25], max = [0.86, 0.58, 0.35], velocity = [-0.1, 0, 0] }]";
    let spin = |particles: &[Sample]| {
        let middle = centre(particles);
        mean(particles.iter().map(|p| (p.position.as_dvec3() - middle).cross(p.velocity.as_dvec3()).z))
    };
    let water_step = session(text, &[]).simulation.clock.step();
    for viscosity in ["fluid.viscosity=1", "fluid.viscosity=30", "fluid.viscosity=1000"] {
        let mut session = session(text, &[viscosity]);
        let before = spin(&particles_at(&mut session, 0.0));
        assert_within(
            &format!("angular momentum at {viscosity}"),
            spin(&particles_at(&mut session, 0.6)) / before - 1.0,
            0.02,
        );
        // The step may shorten to save one stage, which at worst leaves two thirds of it.
        assert!(session.simulation.clock.step() >= water_step * 2.0 / 3.0);
    }
}

#[test]
fn a_weightless_cube_becomes_a_sphere_where_it_is() {
    let mut session = session(
        "domain = { max = [0.02, 0.02, 0.02], gravity = [0, 0, 0] }\nfluid = { preset = 'water', spacing = 0.0005 }
         fill = [{ min = [0.007, 0.007, 0.007], max = [0.013, 0.013, 0.013] }]",
        &[],
    );
    let particles = particles_at(&mut session, 0.3);
    let (middle, radius) = (centre(&particles), 0.006 * (0.75 / std::f64::consts::PI).cbrt());
    assert_within("its drift, in radii", middle.distance(DVec3::splat(0.01)) / radius, 0.001);
    // A cube's corners are at 1.4, and a sphere's outermost particles half a spacing, or 0.07, inside it.
    let farthest = particles.iter().map(|p| p.position.as_dvec3().distance(middle)).fold(0.0, f64::max);
    assert_within("its farthest particle, in radii", farthest / radius - 1.0, 0.12);
}

#[test]
fn a_drop_spreads_as_far_as_it_wets_a_wall_or_a_solid() {
    let text = "domain = { max = [0.02, 0.012, 0.02], gravity = [0, -0.5, 0] }\nfluid = { preset = 'water', spacing = 0.0005, viscosity = 0.01 }
                fill = [{ min = [0.0075, 0, 0.0075], max = [0.0125, 0.003, 0.0125] }]";
    for floor in
        [&[][..], &["domain.min=[0, -0.002, 0]", "solid.0.min=[-1, -1, -1]", "solid.0.max=[1, 0, 1]"]]
    {
        let [beaded, square, spread] = ["fluid.wetting=0.15", "fluid.wetting=0.5", "fluid.wetting=0.85"]
            .map(|wetting| centre(&particles_at(&mut session(text, &[floor, &[wetting]].concat()), 0.15)).y);
        // Half a sphere of this volume has its centre of mass at 3/8 of its radius.
        assert_within(
            "a drop at 90°, its height",
            square / (0.375 * (75e-9 * 1.5 / std::f64::consts::PI).cbrt()) - 1.0,
            0.2,
        );
        assert!(beaded > 1.15 * square && square > 1.15 * spread, "{beaded} {square} {spread}");
    }
}

#[test]
fn oil_ends_on_top_and_dye_is_conserved() {
    let mut session = session(
        "oil-and-water",
        &[
            "fluid.particles=4000",
            "fill.0.dye=0",
            "fill.2.min=[0.6, 0, 0]",
            "fill.2.max=[0.8, 0.2, 0.4]",
            "fill.2.dye=1",
            "fluid.dye_diffusion=0.002",
        ],
    );
    let dye = |frame: &Frame| frame.reals("dye").iter().map(|dye| f64::from(*dye)).sum::<f64>();
    let (before, after) = (frame_at(&mut session, 0.0), frame_at(&mut session, 4.0));
    assert_within("dye", dye(&after) / dye(&before) - 1.0, 0.001);
    assert!(
        after
            .wholes("liquid")
            .iter()
            .zip(after.reals("dye"))
            .all(|(liquid, dye)| (0.0..0.9).contains(dye) && (*liquid == 0 || *dye == 0.0))
    );
    let oil = after.particles.iter().zip(after.wholes("liquid")).filter(|(_, liquid)| **liquid == 1);
    assert!(mean(oil.map(|(particle, _)| f64::from(particle.position.y > 0.33))) > 0.95);
}

/// A step in concentration spreads as an error function, whose first moment has moved by D t.
#[test]
fn dye_diffuses_at_its_rate() {
    let mut session = session(
        "domain = { max = [0.4, 0.1, 0.1], gravity = [0, 0, 0], periodic = ['y', 'z'] }\nfluid = { spacing = 0.01, dye_diffusion = 0.001 }
         fill = [{}, { max = [0.2, 0.1, 0.1], dye = 1 }]",
        &[],
    );
    let mut moment = |time| {
        let frame = frame_at(&mut session, time);
        0.4 * mean(
            frame.particles.iter().zip(frame.reals("dye")).map(|(p, dye)| f64::from(p.position.x * dye)),
        )
    };
    let before = moment(0.0);
    assert_within("dye, its spread", (moment(1.0) - before) / 0.001 - 1.0, 0.02);
}

#[test]
fn any_mix_of_their_sliders_is_stable_and_resumes_to_the_bit() {
    ["solver.method=wcsph", "solver.method=dfsph"].into_iter().for_each(walk_the_sliders);
}

fn walk_the_sliders(method: &str) {
    let text = "domain.max = [0.3, 0.3, 0.2]\nfluid.spacing = 0.02\nliquid = { oil.preset = 'olive-oil', syrup.preset = 'honey' }
                fill = [{ max = [0.3, 0.1, 0.2], dye = 0.5 }, { max = [0.12, 0.2, 0.2], liquid = 'oil' }]
                emitter = [{ at = [0.25, 0.25, 0.1], direction = [0, -1, 0], radius = 0.02, speed = 0.5, stop = 2, liquid = 'syrup' }]
                solid = [{ center = [0.18, 0.17, 0.1], radius = 0.04, density = 600 }]";
    let (mut random, mut session) = (fastrand::Rng::with_seed(7), session(text, &[method]));
    for round in 1..=40 {
        let share = random.f64();
        let (param, value) = match random.u8(..9) {
            0 => (&fluid::viscosity, 1e-3 * 1e6f64.powf(share)),
            1 => (&fluid::surface_tension, if random.bool() { 0.0 } else { 10.0 * share * share }),
            2 => (&fluid::wetting, share),
            3 => (&fluid::dye_diffusion, 1e-9 * 1e9f64.powf(share)),
            4 => (&domain::friction, share),
            5 => (MATERIAL_PARAMS[1][0], 200.0 * 20f64.powf(share)),
            6 => (MATERIAL_PARAMS[2][1], 1e-3 * 1e5f64.powf(share)),
            7 => (&solver::compression, 0.001 * 10f64.powf(share)),
            _ => (&fluid::ro0, 700.0 + 900.0 * share),
        };
        session.apply(Command::Set(param, Value::Number(value))).unwrap();
        session.run_to(0.05 * f64::from(round)).unwrap();
        let summary = session.simulation.summary().unwrap();
        assert!(
            summary.max_speed < 8.0 && summary.mean_compression < 0.03,
            "{summary:?} after {} = {value}",
            param.key
        );
    }
    let file = temporary(".undine", "");
    session.save_checkpoint(file.path()).unwrap();
    let mut resumed = Session::resume(&gpu(), &Checkpoint::open(file.path(), &[]).unwrap()).unwrap();
    let [a, b] = [&mut session, &mut resumed].map(|session| {
        (frame_at(session, 2.1).wholes("liquid").to_vec(), session.simulation.state_hash().unwrap())
    });
    assert!(a == b && a.0.contains(&2));
}

#[test]
fn a_restart_keeps_the_densities_within_their_ratio() {
    let mut session = session("fluid.spacing = 0.1\nliquid.oil.ro0 = 900\n[[fill]]\nliquid = 'oil'", &[]);
    session.apply(Command::Set(&fluid::ro0, Value::Number(5000.0))).unwrap();
    assert!(session.apply(Command::Reset).is_err_and(|error| error.to_string().contains("factor of 3")));
}

#[test]
fn a_new_run_deletes_old_surfaces_but_not_the_users_own() {
    let folder = tempfile::tempdir().unwrap();
    let run = |scene: &str| {
        let options = "--seconds 0.01 --set fluid.particles=2000 --set output.surface=true --out . --force";
        json(undine(folder.path(), &format!("run {scene} {options}")))
    };
    let [old, own] = ["oil", "smoothed"].map(|name| folder.path().join(format!("surface-{name}_0000.ply")));
    run("oil-and-water");
    std::fs::copy(&old, &own).unwrap();
    run("still");
    assert!(own.exists() && !old.exists());
}

#[test]
fn a_liquid_that_nothing_uses_is_noted() {
    let session =
        session("fluid.spacing = 0.1\nliquid = { oil = {}, oyl = {} }\n[[fill]]\nliquid = 'oil'", &[]);
    assert!(matches!(&session.simulation.model.notes[..], [note] if note.contains("liquid.oyl")));
}

#[test]
fn a_drop_at_rest_has_the_pressure_of_laplace() {
    let text = "domain = { max = [0.01, 0.01, 0.01], gravity = [0, 0, 0] }
                fluid = { preset = 'water', spacing = 0.0003, viscosity = 0.05 }\nfill = [{ radius = 0.0033 }]";
    let particles = particles_at(&mut session(text, &[]), 0.03);
    let radius = 0.0003 * (0.75 / std::f64::consts::PI * particles.len() as f64).cbrt();
    let core =
        particles.iter().filter(|p| p.position.as_dvec3().distance(DVec3::splat(0.005)) < 0.4 * radius);
    assert_within(
        "pressure in a drop",
        mean(core.map(|p| f64::from(p.pressure))) * radius / (2.0 * 0.0728) - 1.0,
        0.1,
    );
}

#[test]
fn an_event_or_a_resume_changes_a_further_liquid() {
    let mut session = session(
        "oil-and-water",
        &["fluid.particles=2000", "event.0.at=0.01", "event.0.set={ liquid.oil.preset = 'honey' }"],
    );
    let height_of_oil = |frame: Frame| {
        let oil = frame.particles.iter().zip(frame.wholes("liquid")).filter(|(_, liquid)| **liquid == 1);
        mean(oil.map(|(particle, _)| f64::from(particle.position.y)))
    };
    let (start, sunk) =
        (height_of_oil(frame_at(&mut session, 0.0)), height_of_oil(frame_at(&mut session, 1.0)));
    let file = temporary(".undine", "");
    session.save_checkpoint(file.path()).unwrap();
    let lighter =
        Checkpoint::open(file.path(), &["liquid.oil.preset=olive-oil".into(), "liquid.oil.ro0=500".into()]);
    let risen = height_of_oil(frame_at(&mut Session::resume(&gpu(), &lighter.unwrap()).unwrap(), 3.0));
    assert!(sunk < start && risen > 2.0 * start, "{start} {sunk} {risen}");
}

#[test]
fn a_save_keeps_each_liquid_as_the_panel_has_it() {
    let file = temporary(".toml", "[liquid.Oil]\nro0 = 900 # Light.\n[[fill]]\nliquid = 'oil'");
    let mut source = SceneSource::new(Location::File(file.path().into()), &[]).unwrap();
    let mut settings = source.load().unwrap().settings;
    settings.set(MATERIAL_PARAMS[1][0], Value::Number(800.0));
    settings.set(&fluid::viscosity, Value::Number(5.0));
    source.edit(&settings, None).unwrap();
    assert_eq!(source.save().unwrap().settings, settings);
    assert!(std::fs::read_to_string(file.path()).unwrap().contains("ro0 = 800 # Light."));
}

#[test]
fn a_drop_within_another_liquid_has_the_difference_of_their_tensions() {
    let text = "domain = { max = [0.009, 0.009, 0.009], gravity = [0, 0, 0] }
                fluid = { preset = 'water', spacing = 0.0003, viscosity = 0.02 }\nliquid.oil.surface_tension = 0.032
                fill = [{}, { radius = 0.003, liquid = 'oil' }]";
    let frame = frame_at(&mut session(text, &[]), 0.02);
    let pressure = |radii: std::ops::Range<f64>| {
        let within = |p: &&Sample| radii.contains(&p.position.as_dvec3().distance(DVec3::splat(0.0045)));
        mean(frame.particles.iter().filter(within).map(|p| f64::from(p.pressure)))
    };
    let jump = pressure(0.0..0.0012) - pressure(0.0048..0.0055);
    assert_within("jump of pressure", jump * 0.003 / (2.0 * (0.0728 - 0.032)) - 1.0, 0.25);
}
