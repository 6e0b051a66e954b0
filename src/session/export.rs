//! Writing a session's results into a folder, as it goes.

use super::Session;
use crate::error::Result;
use crate::output::{FrameData, FrameTimes, RunFolder, RunWriter};
use crate::param::Output;
use crate::sim::{Frame, Row};

pub struct Export {
    pub writer: RunWriter,
    frames: FrameTimes,
    /// As it was at the start.
    output: Output,
    end: f64,
    next_checkpoint: f64,
}

impl Export {
    /// For all that is due from the session's last step to the time `end`.
    pub fn start(folder: RunFolder, session: &Session, end: f64) -> Result<Self> {
        let (output, written) = (&session.settings.output, session.simulation.clock.last_step_began());
        let frames = FrameTimes::new(output.fps, written, end);
        let count = if output.has_frame_files() { frames.count_files(&session.scene)? } else { Some(0) };
        let writer = folder.begin(&session.simulation.model, output, written, count)?;
        Ok(Self { writer, frames, output: output.clone(), end, next_checkpoint: checkpoint_after(session) })
    }

    /// For the frame at `time` alone.
    pub fn one_frame(mut self, time: f64) -> Self {
        self.frames = FrameTimes::only(time);
        self
    }

    /// The session must not step on from this time before [`Self::catch_up`].
    pub fn due(&self) -> f64 {
        self.frames.peek().unwrap_or(self.end).min(self.next_checkpoint)
    }

    pub fn take_rows(&mut self, rows: &[Row]) -> Result<()> {
        self.writer.append_rows(&rows[..rows.partition_point(|row| row[0] <= self.end)])
    }

    /// Writes what has come due. The probes' rows so far must have been taken.
    pub fn catch_up(&mut self, session: &mut Session) -> Result<()> {
        let (simulation, output) = (&session.simulation, &self.output);
        while let Some(time) = self.frames.peek().filter(|time| *time <= simulation.clock.seconds()) {
            self.writer.write_frame(FrameData {
                time,
                liquid: if output.particles || output.surface {
                    simulation.frame(time)?
                } else {
                    Frame { origin: simulation.model.frame_origin(), ..Frame::default() }
                },
                foam: if output.foam { simulation.foam(time)? } else { Vec::new() },
                poses: simulation.poses(time)?,
                spacing: simulation.live.spacing,
            })?;
            self.frames.next();
        }
        if session.seconds() >= self.next_checkpoint && session.seconds() < self.end {
            self.checkpoint(session)
        } else {
            Ok(())
        }
    }

    /// It comes after the frames before it, so that a resumed run leaves no gap.
    pub fn checkpoint(&mut self, session: &mut Session) -> Result<()> {
        self.writer.flush()?;
        self.next_checkpoint = checkpoint_after(session);
        self.writer.keep_checkpoint(session.draft_checkpoint(&self.writer.checkpoint_path())?)
    }
}

fn checkpoint_after(session: &Session) -> f64 {
    let every = session.settings.output.checkpoint_every;
    if every > 0.0 {
        (((session.seconds() / every).floor() + 1.0) * every).max(session.seconds().next_up())
    } else {
        f64::INFINITY
    }
}
