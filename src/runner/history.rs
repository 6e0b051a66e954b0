//! The last stretch of a run in the window, to rewind to. It is kept in the host's memory.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::session::{Bookmark, Session};

/// States are at least this far apart on the wall clock, and this many times what keeping one takes.
const LEAST_PAUSE: Duration = Duration::from_millis(80);
const PAUSE_PER_WORK: u32 = 20;

const MOST_STATES: usize = 1000;

struct State {
    bookmark: Bookmark,
    arrays: Vec<Vec<u8>>,
}

impl State {
    fn seconds(&self) -> f64 {
        self.bookmark.state.clock().seconds()
    }

    fn bytes(&self) -> usize {
        self.arrays.iter().map(Vec::len).sum()
    }
}

#[derive(Default)]
pub struct History {
    /// By rising time.
    states: VecDeque<State>,
    next: Option<Instant>,
}

impl History {
    /// What can be rewound to, with the session's present.
    pub fn span(&self, now: f64) -> RangeInclusive<f64> {
        self.states.front().map_or(now, State::seconds).min(now)
            ..=self.states.back().map_or(now, State::seconds).max(now)
    }

    /// To be called before the session steps on. Returns whether that gives up a future that it had rewound from.
    pub fn before_step(&mut self, session: &mut Session) -> Result<bool> {
        let past = self.states.partition_point(|state| state.seconds() <= session.seconds());
        let had_future = past < self.states.len();
        self.states.truncate(past);
        if self.next.is_none_or(|next| next <= Instant::now()) {
            self.keep(session, false)?;
        }
        Ok(had_future)
    }

    /// Goes to the state nearest to `time`.
    pub fn rewind(&mut self, session: &mut Session, time: f64) -> Result<()> {
        // A run that has diverged is not worth coming back to.
        self.keep(session, true).ok();
        let Some(state) = self
            .states
            .iter()
            .min_by(|a, b| (a.seconds() - time).abs().total_cmp(&(b.seconds() - time).abs()))
        else {
            return Ok(());
        };
        let mut arrays = state.arrays.iter();
        session.return_to(&state.bookmark, true, |array| {
            arrays.next().map_or(Ok(()), |bytes| array.bytes.write(0, bytes))
        })
    }

    /// With `is_extra` it goes past the budget, so that it drops no state that is about to be wanted.
    fn keep(&mut self, session: &mut Session, is_extra: bool) -> Result<()> {
        let (start, arrays) = (Instant::now(), session.simulation.arrays());
        let (needed, budget) = (
            arrays.iter().map(|array| array.bytes.len()).sum::<usize>(),
            (1e6 * session.settings.view.rewind_memory) as usize,
        );
        if self.states.back().is_some_and(|last| last.seconds() >= session.seconds()) {
            return Ok(());
        }
        let bookmark = session.bookmark()?;
        let (mut used, mut spare) = (self.states.iter().map(State::bytes).sum::<usize>(), Vec::new());
        while !is_extra
            && (used + needed > budget || self.states.len() >= MOST_STATES)
            && let Some(oldest) = self.states.pop_front()
        {
            used -= oldest.bytes();
            spare = oldest.arrays;
        }
        if needed <= budget {
            // Memory that is used again needs no page faults.
            spare.resize(arrays.len(), Vec::new());
            for (array, bytes) in arrays.iter().zip(&mut spare) {
                bytes.reserve_exact(array.bytes.len().saturating_sub(bytes.len()));
                bytes.resize(array.bytes.len(), 0);
                array.bytes.read_into(0, bytes)?;
            }
            self.states.push_back(State { bookmark, arrays: spare });
        }
        self.next = Some(Instant::now() + LEAST_PAUSE.max(PAUSE_PER_WORK * start.elapsed()));
        Ok(())
    }
}
