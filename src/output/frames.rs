//! The files of each frame, and the two that list the frames.

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::{DAffine3, DQuat, Vec4};
use serde_json::json;

use super::column::Column;
use super::{TableFile, particles, ply, solids, surface};
use crate::error::Result;
use crate::files::write_atomically;
use crate::geometry::Bounds;
use crate::param::{Output, ParticleFormat};
use crate::sim::{Frame, Model, Poses};

pub const SERIES: &str = "particles.vtk.series";
pub const POSES: &str = "poses.csv";

const FRAME_FILES: [(&str, &[&str]); 3] =
    [("particles", ParticleFormat::WORDS), ("surface", crate::param::MeshFormat::WORDS), ("foam", &["ply"])];

/// All that a frame's files are made of.
pub struct FrameData {
    pub time: f64,
    pub liquid: Frame,
    /// x, y, z from the liquid's origin, and the life left.
    pub foam: Vec<Vec4>,
    pub poses: Poses,
    pub spacing: f64,
}

pub struct FrameFiles {
    folder: PathBuf,
    output: Output,
    tank: Bounds,
    surfaces: Vec<String>,
    poses: Option<TableFile>,
    times: Vec<f64>,
}

/// `None` if that is not the name of a frame's file.
pub fn frame_number(name: &str) -> Option<usize> {
    let (stem, rest) = name.rsplit_once('_')?;
    let stem = if stem.starts_with(super::surface::FURTHER_SURFACE) { "surface" } else { stem };
    let (digits, extension) = rest.split_once('.')?;
    let is_known =
        FRAME_FILES.iter().any(|(known, extensions)| *known == stem && extensions.contains(&extension));
    digits.parse().ok().filter(|_| is_known && digits.len() >= 4 && !digits.starts_with('+'))
}

impl FrameFiles {
    /// Goes on after the frames that `folder` has up to the time `written`.
    pub fn open(folder: &Path, model: &Model, output: &Output, written: f64) -> Result<Self> {
        let owners = ["tank".to_owned()].into_iter().chain((0..model.scene.solids.len()).map(solids::stem));
        let columns = owners
            .flat_map(|owner| ["x", "y", "z", "qx", "qy", "qz", "qw"].map(|part| format!("{owner}.{part}")));
        let path = folder.join(POSES);
        let (poses, times) = (output.has_frames() || path.exists())
            .then(|| TableFile::open(&path, columns, written))
            .transpose()?
            .unzip();
        Ok(Self {
            folder: folder.into(),
            output: output.clone(),
            tank: model.scene.tank(),
            surfaces: surface::stems(&model.scene).collect(),
            poses,
            times: times.unwrap_or_default(),
        })
    }

    pub fn count(&self) -> usize {
        self.times.len()
    }

    pub fn write(&mut self, frame: FrameData) -> Result<()> {
        let (output, number) = (&self.output, self.count());
        let path = |stem: &str, extension| self.folder.join(name(stem, number, extension));
        for (liquid, stem) in (0..).zip(&self.surfaces).filter(|_| output.surface) {
            let mesh = surface::reconstruct(&frame, liquid, self.tank)?;
            write_atomically(&path(stem, output.mesh_format.word()), |file| {
                mesh.write(output.mesh_format, file)
            })?;
        }
        if output.foam {
            let mut columns = Vec::from(Column::positions(
                frame.liquid.origin,
                frame.foam.iter().map(|foam| foam.truncate()),
            ));
            columns.push(Column::floats("life", frame.foam.iter().map(|foam| foam.w)));
            write_atomically(&path("foam", "ply"), |file| ply::write(&columns, None, file))?;
        }
        if output.particles {
            write_atomically(&path("particles", output.particle_format.word()), |file| {
                particles::write(frame.liquid, frame.time, output, file)
            })?;
        }
        let pose = |placement: DAffine3| {
            placement
                .translation
                .to_array()
                .into_iter()
                .chain(DQuat::from_mat3(&placement.matrix3).to_array())
        };
        let placements =
            [frame.poses.tank].into_iter().chain(frame.poses.solids.iter().map(|solid| solid.placement));
        let row = [frame.time].into_iter().chain(placements.flat_map(pose)).collect();
        self.poses.as_mut().map_or(Ok(()), |poses| poses.append(&[row]))?;
        self.times.push(frame.time);
        // Each frame at first, then ever more rarely, so that rewriting it stays a small share of the work.
        if self.count().is_multiple_of(1 + self.count() / 256) { self.write_series() } else { Ok(()) }
    }

    /// Lists every VTK frame for ParaView.
    pub fn write_series(&self) -> Result<()> {
        let frames =
            self.times.iter().enumerate().map(|(number, time)| (name("particles", number, "vtk"), time));
        let files: Vec<_> = frames
            .filter(|(name, _)| self.folder.join(name).exists())
            .map(|(name, time)| json!({ "name": name, "time": time }))
            .collect();
        if files.is_empty() {
            return Ok(());
        }
        let series = json!({ "file-series-version": "1.0", "files": files });
        write_atomically(&self.folder.join(SERIES), |file| writeln!(file, "{series:#}"))
    }
}

fn name(stem: &str, number: usize, extension: &str) -> String {
    format!("{stem}_{number:04}.{extension}")
}
