//! A run's folder: what is replaced there, and what never is.

use std::collections::BTreeMap;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::support::*;

const SCENE: &str = "# Mine\nfluid.particles = 500\nprobe = [{ name = 'p', at = [0, 0.1, 0.3] }]\n\
                     solid = [{ center = [1, 0.2, 0.3], radius = 0.15, density = 500 }]\n";
const LIST: &str = "undine-files.txt";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempdir().unwrap());
        folder.write("config.toml", SCENE);
        folder
    }

    /// The first release wrote it from `SCENE`, with `--seconds 0.05 --set fluid.particles=150`.
    fn released() -> Self {
        let folder = Self::new();
        for file in Path::new("tests/checkpoints/folder-1").read_dir().unwrap().flatten() {
            std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn copy(&self, from: &str, to: &str) {
        std::fs::copy(self.path(from), self.path(to)).unwrap();
    }

    #[track_caller]
    fn run(&self, arguments: &str) {
        json(undine(self.0.path(), arguments));
    }

    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = self.path(folder).read_dir().unwrap().flatten().filter(|entry| entry.path().is_file());
        entries
            .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
            .collect()
    }

    /// And that `out` is left as it was.
    #[track_caller]
    fn assert_refused(&self, arguments: &str, out: &str, expected: &str) {
        let before = self.files(out);
        assert_refused(undine(self.0.path(), &format!("{arguments} --out {out}")), 2, expected);
        assert!(self.files(out) == before);
    }
}

#[test]
fn a_forced_run_deletes_only_an_earlier_runs_files() {
    for is_listed in [true, false] {
        let folder = Folder::new();
        let mine = [
            "particles_20260101.csv",
            "surface_2024.obj",
            "particles_0001.csv",
            "solid_7.ply",
            "foam_0000.ply",
        ];
        mine.iter().for_each(|name| folder.write(name, "mine"));
        folder.run("run --seconds 0.1 --out .");
        if !is_listed {
            std::fs::remove_file(folder.path(LIST)).unwrap();
        }
        folder.write("particles_0009.vtk", "mine");
        folder.assert_refused("run --seconds 0", ".", "--force");
        folder.run("run --seconds 0 --out . --force --set output.mesh_format=obj");
        assert!(mine.iter().chain(&["particles_0009.vtk"]).all(|name| folder.read(name) == "mine"));
        assert!(["particles_0001.vtk", "solid_0.ply"].iter().all(|name| !folder.path(name).exists()));
        folder.assert_refused("run --seconds 1 --force", ".", "particles_0009.vtk, which no run");
        folder.assert_refused(
            "run --seconds 0 --force --set output.foam=true",
            ".",
            "foam_0000.ply, which no run",
        );
    }
}

#[test]
fn a_users_file_with_a_results_name_is_never_replaced() {
    for name in ["probes.csv", "poses.csv", "scene.json", "checkpoint.undine", "particles.vtk.series", LIST] {
        let folder = Folder::new();
        folder.write(name, "mine");
        folder.assert_refused("run --seconds 0 --force", ".", &format!("{name}, which no run"));
    }
}

#[test]
fn a_scene_is_never_replaced_once_it_is_the_users() {
    let folder = Folder::new();
    folder.write("scene.toml", SCENE);
    for _ in 0..2 {
        folder.run("run scene.toml --seconds 0 --out . --force");
        assert!(
            folder.read("scene.toml") == SCENE && folder.read("scene-as-run.toml").contains("\nspacing = ")
        );
    }
    assert!(!folder.path("scene-as-run-2.toml").exists());

    folder.run("run --seconds 0 --out a");
    let edited = folder.read("a/scene.toml") + "# My note\n";
    folder.write("a/scene.toml", &edited);
    folder.run("run --seconds 0 --out a --force");
    assert_eq!(folder.read("a/scene.toml"), edited);
}

#[test]
fn a_result_that_the_scene_reads_is_kept() {
    let folder = Folder::new();
    folder.run("run --seconds 0 --out a");
    folder.write("again.toml", "fluid.particles = 500\nsolid = [{ file = 'a/solid_0.ply' }]");
    folder.assert_refused("run again.toml --seconds 0 --force", "a", "the run reads a/solid_0.ply");
    for scene in ["again.toml", "config.toml"] {
        folder.run(&format!("run {scene} --seconds 0 --out a --force --set output.mesh_format=obj"));
        assert!(folder.path("a/solid_0.ply").exists());
    }
}

