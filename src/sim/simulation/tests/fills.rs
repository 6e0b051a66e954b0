use std::f64::consts::PI;

use glam::DVec3;

use crate::geometry::Bounds;
use crate::scene::Scene;
use crate::sim::simulation::seed;
use crate::sim::{DEFAULT_PARTICLES, LiveValues, Model};

fn model(text: &str) -> Model {
    Model::new(&Scene::parse("test", text, &[]).unwrap(), DEFAULT_PARTICLES).unwrap()
}

fn particles(model: &Model) -> Vec<(DVec3, DVec3)> {
    let mut all = Vec::new();
    seed::for_each_particle(model, &LiveValues::new(model), |position, fill, _| {
        all.push((position + model.origin, fill.velocity));
        Ok(())
    })
    .unwrap();
    assert_eq!(all.len() as u64, model.particles);
    all
}

#[test]
fn a_box_holds_whole_layers_wherever_it_lies() {
    for corner in [0.0, 0.005, 0.1, 0.123, 0.2] {
        let text = format!(
            "fluid.spacing = 0.01\n[[fill]]\nmin = [{corner}, {corner}, {corner}]\nmax = [{0}, {0}, {0}]",
            corner + 0.4
        );
        assert_eq!(model(&text).particles, 40 * 40 * 40);
    }
    assert_eq!(model("fluid.spacing = 0.00525").particles, 76 * 114 * 114);
}

#[test]
fn round_fills_hold_their_volume() {
    for (shape, volume) in [
        ("shape = 'sphere'\ncenter = [0.5, 0.5, 0.3]\nradius = 0.2", 4.0 / 3.0 * PI * 0.008),
        ("shape = 'sphere'\ncenter = [0.5, 0, 0.3]\nradius = 0.2", 2.0 / 3.0 * PI * 0.008),
        (
            "shape = 'cylinder'\nfrom = [0.3, 0.3, 0.3]\nto = [0.7, 0.6, 0.3]\nradius = 0.15",
            PI * 0.0225 * 0.5,
        ),
    ] {
        let model = model(&format!("fluid.spacing = 0.005\n[[fill]]\n{shape}"));
        assert!((model.mass * model.particles as f64 / (1000.0 * volume) - 1.0).abs() < 0.005);
    }
}

#[test]
fn overlapping_fills_share_their_points_and_the_later_one_moves_them() {
    let model = model(
        "fluid.spacing = 0.02\ndomain.gravity = [0, 0, 0]\n\
         [[fill]]\nmax = [0.2, 0.4, 0.2]\n[[fill]]\nmin = [0.1, 0.1, 0]\nmax = [0.3, 0.2, 0.2]\nvelocity = [1, 0, 0]",
    );
    let all = particles(&model);
    assert_eq!(all.len(), 10 * 20 * 10 + 5 * 5 * 10);
    assert_eq!(all.iter().filter(|(_, velocity)| velocity.x == 1.0).count(), 10 * 5 * 10);
    assert!(all.iter().enumerate().all(|(index, a)| all[..index].iter().all(|b| a.0.distance(b.0) > 0.0199)));
}

#[test]
fn liquid_meets_each_wall_at_half_a_pitch_at_any_spacing() {
    for spacing in [0.017f64, 0.023, 0.031, 0.0449, 0.08] {
        let model = model(&format!("fluid.spacing = {spacing}\n[[fill]]\nmax = [1.6, 0.3, 0.6]"));
        let far = particles(&model).iter().fold(DVec3::ZERO, |far, particle| far.max(particle.0));
        assert!(
            (1.6 - far.x - model.lattice.pitch.x / 2.0).abs() < 1e-9
                && (0.6 - far.z - model.lattice.pitch.z / 2.0).abs() < 1e-9
        );
        assert!((model.lattice.pitch.element_product() / spacing.powi(3) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn liquid_meets_a_containers_walls_at_half_a_pitch_too() {
    let model = model(
        "fluid.spacing = 0.02\ndomain.gravity = [0, 0, 0]\nfill = [{ max = [1, 0.2, 1] }]\n\
         solid = [{ min = [0.05, 0.031, 0.1], max = [0.377, 0.5, 0.333], hollow = true }]",
    );
    let held = Bounds::around(particles(&model).iter().map(|particle| particle.0));
    let half = model.lattice.pitch / 2.0;
    assert!((held.min - half).abs_diff_eq(DVec3::new(0.05, 0.031, 0.1), 1e-9));
    assert!((held.max + half).with_y(0.0).abs_diff_eq(DVec3::new(0.377, 0.0, 0.333), 1e-9));
}

#[test]
fn a_count_is_met_within_a_layer() {
    for wanted in [3_000.0, 50_000.0, 1e6, 3e8] {
        let found = model(&format!(
            "fluid.particles = {wanted}\n[[fill]]\nmax = [0.5, 0.5, 0.5]\n[[fill]]\nshape = 'sphere'"
        ))
        .particles;
        assert!((found as f64 / wanted - 1.0).abs() < 1.6 / wanted.cbrt(), "{found} for {wanted}");
    }
}
