//! The files of each frame, and the two that list the frames.

use std::io::Write;

use glam::{DAffine3, DQuat, Vec4};
use serde_json::json;

use super::column::Column;
use super::folder::Ledger;
use super::{TableFile, particles, ply, solids, surface};
use crate::error::Result;
use crate::files::write_atomically;
use crate::geometry::Bounds;
use crate::param::{Output, ParticleFormat};
use crate::sim::{Frame, Model, Poses};

pub const SERIES: &str = "particles.vtk.series";
pub const POSES: &str = "poses.csv";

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
    ledger: Ledger,
    output: Output,
    tank: Bounds,
    surfaces: Vec<String>,
    poses: TableFile,
    times: Vec<f64>,
}

/// `None` if that is not the name of a frame's file.
pub fn frame_number(name: &str) -> Option<usize> {
    let (digits, _) = name.rsplit_once('_')?.1.split_once('.')?;
    digits.parse().ok().filter(|_| digits.len() >= 4 && !name.starts_with(solids::PREFIX))
}

/// The stem and the extension of each file of a frame.
pub fn series(model: &Model, output: &Output) -> Vec<(String, &'static str)> {
    let surfaces = surface::stems(&model.scene).map(|stem| (output.surface, stem, output.mesh_format.word()));
    [
        (output.particles, "particles".into(), output.particle_format.word()),
        (output.foam, "foam".into(), "ply"),
    ]
    .into_iter()
    .chain(surfaces)
    .filter_map(|(is_written, stem, extension)| is_written.then_some((stem, extension)))
    .collect()
}

/// Whether the frames are listed for ParaView.
pub fn has_series(output: &Output) -> bool {
    output.particle_format == ParticleFormat::Vtk
}

pub fn pose_columns(stems: Vec<String>) -> Vec<String> {
    let owners = ["tank".to_owned()].into_iter().chain(stems);
    owners
        .flat_map(|owner| ["x", "y", "z", "qx", "qy", "qz", "qw"].map(|part| format!("{owner}.{part}")))
        .collect()
}

impl FrameFiles {
    /// Goes on after the frames at `times`, whose rows `poses` holds.
    pub(super) fn new(
        ledger: Ledger,
        model: &Model,
        output: &Output,
        poses: TableFile,
        times: Vec<f64>,
    ) -> Self {
        Self {
            output: output.clone(),
            tank: model.scene.tank(),
            surfaces: surface::stems(&model.scene).collect(),
            poses,
            times,
            ledger,
        }
    }

    fn count(&self) -> usize {
        self.times.len()
    }

    pub fn write(&mut self, frame: FrameData) -> Result<()> {
        let (output, number) = (&self.output, self.count());
        let path = |stem: &str, extension| self.ledger.claim(&name(stem, number, extension));
        for (liquid, stem) in (0..).zip(&self.surfaces).filter(|_| output.surface) {
            let mesh = surface::reconstruct(&frame, liquid, self.tank)?;
            write_atomically(&path(stem, output.mesh_format.word())?, |file| {
                mesh.write(output.mesh_format, file)
            })?;
        }
        if output.foam {
            let mut columns = Vec::from(Column::positions(
                frame.liquid.origin,
                frame.foam.iter().map(|foam| foam.truncate()),
            ));
            columns.push(Column::floats("life", frame.foam.iter().map(|foam| foam.w)));
            write_atomically(&path("foam", "ply")?, |file| ply::write(&columns, None, file))?;
        }
        if output.particles {
            write_atomically(&path("particles", output.particle_format.word())?, |file| {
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
        self.poses.append(&[row])?;
        self.times.push(frame.time);
        // Each frame at first, then ever more rarely, so that rewriting it stays a small share of the work.
        if self.count().is_multiple_of(1 + self.count() / 256) { self.write_series() } else { Ok(()) }
    }

    /// Lists every VTK frame for ParaView.
    pub fn write_series(&self) -> Result<()> {
        if !has_series(&self.output) {
            return Ok(());
        }
        let frames =
            self.times.iter().enumerate().map(|(number, time)| (name("particles", number, "vtk"), time));
        let files: Vec<_> = frames
            .filter(|(name, _)| self.ledger.folder.join(name).exists())
            .map(|(name, time)| json!({ "name": name, "time": time }))
            .collect();
        if files.is_empty() {
            return Ok(());
        }
        let series = json!({ "file-series-version": "1.0", "files": files });
        write_atomically(&self.ledger.claim(SERIES)?, |file| writeln!(file, "{series:#}"))
    }
}

pub fn name(stem: &str, number: usize, extension: &str) -> String {
    format!("{stem}_{number:04}.{extension}")
}