#[test]
fn a_checkpoint_goes_on_only_among_its_own_results() {
    let resume = "resume b/checkpoint.undine --seconds 0.3";
    for is_listed in [true, false] {
        let folder = Folder::new();
        folder.run("run --seconds 0.05 --out a --set fluid.viscosity=1");
        folder.run("run --seconds 0.2 --out b");
        folder.copy("b/checkpoint.undine", "own.undine");
        folder.copy("a/checkpoint.undine", "b/checkpoint.undine");
        if !is_listed {
            std::fs::remove_file(folder.path("b").join(LIST)).unwrap();
        }
        folder.assert_refused(resume, "b", "of another run");
        folder.assert_refused(&format!("{resume} --force"), "b", "of another run");
        folder.copy("own.undine", "b/checkpoint.undine");
        folder.run(&format!("{resume} --out b"));
    }

    // An earlier checkpoint of the same run may be put back. The later one then has no results to go on from.
    let folder = Folder::new();
    folder.run("run --seconds 0.1 --out b");
    folder.copy("b/checkpoint.undine", "early.undine");
    folder.run("resume b/checkpoint.undine --seconds 0.2 --out b");
    folder.copy("b/checkpoint.undine", "late.undine");
    folder.copy("early.undine", "b/checkpoint.undine");
    folder.run(&format!("{resume} --out b --set fluid.viscosity=1"));
    folder.copy("late.undine", "b/checkpoint.undine");
    folder.assert_refused(resume, "b", "of another run");

    std::fs::create_dir(folder.path("alone")).unwrap();
    folder.copy("late.undine", "alone/checkpoint.undine");
    folder.run("resume alone/checkpoint.undine --seconds 0.3 --out alone");
}

#[test]
fn a_folder_of_the_first_release_goes_on() {
    let folder = Folder::released();
    let before = folder.files(".");
    folder.run("resume checkpoint.undine --seconds 0.1 --out .");
    let times = |name| {
        Vec::from_iter(
            folder
                .read(name)
                .lines()
                .skip(1)
                .map(|row| row.split(',').next().unwrap().parse::<f64>().unwrap()),
        )
    };
    assert_eq!(times("poses.csv"), [0.0, 1.0, 2.0, 3.0].map(|frame| frame / 30.0));
    assert_eq!(times("probes.csv"), Vec::from_iter((0..=20).map(|row| f64::from(row) / 200.0)));
    let after = folder.files(".");
    assert!(["scene.toml", "particles_0001.vtk"].iter().all(|name| after[*name] == before[*name]));
    assert!(after["particles_0002.vtk"] != before["particles_0002.vtk"]);
}

/// As it left a run that was resumed with `output.particles = false`.
#[test]
fn poses_of_the_first_release_may_stop_with_its_frames() {
    let folder = Folder::released();
    let poses = folder.read("poses.csv");
    folder.write("poses.csv", &String::from_iter(poses.split_inclusive('\n').take(2)));
    folder.assert_refused("resume checkpoint.undine --seconds 0.1", ".", "poses.csv");
    for frame in ["particles_0001.vtk", "particles_0002.vtk"] {
        std::fs::remove_file(folder.path(frame)).unwrap();
    }
    for seconds in [0.1, 0.2] {
        folder.run(&format!(
            "resume checkpoint.undine --seconds {seconds} --out . --set output.particles=false"
        ));
    }
}

#[test]
fn tables_that_a_spreadsheet_has_saved_go_on() {
    let folder = Folder::new();
    folder.run("run --seconds 0.1 --out whole");
    let savers: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.trim_end().replace('"', ""),
        |text| {
            format!(
                "\u{feff}{}",
                text.replace(',', ";")
                    .replace('.', ",")
                    .replacen("tank,", "tank.", 7)
                    .replacen("_0,", "_0.", 7)
            )
        },
        |text| format!("My notes,,\n\n{},,\n", text.replace('\n', ",\n").to_uppercase()),
    ];
    for save in savers {
        folder.run("run --seconds 0.06 --out parts --force");
        let tables = ["probes.csv", "poses.csv"];
        tables
            .map(|name| format!("parts/{name}"))
            .iter()
            .for_each(|path| folder.write(path, &save(&folder.read(path))));
        folder.run("resume parts/checkpoint.undine --seconds 0.1 --out parts");
        for name in tables {
            assert_eq!(folder.read(&format!("parts/{name}")), folder.read(&format!("whole/{name}")));
        }
    }
    folder.write("parts/poses.csv", &folder.read("parts/poses.csv").replacen("\n0,", "\nzero,", 1));
    folder.assert_refused("resume parts/checkpoint.undine --seconds 0.2", "parts", "poses.csv: line 2");
}

