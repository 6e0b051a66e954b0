//! The commands, as a script would call them.

use std::path::Path;

use tempfile::tempdir;
use undine::scene::BUILT_IN;
use vtkio::model::{Attribute, DataSet, Vtk};

use crate::support::*;

fn files_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn run_writes_frames_and_a_scene_that_repeats_it() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| json(undine(folder.path(), &format!("run --seconds 0.11 {arguments}")));
    let (report, out) = (run("drop --set fluid.particles=3000 --out out"), folder.path().join("out"));
    assert_eq!(files_in(&out).len(), 5 + 6);
    let series: serde_json::Value =
        serde_json::from_slice(&std::fs::read(out.join("particles.vtk.series")).unwrap()).unwrap();
    assert_eq!(series["files"][4], serde_json::json!({ "name": "particles_0004.vtk", "time": 0.11 }));

    let DataSet::UnstructuredGrid { pieces, .. } = Vtk::import(out.join("particles_0004.vtk")).unwrap().data
    else {
        panic!()
    };
    let piece = pieces[0].load_piece_data(None).unwrap();
    let Attribute::Field { data_array, .. } = &piece.data.point[0] else { panic!() };
    assert_eq!(report["particles"], piece.num_points());
    assert!(
        data_array
            .iter()
            .map(|array| array.name.as_str())
            .eq(["velocity", "density", "pressure", "id", "liquid"])
    );

    assert_eq!(run("out/scene.toml")["state_hash"], report["state_hash"]);
    assert_refused(undine(folder.path(), "run drop --seconds 0 --out out"), 2, "--force");
    std::fs::write(out.join("particles_mine.vtk"), "mine").unwrap();
    assert_eq!(
        run("out/scene.toml --set output.fps=10 --out out --force")["state_hash"],
        report["state_hash"]
    );
    assert_eq!(
        files_in(&out),
        [
            "checkpoint.undine",
            "particles.vtk.series",
            "particles_0000.vtk",
            "particles_0001.vtk",
            "particles_0002.vtk",
            "particles_mine.vtk",
            "poses.csv",
            "scene-as-run.toml",
            "scene.json",
            "scene.toml",
            "undine-files.txt"
        ]
    );
}

