//! A display and a working folder of a test's own.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::support::undine;

/// Ends its process when a test fails.
pub(super) struct Running(pub Child);

impl Running {
    /// With SIGTERM, unless it has ended.
    pub fn interrupt(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            Command::new("kill").arg(self.0.id().to_string()).status().ok();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.interrupt();
        self.0.wait().ok();
    }
}

/// A working folder with `text` as its `config.toml`.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new(text: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("config.toml", text);
        project
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).unwrap()
    }
}

pub struct Desktop {
    memory: tempfile::TempDir,
    pub(super) display: String,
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

    pub(super) fn xdotool(&self, arguments: &[&str]) {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "xdotool {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
