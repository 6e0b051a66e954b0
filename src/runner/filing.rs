//! The files that the window asks the solver's thread for.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::output::RunFolder;
use crate::session::{Export, Session};
use crate::sim::Row;

#[derive(Clone, Debug)]
pub enum FileRequest {
    Checkpoint(PathBuf),
    /// These two name a new folder.
    OneFrame(PathBuf),
    StartFrames(PathBuf),
    StopFrames,
}

#[derive(Default)]
pub struct Filing {
    export: Option<Export>,
    /// How many requests have come to an end, and what the last has written.
    pub outcome: Option<(u64, Result<PathBuf>)>,
}

impl Filing {
    pub fn is_exporting(&self) -> bool {
        self.export.is_some()
    }

    /// `shown` is the simulated time on show.
    pub fn handle(&mut self, request: FileRequest, session: &mut Session, shown: f64) {
        match request {
            FileRequest::Checkpoint(path) => self.end(session.save_checkpoint(&path).map(|()| path)),
            FileRequest::OneFrame(path) => {
                let written = start(&path, session).and_then(|export| {
                    let mut export = export.one_frame(shown);
                    export.catch_up(session).and(export.writer.flush())
                });
                self.end(written.map(|()| path));
            }
            FileRequest::StartFrames(path) => match start(&path, session) {
                Ok(export) => self.export = Some(export),
                Err(error) => self.end(Err(error)),
            },
            FileRequest::StopFrames => self.stop(Ok(())),
        }
    }

    /// The session must not step on from this time before [`Self::catch_up`].
    pub fn due(&self) -> f64 {
        self.export.as_ref().map_or(f64::INFINITY, Export::due)
    }

    pub fn catch_up(&mut self, session: &mut Session, rows: &[Row]) {
        if let Some(Err(error)) =
            self.export.as_mut().map(|export| export.take_rows(rows).and_then(|()| export.catch_up(session)))
        {
            self.stop(Err(error));
        }
    }

    /// `so_far` is how the export has gone.
    pub fn stop(&mut self, so_far: Result<()>) {
        if let Some(Export { mut writer, .. }) = self.export.take() {
            self.end(so_far.and(writer.flush()).map(|()| writer.folder().into()));
        }
    }

    fn end(&mut self, written: Result<PathBuf>) {
        self.outcome = Some((self.outcome.as_ref().map_or(0, |(count, _)| *count) + 1, written));
    }
}

fn start(path: &Path, session: &Session) -> Result<Export> {
    Export::start(RunFolder::claim(path, None, false)?, session, f64::INFINITY)
}
