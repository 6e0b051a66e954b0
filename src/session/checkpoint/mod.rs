//! A whole session in one file: see `docs/checkpoints.md`.

mod format_1;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::bookmark::Bookmark;
use super::{Command, Session};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::output::{Archive, ArchiveWriter, Sealed};
use crate::param::{Param, Settings, Value};
use crate::scene::{Location, SceneSource};
use crate::sim::{Array, Clock, DEFAULT_PARTICLES, Model, Simulation};

/// A checkpoint that has been read and found whole.
#[derive(Debug)]
pub struct Checkpoint {
    pub model: Model,
    /// To be set when it goes on.
    pub changes: Vec<(&'static Param, Value)>,
    pub archive: Archive,
    manifest: Manifest,
}

#[derive(Debug, Deserialize, Serialize)]
struct Manifest {
    #[serde(flatten)]
    bookmark: Bookmark,
    /// The entry that holds each array. One that came with a later version starts as zeros, so a new field needs no new format.
    arrays: BTreeMap<String, String>,
}

impl Manifest {
    fn fault(&self) -> Option<String> {
        let missing =
            ["position", "velocity", "id"].into_iter().find(|name| !self.arrays.contains_key(*name));
        let impossible = self.bookmark.state.impossible_key();
        missing
            .map(|name| format!("it lists no array `{name}`"))
            .or(impossible.map(|key| format!("its `{key}` is out of range")))
    }
}

impl Checkpoint {
    /// `overrides` are the arguments of `--set`.
    pub fn open(path: &Path, overrides: &[String]) -> Result<Self> {
        let upgrade = |format, manifest| if format == 1 { format_1::upgrade(manifest) } else { manifest };
        let (archive, manifest): (_, Manifest) = Archive::open(path, upgrade)?;
        if let Some(fault) = manifest.fault() {
            let error = Error::input(format!("{} holds no possible run: {fault}", path.display()));
            return Err(error.help("mend the program that wrote it: docs/checkpoints.md gives the format"));
        }
        let scene = SceneSource::new(Location::Checkpoint(path.into()), &[])?.load()?;
        let changes = scene.parse_changes(overrides)?;
        Ok(Self { model: Model::new(&scene, DEFAULT_PARTICLES)?, changes, archive, manifest })
    }

    pub fn clock(&self) -> Clock {
        self.manifest.bookmark.state.clock()
    }

    /// The settings that it goes on with, without what events have set.
    pub fn user_settings(&self) -> Result<Settings> {
        let mut settings = self.model.scene.settings.clone();
        let set_by_user = self.model.scene.parse_changes(&self.manifest.bookmark.set_by_user)?;
        set_by_user.iter().chain(&self.changes).for_each(|&(param, value)| settings.set(param, value));
        Ok(settings)
    }
}

fn entry(array: &Array) -> String {
    format!("arrays/{}", array.name)
}

impl Session {
    pub fn resume(gpu: &Gpu, checkpoint: &Checkpoint) -> Result<Self> {
        let Checkpoint { model, changes, archive, manifest: Manifest { bookmark, arrays } } = checkpoint;
        let mut session = Self::around(
            gpu,
            model.scene.clone(),
            Simulation::shaped_for(gpu, model.clone(), &bookmark.state)?,
        );
        session.return_to(bookmark, false, |array| {
            arrays.get(array.name).map_or(Ok(()), |entry| archive.read_into(entry, &array.bytes))
        })?;
        archive.close();
        for &(param, value) in changes {
            session.apply(Command::Set(param, value))?;
        }
        Ok(session)
    }

    /// Until it has succeeded, the file at `path` stays as it was.
    pub fn save_checkpoint(&mut self, path: &Path) -> Result<()> {
        self.draft_checkpoint(path)?.draft.keep()
    }

    pub(in crate::session) fn draft_checkpoint(&mut self, path: &Path) -> Result<Sealed> {
        let (bookmark, arrays) = (self.bookmark()?, self.simulation.arrays());
        let manifest = Manifest {
            bookmark,
            arrays: arrays.iter().map(|array| (array.name.into(), entry(array))).collect(),
        };
        // JSON has no NaN, and a file that cannot be read must not replace one that can.
        let fault = match serde_json::to_value(&manifest).and_then(serde_json::from_value::<Manifest>) {
            Ok(read) => read.fault(),
            Err(_) => Some("the run's state is not finite".into()),
        };
        if let Some(fault) = fault {
            return Err(Error::failure(format!("{} was not written: {fault}", path.display())));
        }
        let mut scene = self.simulation.model.pinned_scene();
        scene.events.clone_from(&self.scene.events);
        let (scene, files) = scene.packed();
        let mut archive = ArchiveWriter::new(path, &manifest)?;
        archive.add(
            Location::PACKED_SCENE,
            scene.to_toml("The scene at the start of the run.", |_| None).as_bytes(),
        )?;
        files.iter().try_for_each(|(name, bytes)| archive.add(name, bytes))?;
        arrays.iter().try_for_each(|array| archive.add_from(&entry(array), &array.bytes))?;
        archive.finish()
    }
}
