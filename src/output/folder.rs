//! The folder that `--out` names.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{TableFile, vtk};
use crate::error::{Error, Result};
use crate::files;
use crate::param::{Value, fluid};
use crate::scene::{Probe, Scene};
use crate::sim::{Frame, Liquid, Model};

const SCENE: &str = "scene.toml";
const PROBES: &str = "probes.csv";
const SERIES: &str = "particles.vtk.series";

pub struct RunFolder {
    path: PathBuf,
    /// The frames so far: file name and time.
    frames: Vec<serde_json::Value>,
}

impl RunFolder {
    /// Touches nothing: it only makes sure that the run may write there.
    pub fn claim(path: &Path, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(
                Error::input(format!("{} is not a folder", path.display())).help("give a folder to --out")
            );
        }
        let folder = Self { path: path.to_owned(), frames: Vec::new() };
        folder.earlier_results().iter().try_for_each(|file| refuse_to_overwrite(file, force))?;
        Ok(folder)
    }

    /// Makes the folder, clears an earlier run's results out of it, and writes the scene.
    pub fn begin(&self, model: &Model) -> Result<()> {
        std::fs::create_dir_all(&self.path).map_err(|reason| Error::cannot_write(&self.path, reason))?;
        let (mut scene, liquid) = (model.scene.clone(), Liquid::new(model));
        scene.set(&fluid::spacing, Value::Number(model.spacing));
        let toml = scene.to_toml("The scene of this run. Running it again gives the same result.", |param| {
            liquid.derived(param)
        });
        files::write_text(&self.path.join(SCENE), &toml)?;
        for file in self.earlier_results().iter().filter(|file| !file.ends_with(SCENE)) {
            std::fs::remove_file(file).map_err(|reason| Error::cannot_write(file, reason))?;
        }
        Ok(())
    }

    /// `None` for a scene with no probes.
    pub fn probe_file(&self, scene: &Scene) -> Result<Option<TableFile>> {
        let names = scene.probes.iter().flat_map(Probe::columns);
        (!scene.probes.is_empty()).then(|| TableFile::create(&self.path.join(PROBES), names)).transpose()
    }

    pub fn write_frame(&mut self, frame: Frame, time: f64) -> Result<()> {
        let name = format!("particles_{:04}.vtk", self.frames.len());
        files::write_atomically(&self.path.join(&name), |file| vtk::write(frame, time, file))?;
        self.frames.push(json!({ "name": name, "time": time }));
        // Each frame at first, then ever more rarely, so that rewriting it stays a small share of the work.
        if self.frames.len().is_multiple_of(1 + self.frames.len() / 256) {
            self.write_series()
        } else {
            Ok(())
        }
    }

    /// Lists every frame in the series file.
    pub fn write_series(&self) -> Result<()> {
        if self.frames.is_empty() {
            return Ok(());
        }
        let series = json!({ "file-series-version": "1.0", "files": self.frames });
        files::write_atomically(&self.path.join(SERIES), |file| writeln!(file, "{series:#}"))
    }

    fn earlier_results(&self) -> Vec<PathBuf> {
        let is_frame = |name: &str| {
            let number = name.strip_prefix("particles_").and_then(|rest| rest.strip_suffix(".vtk"));
            number
                .is_some_and(|number| number.len() >= 4 && number.bytes().all(|digit| digit.is_ascii_digit()))
        };
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut results: Vec<_> = entries
            .filter(|entry| {
                entry
                    .file_name()
                    .to_str()
                    .is_some_and(|name| [SCENE, SERIES, PROBES].contains(&name) || is_frame(name))
            })
            .map(|entry| entry.path())
            .collect();
        results.sort();
        results
    }
}

pub fn refuse_to_overwrite(path: &Path, force: bool) -> Result<()> {
    if path.exists() && !force {
        return Err(Error::input(format!("{} already exists", path.display()))
            .help("write somewhere else, or add --force to replace it"));
    }
    Ok(())
}
