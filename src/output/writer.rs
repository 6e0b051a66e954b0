//! Writes a run's results into its folder as they come.

use std::fs::File;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};

use super::folder::CHECKPOINT;
use super::frames::{FrameData, FrameFiles};
use super::{Background, TableFile};
use crate::error::Result;
use crate::sim::Row;

enum Job {
    Frame(Box<FrameData>),
    /// Says when all before it is written.
    Flush(Sender<()>),
}

pub struct RunWriter {
    pub path: PathBuf,
    probes: Option<TableFile>,
    jobs: Background<Job>,
    /// Of the folder, where the system can lock one.
    _lock: Option<File>,
}

impl RunWriter {
    pub(super) fn start(
        path: PathBuf,
        probes: Option<TableFile>,
        mut frames: FrameFiles,
        lock: Option<File>,
    ) -> Self {
        let jobs = Background::start(move |jobs| {
            let done = jobs.into_iter().try_for_each(|job| match job {
                Job::Frame(frame) => frames.write(*frame),
                Job::Flush(done) => frames.write_series().map(|()| done.send(()).unwrap_or_default()),
            });
            // A run that stops early keeps the frames that it has.
            done.and(frames.write_series())
        });
        Self { path, probes, jobs, _lock: lock }
    }

    pub fn append_rows(&mut self, rows: &[Row]) -> Result<()> {
        self.probes.as_mut().map_or(Ok(()), |file| file.append(rows))
    }

    pub fn write_frame(&mut self, frame: FrameData) -> Result<()> {
        self.jobs.send(Job::Frame(Box::new(frame)))
    }

    /// Waits until the frames so far are in their files.
    pub fn flush(&mut self) -> Result<()> {
        let (done, wait) = channel();
        self.jobs.send(Job::Flush(done))?;
        wait.recv().or_else(|_| self.jobs.finish())
    }

    pub fn checkpoint_path(&self) -> PathBuf {
        self.path.join(CHECKPOINT)
    }
}
