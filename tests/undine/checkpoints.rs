//! Checkpoints, and the faults that they are for.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::tempdir;
use undine::output::{Archive, ArchiveWriter};

use crate::support::*;

/// With one of everything that has a state.
const SCENE: &str = r#"
domain = { max = [0.5, 0.4, 0.3], motion = { file = "shake.csv" } }
fluid.spacing = 0.025
output = { fps = 20, foam = true, probe_rate = 1000 }
fill = [{ max = [0.5, 0.15, 0.3] }]
solid = [{ name = "block", file = "my block.obj", scale = 0.1, position = [0.25, 0.17, 0.1], density = 500 }]
emitter = [{ at = [0.08, 0.3, 0.15], direction = [1, -1, 0], radius = 0.03, speed = 1.5 }]
drain = [{ min = [0.42, 0, 0], max = [0.5, 0.04, 0.1] }]
probe = [{ name = "p", at = [0, 0.05, 0.1] }, { name = "f", kind = "force", solid = "block" }]
event = [{ at = 0.1, set = { fluid.ro0 = 800 } }, { at = 0.2, set = { fluid.viscosity = 1, domain.gravity = [1, -9, 0] } }]
"#;

fn write_scene(folder: &Path) {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let block = obj(&corners, &[vec![0, 2, 1], vec![0, 1, 3], vec![0, 3, 2], vec![1, 2, 3]]);
    for (name, text) in
        [("config.toml", SCENE), ("shake.csv", "t,x,rz\n0,0,0\n1,0.05,5\n"), ("my block.obj", &block)]
    {
        std::fs::write(folder.join(name), text).unwrap();
    }
}

/// All but those whose bytes depend on the order of the foam, or on where the scene's files were.
fn results(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let file = |entry: std::fs::DirEntry| {
        let (name, mut bytes) =
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
        if name.starts_with("foam") {
            let mut records: Vec<_> = bytes.rchunks(16).collect();
            records.sort_unstable();
            bytes = records.concat();
        } else if ["checkpoint.undine", "scene.toml", "undine-files.txt"].contains(&name.as_str()) {
            bytes.clear();
        }
        (name, bytes)
    };
    folder.read_dir().unwrap().flatten().map(file).collect()
}

#[track_caller]
fn assert_same_results(a: &Path, b: &Path) {
    let (a, b) = (results(a), results(b));
    assert_eq!(Vec::from_iter(a.keys()), Vec::from_iter(b.keys()));
    a.iter().for_each(|(name, bytes)| assert!(*bytes == b[name], "{name} differs"));
}

#[test]
fn a_resumed_run_has_the_bits_and_files_of_a_whole_one() {
    let folder = tempdir().unwrap();
    let (path, run) = (folder.path(), |arguments: &str| json(undine(folder.path(), arguments)));
    write_scene(path);
    let whole = run("run --seconds 0.4 --out whole --set output.checkpoint_every=0.07");
    assert_eq!(run("run --seconds 0.4")["state_hash"], whole["state_hash"]);
    run("run --seconds 0 --out parts");
    ["config.toml", "shake.csv", "my block.obj"]
        .iter()
        .for_each(|name| std::fs::remove_file(path.join(name)).unwrap());
    // Between frames and while ro0 eases in; then on a frame and an event.
    for seconds in [0.123, 0.2, 0.2, 0.4] {
        run(&format!("resume parts/checkpoint.undine --seconds {seconds} --out parts"));
    }
    let again = run("resume parts/checkpoint.undine --seconds 0.4");
    assert!(again["state_hash"] == whole["state_hash"] && again["solids"] == whole["solids"]);
    assert_same_results(&path.join("whole"), &path.join("parts"));

    let variant = run("resume parts/checkpoint.undine --seconds 0.5 --out variant --set fluid.viscosity=3");
    assert_ne!(variant["state_hash"], run("resume parts/checkpoint.undine --seconds 0.5")["state_hash"]);
    assert!(
        path.join("variant/particles_0002.vtk").exists() && !path.join("variant/particles_0003.vtk").exists()
    );
    for (arguments, expected) in [
        ("0.5 --out whole", "--force"),
        ("0.1", "past --seconds"),
        ("0.5 --set fluid.spacing=0.1", "fixed for the run"),
        ("0.5 --set fluid.viscocity=1", "did you mean `fluid.viscosity`"),
    ] {
        assert_refused(
            undine(path, &format!("resume parts/checkpoint.undine --seconds {arguments}")),
            2,
            expected,
        );
    }
}

