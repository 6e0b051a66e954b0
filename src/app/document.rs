//! The scene that the window has open: its file, changes to that file, and saving.

use std::time::{Duration, Instant, SystemTime};

use crate::error::Result;
use crate::gpu::Device;
use crate::param::Settings;
use crate::scene::{BUILT_IN, Location, Scene, SceneSource};
use crate::session::Command;
use crate::sim::{DEFAULT_PARTICLES, Footprint, Model};

/// A changed file is read once it has stayed the same for this long. An editor may empty it before
/// it writes it, and an empty file is a valid scene.
const SETTLE: Duration = Duration::from_millis(150);

type Stamp = Option<(SystemTime, u64)>;

pub struct Document {
    source: SceneSource,
    /// As the file last read.
    scene: Scene,
    /// The files that have been open, then the built-in scenes.
    pub menu: Vec<Location>,
    stamp: Stamp,
    changed_at: Option<Instant>,
}

impl Document {
    pub fn new(source: SceneSource, scene: Scene) -> Self {
        let mut menu: Vec<_> = BUILT_IN.iter().map(Location::BuiltIn).collect();
        for location in Location::find(None).into_iter().chain([source.location.clone()]) {
            remember(&mut menu, location);
        }
        Self { stamp: stamp(&source.location), source, scene, menu, changed_at: None }
    }

    pub fn location(&self) -> &Location {
        &self.source.location
    }

    pub fn open(&mut self, location: Location) -> Result<Command> {
        self.read(SceneSource::new(location, &[])?)?;
        Ok(Command::Load(Box::new(self.scene.clone())))
    }

    /// Returns the name of the file. From then on a built-in scene is that file.
    pub fn save(&mut self, settings: &Settings, device: &Device) -> Result<String> {
        let mut scene = self.scene.clone();
        self.scene.settings.differences(settings).for_each(|param| scene.set(param, settings.get(param)));
        // A file that would not open again is of no use.
        Footprint::on(device, &Model::new(&scene, DEFAULT_PARTICLES)?)?;
        let mut source = self.source.clone();
        source.location = Location::File(source.location.save(settings)?);
        self.read(source)?;
        Ok(self.location().name())
    }

    /// The edit, if the file has been saved elsewhere since the last call.
    pub fn poll(&mut self) -> Option<Result<Command>> {
        let now = stamp(self.location());
        if now != self.stamp {
            (self.stamp, self.changed_at) = (now, Some(Instant::now()));
        }
        self.changed_at.take_if(|at| at.elapsed() >= SETTLE)?;
        let before = self.scene.clone();
        Some(self.read(self.source.clone()).map(|()| Command::Edit(Box::new([before, self.scene.clone()]))))
    }

    fn read(&mut self, mut source: SceneSource) -> Result<()> {
        let before_reading = stamp(&source.location);
        self.scene = source.load()?;
        remember(&mut self.menu, source.location.clone());
        (self.source, self.stamp, self.changed_at) = (source, before_reading, None);
        Ok(())
    }
}

fn remember(menu: &mut Vec<Location>, location: Location) {
    if !menu.contains(&location) {
        menu.insert(0, location);
    }
}

/// Looking at this works on any file system and through links, which change notices do not.
fn stamp(location: &Location) -> Stamp {
    let Location::File(path) = location else { return None };
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
