//! The window under a headless Wayland compositor, which sends a hidden window no word of its frames.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::desktop::Running;
use super::wait_until;
use crate::support::*;

struct Sway {
    _compositor: Running,
    folder: TempDir,
}

impl Sway {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("config"), "xwayland disable\noutput * resolution 800x500\n")
            .unwrap();
        let mut sway = Command::new("sway");
        sway.args(["--unsupported-gpu", "-c", "config"]).current_dir(folder.path()).stderr(Stdio::null());
        sway.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        // It refuses to run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            const NOBODY: u32 = 65534;
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            sway.uid(NOBODY).gid(NOBODY);
        }
        let compositor =
            Running(Self::within(folder.path(), &mut sway).spawn().expect("scripts/test installs sway"));
        let sway = Self { _compositor: compositor, folder };
        wait_until("sway answers", || sway.message("-t get_version").contains("major"));
        sway
    }

    fn within<'a>(folder: &Path, command: &'a mut Command) -> &'a mut Command {
        command
            .env("XDG_RUNTIME_DIR", folder)
            .env("XDG_DATA_HOME", folder)
            .env("SWAYSOCK", folder.join("ipc"))
            .env("WAYLAND_DISPLAY", "wayland-1")
            .env_remove("DISPLAY")
    }

    fn start(&self, command: &mut Command) -> Running {
        Running(Self::within(self.folder.path(), command).spawn().unwrap())
    }

    fn message(&self, words: &str) -> String {
        let mut command = Command::new("swaymsg");
        let output = Self::within(self.folder.path(), command.args(words.split(' '))).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}

#[test]
fn a_hidden_window_records_on_and_ends_when_it_is_told_to() {
    let (sway, folder) = (Sway::new(), tempfile::tempdir().unwrap());
    // An encoder that keeps the raw frames, so that they can be counted as they come.
    let encoder = folder.path().join("ffmpeg");
    std::fs::write(&encoder, "#!/bin/sh\nexec cat >frames\n").unwrap();
    std::fs::set_permissions(&encoder, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = undine(
        folder.path(),
        "--set fluid.particles=500 --set view.style=particles --json --controls controls.json",
    );
    command.env("PATH", format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap()));
    // The seat has a keyboard only for as long as a typist runs.
    let _keyboard = sway.start(Command::new("wtype").args(["-s", "600000"]));
    let mut window = sway.start(command.stdout(Stdio::piped()));

    let controls = || std::fs::read_to_string(folder.path().join("controls.json")).unwrap_or_default();
    wait_until("the liquid moves", || controls().contains("t = ") && !controls().contains("t = 0.0"));
    sway.start(Command::new("wtype").arg("v")).0.wait().unwrap();
    let recorded = || folder.path().join("frames").metadata().map_or(0, |file| file.len());
    wait_until("the recording starts", || recorded() > 0);

    assert!(sway.message("workspace elsewhere").contains("true"));
    assert!(sway.message("-t get_tree").contains("\"visible\": false"));
    let (shown, largest_frame) = (recorded(), 3 * 800 * 500);
    wait_until("ten more frames come", || recorded() > shown + 10 * largest_frame);
    assert!(Command::new("kill").args(["-INT", &window.0.id().to_string()]).status().unwrap().success());
    wait_until("the window ends", || window.0.try_wait().unwrap().is_some());
    let report: serde_json::Value = serde_json::from_reader(window.0.stdout.take().unwrap()).unwrap();
    assert!(report["frames"].as_u64().unwrap() > 10, "{report}");
}