#[test]
fn signals_at_random_moments_lose_nothing() {
    let (folder, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(6));
    let path = folder.path();
    write_scene(path);
    json(undine(path, "run --seconds 0 --out parts --set output.checkpoint_every=0.02"));
    let resume = |seconds: f64| {
        undine(path, &format!("resume parts/checkpoint.undine --seconds {seconds} --out parts"))
    };
    let stamp = || path.join("parts/checkpoint.undine").metadata().unwrap().modified().unwrap();
    for signal in ["-KILL", "-TERM", "-KILL", "-KILL", "-INT", "-KILL", "-KILL"] {
        let (before, deadline) = (stamp(), Instant::now() + Duration::from_secs(200));
        let mut child = resume(100.0).stderr(Stdio::null()).spawn().unwrap();
        while stamp() == before {
            assert!(Instant::now() < deadline && child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(random.u64(0..120)));
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), (signal != "-KILL").then_some(1));
    }
    let reached = undine::session::Checkpoint::open(&path.join("parts/checkpoint.undine"), &[])
        .unwrap()
        .clock()
        .seconds();
    let whole = json(undine(path, &format!("run --seconds {} --out whole", reached + 0.01)));
    assert_eq!(json(resume(reached + 0.01))["state_hash"], whole["state_hash"]);
    assert_same_results(&path.join("whole"), &path.join("parts"));
}

/// A limit on the size of files fails a write as a full disk does, and needs no root.
#[test]
fn a_write_that_fails_leaves_the_last_checkpoint() {
    let folder = tempdir().unwrap();
    json(undine(
        folder.path(),
        "run --seconds 0.02 --out a --set fluid.particles=100000 --set output.particles=false",
    ));
    let good = std::fs::read(folder.path().join("a/checkpoint.undine")).unwrap();
    for frames in [false, true] {
        let resume = undine(
            folder.path(),
            &format!("resume a/checkpoint.undine --seconds 0.021 --out a --set output.particles={frames}"),
        );
        let mut limited = Command::new("bash");
        limited
            .current_dir(folder.path())
            .envs(resume.get_envs().filter_map(|(name, value)| Some((name, value?))));
        limited
            .args(["-c", "trap '' XFSZ; ulimit -f 3000; exec \"$@\"", "limited"])
            .arg(resume.get_program())
            .args(resume.get_args());
        assert_refused(limited, 1, "the disk has room");
        assert!(std::fs::read(folder.path().join("a/checkpoint.undine")).unwrap() == good);
        assert!(results(&folder.path().join("a")).keys().all(|name| !name.starts_with('.')));
    }
}

const FIXTURE: &str = "tests/checkpoints/format-1.undine";

/// It was written from `SCENE` at 0.15 s. It must open in every later version.
#[test]
fn a_checkpoint_of_format_1_goes_on_as_its_scene_does() {
    let folder = tempdir().unwrap();
    write_scene(folder.path());
    // The changelog's upgrade steps: its walls had no friction, and its liquid did not start with the tank.
    let at_rest =
        SCENE.replace("0.15, 0.3] }", "0.15, 0.3], velocity = [-0.061, 0, 0], spin = [0, 0, -0.0873] }");
    std::fs::write(folder.path().join("config.toml"), at_rest).unwrap();
    let (afresh, resumed) = (
        json(undine(folder.path(), "run --seconds 0.25 --set domain.friction=0")),
        json(undine(Path::new("."), &format!("resume {FIXTURE} --seconds 0.25"))),
    );
    let ratio = |pointer: &str| {
        resumed.pointer(pointer).unwrap().as_f64().unwrap()
            / afresh.pointer(pointer).unwrap().as_f64().unwrap()
    };
    // Its first 0.15 s were those of another scheme, whose walls wore the edges off the block. That is four particles wide.
    ["/particles", "/energy"].iter().for_each(|figure| assert_within(figure, ratio(figure) - 1.0, 0.04));
    let height = |report: &serde_json::Value| report["solids"][0]["position"][1].as_f64().unwrap();
    assert_within("the block's height, in spacings", (height(&resumed) - height(&afresh)) / 0.025, 1.5);
}

fn open(path: &str) -> undine::session::Session {
    let checkpoint = undine::session::Checkpoint::open(Path::new(path), &[]).unwrap();
    undine::session::Session::resume(&gpu(), &checkpoint).unwrap()
}

/// Of a run of `SCENE`: its particles, steps and seconds; then its energy, its rms speed and how its block lies and turns.
#[track_caller]
fn assert_reports(
    what: &str,
    session: &undine::session::Session,
    counts: (u64, u64, f64),
    written: [f64; 5],
) {
    let report = session.report().unwrap();
    let block = &report.solids[0];
    assert_eq!((report.particles, report.steps, report.seconds), counts);
    let found = [report.energy, report.rms_speed, block.position[1], block.rotation[0], block.spin[2]];
    // The first release counted a speed that the stop was about to take from the few particles that rest on a solid.
    for ((found, written), limit) in found.iter().zip(written).zip([1e-5, 1e-4, 1e-5, 1e-5, 1e-5]) {
        assert_within(what, found / written - 1.0, limit);
    }
}

