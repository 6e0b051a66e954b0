//! The real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

/// Ends its process when a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    memory: tempfile::TempDir,
    display: String,
    _server: Running,
}

impl Desktop {
    pub fn new() -> Self {
        let arguments = ["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .spawn()
                .expect("scripts/test installs Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, memory: tempfile::tempdir().unwrap() }
    }

    pub fn undine(&self, folder: &Path, arguments: &str) -> Command {
        let mut command = undine(folder, arguments);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.memory.path())
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn xdotool(&self, script: &str) {
        assert!(
            Command::new("xdotool")
                .env("DISPLAY", &self.display)
                .args(script.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        );
    }

    fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.2 click 1 sleep 0.2"));
    }

    /// Repeats `act` until the file is as `expected`, however slow the machine is.
    fn until_saved(&self, file: &Path, expected: impl Fn(&str) -> bool, act: impl Fn()) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !expected(&std::fs::read_to_string(file).unwrap()) {
            assert!(Instant::now() < deadline, "it stays {:?}", std::fs::read_to_string(file));
            act();
            self.click(SAVE);
        }
    }
}

const SAVE: (u32, u32) = (317, 52);
const OBJECTS: (u32, u32) = (140, 80);
const ADD_EMITTER: (u32, u32) = (146, 106);
const UNDO: (u32, u32) = (52, 297);
const SETTINGS: (u32, u32) = (52, 80);
const LOOK: (u32, u32) = (316, 80);
const PARTICLES: (u32, u32) = (245, 131);
const RECORD: (u32, u32) = (1235, 23);
const PICTURE: (u32, u32) = (1150, 23);
const DRAG_THE_PICTURE: &str =
    "mousemove 800 300 sleep 0.2 mousedown 1 sleep 0.2 mousemove 900 300 sleep 0.3 mouseup 1";
const DRAG_RO0_TO_ITS_START: &str =
    "mousemove 160 155 sleep 0.2 mousedown 1 sleep 0.2 mousemove 60 155 sleep 0.2 mouseup 1";

#[test]
fn the_panel_and_the_file_steer_the_run() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let file = folder.path().join("config.toml");
    std::fs::write(&file, "# Mine\n[fluid]\nparticles = 2000\nro0 = 1000 # fresh\n").unwrap();
    let mut window = Running(desktop.undine(folder.path(), "--json").stdout(Stdio::piped()).spawn().unwrap());

    desktop.until_saved(
        &file,
        |text| text.contains("style = \"particles\""),
        || [LOOK, PARTICLES, SETTINGS].into_iter().for_each(|at| desktop.click(at)),
    );
    desktop.until_saved(
        &file,
        |text| text.contains("[camera]\nyaw = "),
        || desktop.xdotool(DRAG_THE_PICTURE),
    );
    desktop.until_saved(
        &file,
        |text| text.contains("ro0 = 100  # fresh"),
        || desktop.xdotool(DRAG_RO0_TO_ITS_START),
    );

    // A broken file leaves the run alive, and the next good one is taken up: a save would
    // otherwise write the old viscosity back.
    let good = std::fs::read_to_string(&file).unwrap().replace("[fluid]", "[fluid]\nviscosity = 2.5");
    for text in ["[fluid", &good] {
        std::fs::write(&file, text).unwrap();
        std::thread::sleep(Duration::from_secs(2));
    }
    assert!(Command::new("kill").arg(window.0.id().to_string()).status().unwrap().success());
    let report: serde_json::Value = serde_json::from_reader(window.0.stdout.take().unwrap()).unwrap();
    let fluid = &report["settings"]["fluid"];
    assert!(fluid["ro0"] == 100 && fluid["viscosity"] == 2.5 && good.starts_with("# Mine\n"), "{report}");
    assert!(report["steps"].as_u64().unwrap() > 0 && report["frames"].as_u64().unwrap() > 0);
}

#[test]
fn the_window_shows_the_same_run_as_the_command_line() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let shown = json(
        desktop
            .undine(folder.path(), "still --set view.color_by=speed --exit-after 0.5 --screenshot shot.png"),
    );
    let (width, height, rgb) = read_png(&folder.path().join("shot.png"));
    assert!((width, height) == (1280, 720) && blue_share(&rgb) > 0.1);

    let run = format!("run still --seconds {} --set fluid.spacing={}", shown["seconds"], shown["spacing"]);
    assert_eq!(json(undine(folder.path(), &run))["state_hash"], shown["state_hash"]);
}

#[test]
fn an_object_is_added_taken_back_and_saved() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let file = folder.path().join("config.toml");
    std::fs::write(&file, "fluid.particles = 1000\n").unwrap();
    let _window = Running(desktop.undine(folder.path(), "").stdout(Stdio::null()).spawn().unwrap());
    let has_emitter = |text: &str| text.contains("[[emitter]]");
    desktop.until_saved(&file, has_emitter, || {
        [OBJECTS, ADD_EMITTER].into_iter().for_each(|at| desktop.click(at))
    });
    desktop.until_saved(&file, |text| !has_emitter(text), || desktop.click(UNDO));
}

#[test]
fn the_window_takes_a_picture_and_finishes_its_video_when_it_closes() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let mut window = Running(
        desktop.undine(folder.path(), "--set fluid.particles=1000").stdout(Stdio::null()).spawn().unwrap(),
    );
    let (picture, deadline) =
        (folder.path().join("picture-1.png"), Instant::now() + Duration::from_secs(120));
    while !picture.exists() {
        assert!(Instant::now() < deadline);
        desktop.click(PICTURE);
        std::thread::sleep(Duration::from_secs(1));
    }
    assert!(blue_share(&read_png(&picture).2) > 0.01);
    desktop.click(RECORD);
    while !folder.path().read_dir().unwrap().flatten().any(|file| {
        file.file_name().to_string_lossy().starts_with('.')
            && file.metadata().is_ok_and(|file| (1..1000).contains(&file.len()))
    }) {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(100));
    }
    assert!(Command::new("kill").arg(window.0.id().to_string()).status().unwrap().success());
    assert!(window.0.wait().unwrap().success());
    assert!(matches!(crate::pictures::video(&folder.path().join("video-1.mp4")), [904, 694, 1..=u32::MAX]));
}
