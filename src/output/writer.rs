//! Writes a run's results into its folder as they come.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use super::folder::{CHECKPOINT, Entry, Ledger};
use super::frames::{FrameData, FrameFiles};
use super::{Background, Sealed, TableFile};
use crate::error::Result;
use crate::sim::Row;

enum Job {
    Frame(Box<FrameData>),
    /// Says when all before it is written.
    Flush(Sender<()>),
}

pub struct RunWriter {
    probes: Option<TableFile>,
    jobs: Background<Job>,
    ledger: Ledger,
}

impl RunWriter {
    pub(super) fn start(ledger: Ledger, probes: Option<TableFile>, mut frames: FrameFiles) -> Self {
        let jobs = Background::start(move |jobs| {
            let done = jobs.into_iter().try_for_each(|job| match job {
                Job::Frame(frame) => frames.write(*frame),
                Job::Flush(done) => frames.write_series().map(|()| done.send(()).unwrap_or_default()),
            });
            // A run that stops early keeps the frames that it has.
            done.and(frames.write_series())
        });
        Self { probes, jobs, ledger }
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

    pub fn folder(&self) -> &Path {
        &self.ledger.folder
    }

    pub fn checkpoint_path(&self) -> PathBuf {
        self.folder().join(CHECKPOINT)
    }

    /// Takes a checkpoint that was made for [`Self::checkpoint_path`].
    pub fn keep_checkpoint(&self, checkpoint: Sealed) -> Result<()> {
        self.ledger.record(Entry::of_checkpoint(checkpoint.seal))?;
        checkpoint.draft.keep()
    }
}
