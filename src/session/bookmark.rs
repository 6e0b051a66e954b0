//! A place in a session to come back to.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::error::Result;
use crate::param::{Effect, Settings};
use crate::sim::{Array, Record};

/// A part of the format of checkpoints.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Bookmark {
    pub state: Record,
    /// What the user has changed since the start, and that with the events on top, as `--set` takes them.
    pub(super) set_by_user: Vec<String>,
    in_effect: Vec<String>,
    probe_rows: u64,
}

impl Session {
    pub(crate) fn bookmark(&mut self) -> Result<Bookmark> {
        let state = self.simulation.record()?;
        let changes = |settings: &Settings| {
            let changed = settings
                .differences(&self.simulation.model.scene.settings)
                .filter(|param| param.effect != Effect::Restart);
            changed.map(|param| format!("{}={}", self.scene.key_of(param), settings.get(param))).collect()
        };
        Ok(Bookmark {
            state,
            set_by_user: changes(&self.scene.settings),
            in_effect: changes(&self.settings),
            probe_rows: self.probe_rows,
        })
    }

    /// `fill` writes each of the state's arrays. With `keeps_view`, only settings that act on the liquid go back.
    pub(crate) fn return_to(
        &mut self,
        bookmark: &Bookmark,
        keeps_view: bool,
        fill: impl FnMut(Array) -> Result<()>,
    ) -> Result<()> {
        let as_it_was = |now: &Settings, changes: &[String]| {
            let mut then = self.simulation.model.scene.settings.clone();
            self.scene.parse_changes(changes)?.into_iter().for_each(|(param, value)| then.set(param, value));
            let differing = then.differences(now).filter(|param| param.steers() || !keeps_view);
            Result::<Vec<_>>::Ok(differing.map(|param| (param, then.get(param))).collect())
        };
        let (by_user, in_effect) = (
            as_it_was(&self.scene.settings, &bookmark.set_by_user)?,
            as_it_was(&self.settings, &bookmark.in_effect)?,
        );
        by_user.into_iter().for_each(|(param, value)| self.scene.set(param, value));
        in_effect.into_iter().for_each(|(param, value)| self.settings.set(param, value));
        let clock = bookmark.state.clock();
        self.next_event =
            self.scene.events.partition_point(|event| clock.steps > 0 && event.at <= clock.seconds());
        self.probe_rows = bookmark.probe_rows;
        self.simulation.steer(&self.settings);
        self.simulation.restore(&bookmark.state, fill)
    }
}