#[test]
fn a_table_whose_rows_are_not_the_runs_stops_a_resume() {
    type Change = fn(&mut Vec<&str>);
    let changes: [Change; 8] = [
        |rows| rows.truncate(3),
        |rows| rows.truncate(1),
        |rows| rows.clear(),
        |rows| _ = rows.remove(2),
        |rows| rows[1..].reverse(),
        |rows| rows.push("mean,1234\n"),
        |rows| rows.push("mean,1234"),
        |rows| rows.push("99,1234\n"),
    ];
    let folder = Folder::new();
    folder.run("run --seconds 0.15 --out a");
    folder.run("resume a/checkpoint.undine --seconds 0.3 --out later");
    for (out, name) in
        [("a", "poses.csv"), ("a", "probes.csv"), ("later", "poses.csv"), ("later", "probes.csv")]
    {
        let (resume, path) =
            (format!("resume {out}/checkpoint.undine --seconds 0.31"), format!("{out}/{name}"));
        let (whole, refusal) = (folder.read(&path), format!("cannot go on in {path}"));
        let without_first: Change = |rows| _ = rows.remove(1);
        for change in changes.iter().chain((name == "poses.csv").then_some(&without_first)) {
            let mut rows = Vec::from_iter(whole.split_inclusive('\n'));
            change(&mut rows);
            folder.write(&path, &rows.concat());
            folder.assert_refused(&resume, out, &refusal);
        }
        std::fs::remove_file(folder.path(&path)).unwrap();
        folder.assert_refused(&resume, out, &refusal);
        // Half a row, as a kill leaves it.
        folder.write(&path, &(whole + "0."));
        folder.run(&format!("{resume} --out {out}"));
    }
}

#[test]
fn a_copy_of_a_checkpoint_goes_on_in_its_folder_and_stays() {
    let folder = Folder::new();
    folder.run("run --seconds 0.1 --out g");
    folder.copy("g/checkpoint.undine", "g/early.undine");
    folder.run("resume g/checkpoint.undine --seconds 0.2 --out g");
    let whole = folder.files("g");
    for force in ["", "--force"] {
        folder.run(&format!("resume g/early.undine --seconds 0.2 --out g {force}"));
        assert!(folder.files("g").iter().all(|(name, bytes)| name == LIST || whole[name] == *bytes));
        assert_eq!(folder.files("g").len(), whole.len());
    }
    folder.write("g/checkpoint.undine", "mine");
    folder.assert_refused("resume g/early.undine --seconds 0.2", "g", "checkpoint.undine, which no run");
}

#[test]
fn an_edited_scene_of_the_first_release_stays() {
    let edits: [fn(&str) -> String; 4] = [
        |text| text.replace("zoom = 1", "zoom = 2"),
        |text| text.replace("viscosity = 0.001", "viscosity = 5"),
        |text| text.replace("# h = 0.2268", "# h = 0.3268"),
        |text| format!("{text}# Ann\n"),
    ];
    for edit in edits {
        for command in ["resume checkpoint.undine --seconds 0.1", "run --seconds 0 --force"] {
            let folder = Folder::released();
            let edited = edit(&folder.read("scene.toml"));
            folder.write("scene.toml", &edited);
            folder.run(&format!("{command} --out ."));
            assert_eq!(folder.read("scene.toml"), edited);
        }
    }
    let folder = Folder::released();
    folder.run("run --seconds 0 --force --out .");
    assert!(!folder.path("scene-as-run.toml").exists());
}

#[test]
fn a_file_put_in_the_place_of_a_result_is_the_users() {
    let folder = Folder::new();
    folder.run("run --seconds 0 --out a");
    for name in ["a/probes.csv", "a/poses.csv", "a/scene.json", "a/solid_0.ply"] {
        folder.copy(name, "own");
        let own = std::fs::read(folder.path(name)).unwrap();
        folder.write(name, &String::from_utf8_lossy(&own).replace('\n', ",mine\n"));
        folder.assert_refused("run --seconds 0 --force", "a", &format!("{name}, which no run"));
        folder.copy("own", name);
    }
    std::fs::create_dir(folder.path("b")).unwrap();
    folder.copy("a/checkpoint.undine", "b/checkpoint.undine");
    folder.assert_refused("run --seconds 0 --force", "b", "checkpoint.undine, which no run");

    let released = Folder::released();
    released.write("probes.csv", "t,measured\n0,1\n");
    released.assert_refused("run --seconds 0 --force", ".", "probes.csv, which no run");
}

#[test]
fn a_solid_whose_name_ends_in_a_number_is_no_frame() {
    let folder = Folder::new();
    folder.write("config.toml", &SCENE.replace("{ center", "{ name = 'DTMB 5415', center"));
    folder.run("run --seconds 0.05 --out a");
    folder.run("resume a/checkpoint.undine --seconds 0.1 --out a");
    assert!(["a/solid_dtmb_5415.ply", "a/particles_0003.vtk"].iter().all(|name| folder.path(name).exists()));
}

