//! Uses a window as a person does. Each step returns once the window shows what came of it.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::Desktop;
use super::desktop::Running;
use super::manager::Manager;

/// Only ends a test that has failed, so it suits the slowest machine.
const PATIENCE: Duration = Duration::from_secs(120);

fn poll<T>(mut find: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match find() {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(20)),
            found => return found,
        }
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    assert!(poll(|| holds().then_some(())).is_some(), "waited in vain until {what}");
}

/// The file of `--controls`.
#[derive(Default, Deserialize)]
struct Shown {
    inputs: u64,
    controls: Vec<Control>,
}

#[derive(Clone, Deserialize)]
struct Control {
    name: String,
    #[serde(default)]
    value: String,
    bounds: [i32; 4],
    ready: bool,
}

impl Shown {
    fn read(scratch: &Path) -> Self {
        let text = std::fs::read(scratch.join("controls.json"));
        text.map(|text| serde_json::from_slice(&text).unwrap()).unwrap_or_default()
    }

    fn has_text(&self, text: &str) -> bool {
        self.controls.iter().any(|control| control.name.contains(text) || control.value.contains(text))
    }
}

impl Control {
    fn middle(&self) -> [i32; 2] {
        [0, 1].map(|axis| (self.bounds[axis] + self.bounds[axis + 2]) / 2)
    }
}

pub struct Window<'a> {
    process: Running,
    manager: Manager,
    desktop: &'a Desktop,
    scratch: tempfile::TempDir,
}

impl Desktop {
    /// Returns once its scene has started. A desktop shows one window at a time.
    #[track_caller]
    pub fn open(&self, folder: &Path, arguments: &str) -> Window<'_> {
        self.open_with(self.undine(folder, arguments))
    }

    #[track_caller]
    pub fn open_with(&self, mut command: Command) -> Window<'_> {
        let scratch = tempfile::tempdir().unwrap();
        command.arg("--json").arg("--controls").arg(scratch.path().join("controls.json"));
        command.stdout(File::create(scratch.path().join("report.json")).unwrap());
        let mut process = Running(command.spawn().unwrap());
        wait_until("the window opens", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "the window did not open");
            !Shown::read(scratch.path()).controls.is_empty()
        });
        let window = Window { process, manager: Manager::focus(&self.display), desktop: self, scratch };
        window.wait_for_start();
        window
    }
}

