//! Every way out of the open scene passes here, so that none loses an edit without asking.

use super::actions::{Desk, RUNS_ON};
use crate::ui::{Departure, Leaving, Page};

impl Desk {
    /// Goes there as soon as that loses nothing, or the user has said so. A second wish replaces the
    /// first, and does not answer its question.
    pub fn leave(&mut self, to: Departure) {
        self.panel.browser.close();
        self.leaving = Some(Leaving { to, is_asking: false, failure: None });
        self.leave_or_ask();
    }

    /// Called often, since a departure may have to wait. Returns whether there was one to see to.
    pub fn leave_or_ask(&mut self) -> bool {
        let Some(leaving) = self.leaving.as_ref().filter(|leaving| !leaving.is_asking) else { return false };
        let loses_edits = match self.runner.snapshot() {
            None => false,
            // What has been edited is not known until a value is typed out, and the scene has started.
            Some(_) if self.panel.is_typing || self.runner.is_starting() => return true,
            Some(_) if leaving.to == Departure::Reload => self.document.holds_edits(),
            Some(snapshot) => self.has_unsaved_edits(&snapshot),
        };
        match &mut self.leaving {
            Some(leaving) if loses_edits => leaving.is_asking = true,
            _ => self.depart(),
        }
        true
    }

    /// Goes where the user was going, if anywhere, whatever is unsaved.
    pub(super) fn depart(&mut self) {
        match self.leaving.take().map(|leaving| leaving.to) {
            None => {}
            Some(Departure::Close) => self.is_closed = true,
            Some(Departure::Open(location)) => {
                let load = self.document.open(location);
                if load.is_ok() {
                    self.panel.deselect();
                    if self.document.location().is_untitled() {
                        self.panel.page = Page::Objects;
                    }
                }
                self.send(load, RUNS_ON);
            }
            Some(Departure::Reload) => self.reload(),
        }
    }

    /// Returns whether the file has changed.
    pub fn watch_file(&mut self) -> bool {
        let has_changed = self.leaving.is_none() && self.document.file_has_changed();
        match has_changed {
            true if self.document.holds_edits() => self.leave(Departure::Reload),
            true => self.reload(),
            false => {}
        }
        has_changed
    }

    fn reload(&mut self) {
        let edit = self.document.reload();
        self.send(edit, RUNS_ON);
    }
}