#[test]
fn a_link_is_not_the_folders_own_file() {
    let folder = Folder::new();
    folder.run("run --seconds 0.05 --out e");
    let before = folder.files("e");
    let link = |name: &str, out: &str| {
        std::os::unix::fs::symlink(folder.path("e").join(name), folder.path(out).join(name)).unwrap()
    };
    let resume = "resume e/checkpoint.undine --seconds 0.1";
    std::fs::create_dir(folder.path("l")).unwrap();
    link("checkpoint.undine", "l");
    folder.assert_refused(resume, "l", "l/checkpoint.undine");
    for linked in ["checkpoint.undine", "probes.csv", LIST] {
        let out = format!("with-{linked}");
        std::fs::create_dir(folder.path(&out)).unwrap();
        let others = before.keys().filter(|name| *name != linked);
        others.for_each(|name| folder.copy(&format!("e/{name}"), &format!("{out}/{name}")));
        link(linked, &out);
        folder.assert_refused(resume, &out, "which is a link");
    }
    assert!(folder.files("e") == before);
}

#[test]
fn without_particles_a_run_still_writes_its_solids_and_their_poses() {
    let folder = Folder::new();
    folder.run("run --seconds 0.1 --out with");
    folder.run("run --seconds 0.1 --out without --set output.particles=false");
    let (with, without) = (folder.files("with"), folder.files("without"));
    assert!(["poses.csv", "scene.json", "solid_0.ply"].iter().all(|name| with[*name] == without[*name]));
    assert!(without.keys().all(|name| !name.starts_with("particles")));
}

/// Windows could not replace it.
#[test]
#[cfg(target_os = "linux")]
fn a_resumed_checkpoint_is_not_held_open() {
    let folder = Folder::new();
    folder.run("run --seconds 0 --out a");
    let path = folder.path("a/checkpoint.undine");
    let is_open = || {
        let mut descriptors = Path::new("/proc/self/fd").read_dir().unwrap().flatten();
        descriptors.any(|descriptor| descriptor.path().read_link().is_ok_and(|file| file == path))
    };
    let checkpoint = undine::session::Checkpoint::open(&path, &[]).unwrap();
    assert!(is_open());
    for _ in 0..2 {
        undine::session::Session::resume(&gpu(), &checkpoint).unwrap();
        assert!(!is_open());
    }
}

#[test]
fn a_shorter_series_of_pictures_deletes_only_undines_own() {
    let folder = Folder::new();
    let render =
        |seconds: f64| folder.run(&format!("render --seconds {seconds} --size 16x16 --out f_##.png --force"));
    render(0.1);
    folder.write("f_04.png", "mine");
    render(0.0);
    assert!(
        !folder.path("f_01.png").exists()
            && !folder.path("f_03.png").exists()
            && folder.read("f_04.png") == "mine"
    );
}

#[test]
fn files_and_columns_have_the_solids_names_as_far_as_any_file_system_takes_them() {
    let folder = Folder::new();
    let names = ["Boat", "boat", "../a b:=1", "3", "", &"ü".repeat(200)];
    let solids = names.map(|name| {
        let name = if name.is_empty() { String::new() } else { format!("name = '{name}', ") };
        format!("{{ {name}center = [1, 0.8, 0.3], radius = 0.1 }}")
    });
    folder.write("config.toml", &format!("fluid.particles = 200\nsolid = [{}]", solids.join(", ")));
    folder.run("run --seconds 0 --out a");
    let (files, poses) = (folder.files("a"), folder.read("a/poses.csv"));
    for stem in ["boat", "boat_1", "___a_b__1", "3", "4", &"ü".repeat(48)] {
        assert!(
            files.contains_key(&format!("solid_{stem}.ply"))
                && poses.contains(&format!("\"solid_{stem}.qw\"")),
            "{stem}"
        );
    }
}

/// As the first release left it, with no list.
#[test]
fn a_run_goes_on_in_a_folder_whose_poses_number_a_named_solid() {
    let folder = Folder::new();
    folder.write("config.toml", &SCENE.replace("{ center", "{ name = 'ball', center"));
    folder.run("run --seconds 0.05 --out a");
    let rows = folder.read("a/poses.csv").lines().skip(1).map(String::from).collect::<Vec<_>>();
    for name in ["a/poses.csv", "a/scene.json"] {
        folder.write(name, &folder.read(name).replace("solid_ball", "solid_0"));
    }
    std::fs::rename(folder.path("a/solid_ball.ply"), folder.path("a/solid_0.ply")).unwrap();
    std::fs::remove_file(folder.path("a").join(LIST)).unwrap();
    folder.run("resume a/checkpoint.undine --seconds 0.1 --out a");
    let poses = folder.read("a/poses.csv");
    assert!(
        poses.contains("solid_ball.x")
            && rows[..2].iter().all(|row| poses.contains(row))
            && poses.lines().count() > rows.len() + 1
    );
}