impl Window<'_> {
    /// The control, or the whole text, of that name.
    #[track_caller]
    pub fn click(&self, name: &str) -> &Self {
        let [x, y] = self.find(name).middle().map(|place| place.to_string());
        self.input(&["mousemove", &x, &y, "click", "1"])
    }

    /// From the middle of a control, by pixels to the right and down.
    #[track_caller]
    pub fn drag(&self, name: &str, by: [i32; 2]) -> &Self {
        let from = self.find(name).middle();
        let [x, y, to_x, to_y] =
            [from[0], from[1], from[0] + by[0], from[1] + by[1]].map(|place| place.to_string());
        self.desktop.xdotool(&["mousemove", &x, &y, "mousedown", "1", "mousemove", &to_x, &to_y]);
        // egui ends a drag without the last move if the two come in one frame.
        self.press("F9").input(&["mouseup", "1"])
    }

    /// As xdotool names them: `ctrl+shift+s`, `Return`.
    #[track_caller]
    pub fn press(&self, keys: &str) -> &Self {
        self.input(&["key", keys])
    }

    /// In place of all that the box with the keyboard holds.
    #[track_caller]
    pub fn type_text(&self, text: &str) -> &Self {
        self.press("ctrl+a");
        // Keys that are still on their way would be taken for the next step's.
        text.chars().fold(self, |window, letter| window.input(&["type", "--", &letter.to_string()]))
    }

    /// Types a value into a box.
    #[track_caller]
    pub fn set(&self, name: &str, value: &str) -> &Self {
        self.click(name).type_text(value).press("Return")
    }

    /// In the dialog that opens a file.
    #[track_caller]
    pub fn pick(&self, file: &str) -> &Self {
        // egui takes any two clicks in quick succession for a double click, which opens the file at once.
        if self.click(file).shows("Selected file") { self.click("Open") } else { self }
    }

    pub fn drop_file(&self, path: &Path) -> &Self {
        self.manager.drop_file(path);
        self
    }

    pub fn ask_to_close(&self) -> &Self {
        self.manager.ask_to_close();
        self
    }

    /// Whether any name or value now has `text` in it.
    pub fn shows(&self, text: &str) -> bool {
        Shown::read(self.scratch.path()).has_text(text)
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.find(name).value
    }

    #[track_caller]
    pub fn has_unsaved_edits(&self) -> bool {
        self.value("Save").ends_with('•')
    }

    /// Until any name or value has `text` in it.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> &Self {
        self.wait(&format!("the text {text:?}"), |shown| shown.has_text(text).then_some(self))
    }

    #[track_caller]
    pub fn wait_for_value(&self, name: &str, value: &str) -> &Self {
        self.wait(&format!("{name:?} to be {value:?}"), |shown| {
            shown
                .controls
                .iter()
                .any(|control| control.name == name && control.value == value)
                .then_some(self)
        })
    }

    /// Until the scene that was last opened or edited runs.
    #[track_caller]
    pub fn wait_for_start(&self) -> &Self {
        self.wait("the scene to start", |shown| (!shown.has_text("Starting the scene")).then_some(self))
    }

    /// Clicks a button that closes the window, and returns what `--json` prints.
    #[track_caller]
    pub fn close_with(self, name: &str) -> serde_json::Value {
        let [x, y] = self.find(name).middle().map(|place| place.to_string());
        self.desktop.xdotool(&["mousemove", &x, &y, "click", "1"]);
        self.closed()
    }

    /// Waits for it to close by itself, and returns what `--json` prints.
    #[track_caller]
    pub fn closed(mut self) -> serde_json::Value {
        wait_until("the window closes", || self.process.0.try_wait().unwrap().is_some());
        assert!(self.process.0.wait().unwrap().success());
        serde_json::from_reader(File::open(self.scratch.path().join("report.json")).unwrap()).unwrap()
    }

    /// The same, after a SIGTERM.
    #[track_caller]
    pub fn interrupted(mut self) -> serde_json::Value {
        self.process.interrupt();
        self.closed()
    }

    /// Makes a frame fail, by taking away the folder of `--controls`, and waits for the program to end.
    #[track_caller]
    pub fn fail(mut self) {
        wait_until("the folder is gone", || std::fs::remove_dir_all(self.scratch.path()).is_ok());
        self.desktop.xdotool(&["key", "F9"]);
        wait_until("the window closes", || self.process.0.try_wait().unwrap().is_some());
        assert_eq!(self.process.0.wait().unwrap().code(), Some(1));
    }

    /// Of several, the last drawn: a row's box rather than its label, a dialog's button rather than its title.
    #[track_caller]
    fn find(&self, name: &str) -> Control {
        self.wait(&format!("{name:?} to be ready"), |shown| {
            shown.controls.iter().rfind(|control| control.name == name && control.ready).cloned()
        })
    }

    /// xdotool's `arguments` let go of one button or key.
    #[track_caller]
    fn input(&self, arguments: &[&str]) -> &Self {
        let before = Shown::read(self.scratch.path()).inputs;
        self.desktop.xdotool(arguments);
        self.wait(&format!("the effect of {arguments:?}"), |shown| (shown.inputs > before).then_some(self))
    }

    #[track_caller]
    fn wait<T>(&self, what: &str, find: impl Fn(&Shown) -> Option<T>) -> T {
        let Some(found) = poll(|| find(&Shown::read(self.scratch.path()))) else {
            let controls = Shown::read(self.scratch.path()).controls;
            let all =
                Vec::from_iter(controls.iter().map(|control| (&control.name, &control.value, control.ready)));
            panic!("waited in vain for {what}; the window shows {all:?}");
        };
        found
    }
}
