//! The two tables of a folder, which must go on from a checkpoint with no gap.

use super::{Entry, Ledger, PROBES, RunFolder};
use crate::error::Result;
use crate::output::frames::{self, POSES, frame_number};
use crate::output::table::{KeptRows, cannot_go_on};
use crate::output::times::first_after;
use crate::output::{TableFile, solids};
use crate::scene::{Probe, Scene};

/// A table as far as the checkpoint.
pub struct SoFar {
    pub rows: KeptRows,
    entry: Entry,
}

impl SoFar {
    pub fn write(&self, ledger: &Ledger) -> Result<TableFile> {
        self.rows.write_to(&ledger.record(self.entry.clone())?)
    }
}

/// `None` for a scene with no probes.
pub fn empty_probes(scene: &Scene) -> Option<KeptRows> {
    (!scene.probes.is_empty()).then(|| KeptRows::none(scene.probes.iter().flat_map(Probe::columns)))
}

pub fn empty_poses(stems: Vec<String>) -> KeptRows {
    KeptRows::none(frames::pose_columns(stems))
}

impl RunFolder {
    pub(super) fn probes_so_far(&self, scene: &Scene, rate: f64, until: f64) -> Result<Option<SoFar>> {
        let start = self.start_of(PROBES, until);
        empty_probes(scene).map(|empty| self.so_far(PROBES, empty, rate, start, until)).transpose()
    }

    /// A row's place is its frame's number, so none may be missing at the start either.
    pub(super) fn poses_so_far(&self, scene: &Scene, fps: f64, until: f64) -> Result<SoFar> {
        let numbers =
            self.earlier.iter().filter(|_| self.goes_on).filter_map(|entry| frame_number(&entry.name));
        let frames = numbers.max().map_or(0, |last| last + 1);
        let from = |start| {
            // The first release numbered the solids.
            let empty = empty_poses(solids::stems(scene))
                .once(empty_poses(solids::numbered_stems(scene.solids.len())));
            let poses = self.so_far(POSES, empty, fps, start, until)?;
            let (rows, first) =
                (poses.rows.rows_in_file, poses.rows.times.iter().find(|time| Some(**time) > start));
            let has_lost_its_start = match (first, start) {
                (Some(first), Some(start)) => (first * fps).round() != first_after(start, fps),
                (None, None) => rows == 0 && frames > 0,
                _ => false,
            };
            // A run that was killed may have one frame more than rows.
            if has_lost_its_start || frames > rows + 1 {
                return Err(cannot_go_on(&self.path.join(POSES), "the rows of some frames are missing"));
            }
            Ok(poses)
        };
        // The first release wrote no poses while it wrote no frames. Such a gap leaves each frame its row.
        let is_of_first_release = |poses: &SoFar| self.listed.is_none() && poses.rows.rows_in_file == frames;
        from(self.start_of(POSES, until)).or_else(|error| {
            from(Some(until)).ok().filter(|poses| frames > 0 && is_of_first_release(poses)).ok_or(error)
        })
    }

    /// A table that the folder has never had starts `now`.
    fn start_of(&self, name: &str, now: f64) -> Option<f64> {
        self.table(name).map_or(Some(now), |entry| entry.rows_after)
    }

    fn table(&self, name: &str) -> Option<&Entry> {
        self.tables.iter().rfind(|entry| entry.name == name)
    }

    fn so_far(
        &self,
        name: &str,
        empty: KeptRows,
        rate: f64,
        start: Option<f64>,
        until: f64,
    ) -> Result<SoFar> {
        let path = self.path.join(name);
        let is_there = self.table(name).is_some() && path.exists();
        let rows = if is_there { empty.read(&path, rate, start, until)? } else { empty };
        let after_last = rows.times.last().map(|last| (last * rate).round() + 1.0);
        let next = after_last.into_iter().chain(start.map(|start| first_after(start, rate))).reduce(f64::max);
        if next.is_some_and(|next| next < first_after(until, rate)) {
            let why = if is_there { "it ends before the checkpoint" } else { "it is missing" };
            return Err(cannot_go_on(&path, &format!("{why}, so the results would have a gap")));
        }
        Ok(SoFar { entry: Entry::of_table(name, &rows, start), rows })
    }
}
