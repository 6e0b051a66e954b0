//! The exported files, as other programs read them.

use std::process::Command;

use glam::DVec3;

use crate::support::*;

/// A pool 20 particles deep that flows along, under a swaying box.
fn scene_at(corner: DVec3) -> String {
    let [tank, pool, low, high] = [[0.3, 0.4, 0.2], [0.3, 0.2, 0.2], [0.1, 0.3, 0.1], [0.15, 0.35, 0.15]]
        .map(|point| corner + DVec3::from(point));
    format!(
        r#"
domain = {{ min = {corner}, max = {tank}, periodic = ["x"] }}
fluid.spacing = 0.01
fill = [{{ max = {pool}, velocity = [0.3, 0, 0] }}]
solid = [{{ name = "paddle", min = {low}, max = {high}, motion = {{ amplitude = [0.05, 0, 0], period = 4 }} }}]
output = {{ fps = 1, surface = true, foam = true, fields = ["velocity", "pressure", "id"] }}
"#
    )
}

/// Map coordinates.
const FAR: DVec3 = DVec3::new(500_000.0, 300.0, 5_400_000.0);

#[test]
fn meshio_and_vtk_read_every_format() {
    let (folder, near) = (tempfile::tempdir().unwrap(), DVec3::ZERO);
    for (particles, meshes, seconds, corner) in [
        ("vtk", "ply", 1.0, near),
        ("ply", "obj", 0.01, near),
        ("csv", "ply", 0.01, near),
        ("vtk", "obj", 0.01, FAR),
        ("ply", "ply", 0.01, FAR),
    ] {
        let scene = temporary(".toml", &scene_at(corner));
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
fn blender_shows_a_run_and_leaves_the_users_objects_alone() {
    let python = || Command::new("target/python/bin/python");
    if !python()
        .args(["-m", "pip", "show", "-q", "bpy"])
        .status()
        .expect("scripts/test installs it")
        .success()
    {
        return eprintln!("skipped: tests/requirements.txt has no Blender for this Python");
    }
    let (folder, scene) = (tempfile::tempdir().unwrap(), temporary(".toml", &scene_at(FAR)));
    json(undine(folder.path(), &format!("run {} --seconds 1 --out .", scene.path().display())));
    let script = temporary(".py", &undine(folder.path(), "blender-script").output().unwrap().stdout);
    let output = python().arg("tests/blender.py").args([script.path(), folder.path()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_scene_in_map_coordinates_keeps_its_positions() {
    let written = |low: DVec3| {
        let (folder, high, ball) = (tempfile::tempdir().unwrap(), low + 0.125, low + 0.1037);
        let text = format!(
            "domain = {{ min = {low}, max = {high} }}\nfluid.spacing = 0.0078125\n\
             solid = [{{ name = 'ball', center = {ball}, radius = 0.016 }}]\n\
             probe = [{{ name = 'at', kind = 'position', solid = 'ball' }}]\n\
             output = {{ particle_format = 'csv', surface = true, mesh_format = 'obj' }}"
        );
        let scene = temporary(".toml", &text);
        json(undine(folder.path(), &format!("run {} --seconds 0 --out .", scene.path().display())));
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let point = |cells: &str| {
            let cells = Vec::from_iter(cells.split([',', ' ']).map(|cell| cell.parse().unwrap()));
            DVec3::from_slice(&cells) - low
        };
        let probed = point(read("probes.csv").lines().last().unwrap().split_once(',').unwrap().1);
        assert!(probed.distance(ball - low) < 1e-6, "{probed}");
        let surface = read("surface_0000.obj");
        let top = surface.lines().filter_map(|line| line.strip_prefix("v ")).map(point).reduce(DVec3::max);
        Vec::from_iter(read("particles_0000.csv").lines().skip(1).map(point).chain(top))
    };
    let (near, far) = (written(DVec3::ZERO), written(FAR));
    assert!(near.len() > 500 && near.len() == far.len());
    assert!(near.iter().zip(far).all(|(near, far)| near.distance(far) < 1e-6));
}
