//! Undine as a library: how far has a dam break's front come? `cargo run --release --example library`

use undine::gpu::{Device, Gpu};
use undine::scene::Scene;
use undine::session::Session;
use undine::sim::{DEFAULT_PARTICLES, Model};

fn main() -> undine::error::Result<()> {
    let scene = Scene::parse("mine", "fluid.spacing = 0.04\nfill = [{ max = [0.4, 0.6, 0.6] }]", &[])?;
    let gpu = Gpu::open(&Device::choose(None)?)?;
    let mut session = Session::new(&gpu, Model::new(&scene, DEFAULT_PARTICLES)?)?;
    for time in [0.1, 0.2, 0.3] {
        session.run_to(time)?;
        let particles = session.simulation.frame(time)?.particles;
        let front = particles.iter().map(|particle| particle.position.x).fold(0.0, f32::max);
        println!("t = {time} s: x = {front:.2} m");
    }
    Ok(())
}