const FORMAT_2: &str = "tests/checkpoints/format-2.undine";

/// It was written from `SCENE` at 0.15 s, and the figures are those that its run reported.
#[test]
fn a_checkpoint_of_format_2_opens_whole() {
    let session = open(FORMAT_2);
    // An array under a name that the run does not know would be lost without a word.
    let (_, manifest) = Archive::open::<Value>(Path::new(FORMAT_2), |_, session| session).unwrap();
    let read = Vec::from_iter(session.simulation.arrays().iter().map(|array| array.name));
    assert!(
        manifest["arrays"].as_object().unwrap().keys().all(|name| read.contains(&name.as_str())),
        "{read:?}"
    );
    let written = [17.92835, 0.4214831, 0.1441138, -0.145377, 3.745162];
    assert_reports("format 2", &session, (1335, 72, 0.15133023587986827), written);
}

/// The figures are those that the version which wrote each file reported for it.
#[test]
fn checkpoints_of_format_1_open_whole() {
    let written = [18.190327, 0.40810828, 0.14869609, -0.16995857, 2.8321548];
    assert_reports("format 1", &open(FIXTURE), (1338, 93, 0.15061514254193753), written);

    // Oil on water that is a quarter dyed, with `dfsph`.
    let mut mixed = open("tests/checkpoints/format-1-mixed.undine");
    assert_within("format 1, energy", mixed.report().unwrap().energy / 3.2025256 - 1.0, 1e-5);
    mixed.run_to(0.1).unwrap();
    let frame = mixed.simulation.frame(0.1).unwrap();
    assert_eq!(frame.wholes("liquid").iter().sum::<u32>(), 96);
    assert_within("format 1, dye", f64::from(frame.reals("dye").iter().sum::<f32>()) / 48.0 - 1.0, 1e-4);
}

#[test]
fn the_states_hash_tells_dye_liquids_and_bodies_apart() {
    let text = "domain.max = [0.2, 0.4, 0.2]\nfluid.spacing = 0.025\nliquid.twin = {}\n\
                fill = [{ max = [0.2, 0.1, 0.2] }]\nsolid = [{ center = [0.1, 0.3, 0.1], radius = 0.03, density = 500 }]";
    let hashes =
        ["view.sun=1", "view.sun=2", "fill.0.dye=1", "fill.0.liquid=twin", "solid.0.center=[0.09,0.3,0.1]"]
            .map(|set| session(text, &[set]).simulation.state_hash().unwrap());
    assert!(
        hashes[0] == hashes[1] && std::collections::HashSet::<&String>::from_iter(&hashes).len() == 4,
        "{hashes:?}"
    );
}

#[test]
fn a_truncated_altered_or_newer_checkpoint_is_refused_as_that() {
    let (good, mut random) = (std::fs::read(FIXTURE).unwrap(), fastrand::Rng::with_seed(1));
    let refusal = |bytes: &[u8]| {
        undine::session::Checkpoint::open(temporary(".undine", bytes).path(), &[]).unwrap_err().message
    };
    for round in 0..300 {
        // The ends hold the container's own records.
        let at = [random.usize(..good.len()), random.usize(..64), good.len() - 1 - random.usize(..1000)]
            [round % 3];
        let mut altered = good.clone();
        altered[at] ^= random.u8(1..);
        assert!(refusal(&altered).contains("altered"), "{at}: {}", refusal(&altered));
        assert!(refusal(&good[..at]).contains("truncated"), "{at}: {}", refusal(&good[..at]));
    }
    let mut newer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    newer.start_file("checkpoint.json", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut newer, br#"{ "format": 3 }"#).unwrap();
    assert!(refusal(newer.finish().unwrap().get_ref()).contains("newer"));
    assert!(refusal(SCENE.as_bytes()).contains("not a checkpoint"));
}

#[test]
fn a_checkpoint_with_a_value_that_no_run_can_have_had_is_refused_by_its_key() {
    let (_, good) = Archive::open::<Value>(Path::new(FORMAT_2), |_, session| session).unwrap();
    for (pointer, value, expected) in [
        ("/state/live/k", Value::from(0), "`live.k`"),
        ("/state/live/support", Value::from(1e9), "`live.support`"),
        ("/state/basis/capacity", Value::from(u64::MAX), "`basis.capacity`"),
        ("/state/clock/last_step", Value::from(-1), "`clock.last_step`"),
        ("/arrays", Value::Object(Default::default()), "`position`"),
    ] {
        let (mut session, file) = (good.clone(), temporary(".undine", ""));
        *session.pointer_mut(pointer).unwrap() = value;
        ArchiveWriter::new(file.path(), &session).unwrap().finish().unwrap().draft.keep().unwrap();
        let message = undine::session::Checkpoint::open(file.path(), &[]).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}
