//! The exported files, as other programs read them.

use std::process::Command;

use crate::support::*;

/// A pool 20 particles deep that flows along, under a swaying box.
const SCENE: &str = r#"
domain = { max = [0.3, 0.4, 0.2], periodic = ["x"] }
fluid.spacing = 0.01
fill = [{ max = [0.3, 0.2, 0.2], velocity = [0.3, 0, 0] }]
solid = [{ min = [0.1, 0.3, 0.1], max = [0.15, 0.35, 0.15], motion = { amplitude = [0.05, 0, 0], period = 4 } }]
output = { fps = 1, surface = true, foam = true, fields = ["velocity", "pressure", "id"] }
"#;

#[test]
fn meshio_and_vtk_read_every_format() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), temporary(".toml", SCENE));
    for (particles, meshes, seconds) in [("vtk", "ply", 1.0), ("ply", "obj", 0.01), ("csv", "ply", 0.01)] {
        let formats = format!("--set output.particle_format={particles} --set output.mesh_format={meshes}");
        json(undine(
            folder.path(),
            &format!("run {} --seconds {seconds} --out . --force {formats}", scene.path().display()),
        ));
        let mut readers = Command::new("target/python/bin/python");
        assert!(
            readers
                .arg("tests/readers.py")
                .arg(folder.path())
                .args([particles, meshes])
                .status()
                .expect("scripts/test installs it")
                .success()
        );
    }
}

#[test]
fn a_scene_in_map_coordinates_keeps_its_positions() {
    let far = glam::DVec3::new(500_000.0, 300.0, 5_400_000.0);
    let written = |low: glam::DVec3| {
        let (folder, high) = (tempfile::tempdir().unwrap(), low + 0.125);
        let text = format!(
            "domain = {{ min = {low}, max = {high} }}\nfluid.spacing = 0.0078125\n\
             output = {{ particle_format = 'csv', surface = true, mesh_format = 'obj' }}"
        );
        let scene = temporary(".toml", &text);
        json(undine(folder.path(), &format!("run {} --seconds 0 --out .", scene.path().display())));
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let point = |cells: &str| {
            let cells = Vec::from_iter(cells.split([',', ' ']).map(|cell| cell.parse().unwrap()));
            glam::DVec3::from_slice(&cells) - low
        };
        let surface = read("surface_0000.obj");
        let top =
            surface.lines().filter_map(|line| line.strip_prefix("v ")).map(point).reduce(glam::DVec3::max);
        Vec::from_iter(read("particles_0000.csv").lines().skip(1).map(point).chain(top))
    };
    let (near, far) = (written(glam::DVec3::ZERO), written(far));
    assert!(near.len() > 500 && near.len() == far.len());
    assert!(near.iter().zip(far).all(|(near, far)| near.distance(far) < 1e-6));
}