#[test]
fn render_draws_the_run_without_changing_it() {
    let folder = tempdir().unwrap();
    let command = |name: &str| {
        undine(
            folder.path(),
            &format!("{name} dam-break --seconds 0.1 --set fluid.particles=3000 --set view.style=particles"),
        )
    };
    let mut render = command("render --out a.png --size 320x200");
    render.env_remove("DISPLAY");
    let (drawn, (width, height, rgb)) = (json(render), read_png(&folder.path().join("a.png")));
    assert_eq!(drawn["state_hash"], json(command("run"))["state_hash"]);
    assert_eq!((width, height), (320, 200));
    // The column stands at the left of the tank.
    let side = |columns: std::ops::Range<usize>| {
        blue_share(
            &rgb.chunks(3 * 320)
                .flat_map(|row| &row[3 * columns.start..3 * columns.end])
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    assert!(side(0..160) > 0.1 && side(200..320) == 0.0);

    json(command("render --out b.png --size 320x200 --sharing copy"));
    assert!(read_png(&folder.path().join("b.png")).2 == rgb);
    if drawn["sharing"] == "copy" {
        assert_refused(command("render --out c.png --sharing direct"), 1, "cannot share a buffer");
    }
    assert_refused(command("render --out a.png"), 2, "--force");
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = tempdir().unwrap();
    let command = |arguments: &str| undine(folder.path(), arguments);
    for (arguments, code, expected) in [
        ("run dam-brake --seconds 1 --out out", 2, "did you mean `dam-break`?"),
        ("run --seconds -1 --out out", 2, "from 0 to"),
        ("run --seconds nan --out out", 2, "from 0 to"),
        ("run --seconds 1 --out out --set fluid.roo=1", 2, "did you mean `ro0`?"),
        ("run --seconds 1 --out out --set fluid.ro0", 2, "KEY=VALUE"),
        ("run --seconds 1 --out out --set fill.7.radius=1", 2, "count from 0"),
        ("run --seconds 1e6 --out out", 2, "lower output.fps"),
        ("run --seconds 1 --out out --set fluid.particles=950000000", 1, "set fluid.particles to"),
        ("run --seconds 1 --out out --device abacus", 1, "the devices are 0"),
        ("render --seconds 1 --out a.bmp", 2, ".png"),
        ("render --seconds 1 --out a.png --size 0x5", 2, "WIDTHxHEIGHT"),
        ("chekc", 2, "did you mean `undine check`?"),
        ("--device cpu run still --seconds 0", 2, "put options after `run`"),
        ("bench referense", 2, "did you mean `reference`?"),
    ] {
        assert_refused(command(arguments), code, expected);
    }
    let mut no_driver = command("run --seconds 1 --out out");
    no_driver.env("OCL_ICD_VENDORS", folder.path()).env_remove("OCL_ICD_FILENAMES");
    assert_refused(no_driver, 1, "pocl-opencl-icd");
    let mut no_display = command("--screenshot a.png");
    no_display.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    assert_refused(no_display, 1, "undine render");
    assert!(files_in(folder.path()).is_empty());
}

#[test]
fn init_writes_the_checkouts_config_once_and_check_reads_it_with_no_device() {
    let folder = tempdir().unwrap();
    json(undine(folder.path(), "init"));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("config.toml")).unwrap(),
        include_str!("../../config.toml")
    );
    assert_refused(undine(folder.path(), "init drop"), 2, "already exists");

    let mut check = undine(folder.path(), "check");
    check.env("OCL_ICD_VENDORS", folder.path());
    let (checked, ran) = (json(check), json(undine(folder.path(), "run --seconds 1e-9")));
    let on_a_gpu =
        undine::session::Session::new(&as_gpu(), model(include_str!("../../config.toml"), &[])).unwrap();
    assert_eq!(checked["particles"], ran["particles"]);
    assert_eq!(checked["device_bytes"], on_a_gpu.simulation.device_bytes());
    assert!((checked["time_step"].as_f64().unwrap() / ran["seconds"].as_f64().unwrap() - 1.0).abs() < 1e-6);
}

#[test]
fn every_listed_scene_runs_on_every_listed_device() {
    let folder = tempdir().unwrap();
    let command = |arguments: &str| json(undine(folder.path(), arguments));
    let scenes = command("scenes");
    assert_eq!(scenes.as_array().unwrap().len(), BUILT_IN.len());
    for device in command("devices").as_array().unwrap().iter().filter(|device| device["obstacle"].is_null())
    {
        for scene in scenes.as_array().unwrap() {
            let report = command(&format!(
                "run {} --seconds 0.3 --set fluid.particles=3000 --device {}",
                scene["name"].as_str().unwrap(),
                device["index"]
            ));
            assert!(report["device"] == device["name"] && report["max_speed"].as_f64().unwrap() < 10.0);
        }
    }
}

#[test]
fn bench_books_the_time_to_the_stages() {
    let outcome = &json(undine(Path::new("."), "bench cpu --set fluid.spacing=0.05"))[0];
    let stages = outcome["stage_milliseconds"].as_object().unwrap();
    assert!(stages.len() == 5 && stages.values().all(|time| time.as_f64().unwrap() > 0.0));
    assert!(outcome["seconds"].as_f64().unwrap() >= 0.6);
}

#[test]
fn a_damaged_cache_entry_is_rebuilt() {
    let folder = tempdir().unwrap();
    let hash = || {
        let mut run = undine(folder.path(), "run --seconds 0.01 --set fluid.particles=1000");
        run.env("XDG_CACHE_HOME", folder.path());
        json(run)["state_hash"].clone()
    };
    let (first, cache) = (hash(), folder.path().join("undine"));
    let entry = cache.join(files_in(&cache).iter().find(|name| name.starts_with("program")).unwrap());
    let modified = || entry.metadata().unwrap().modified().unwrap();
    let written = modified();
    assert_eq!((hash(), modified()), (first.clone(), written));

    let whole = std::fs::read(&entry).unwrap();
    std::fs::write(&entry, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(hash(), first);
    assert!(entry.metadata().unwrap().len() as usize > whole.len() / 2);
}
