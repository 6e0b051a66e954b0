//! A session on a thread of its own, so that a slow step never holds up the window.

mod auto_count;
mod filing;
mod history;
mod reel;
mod snapshot;
mod worker;

use std::collections::VecDeque;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

pub use filing::FileRequest;
pub use snapshot::{Measures, Snapshot};

use self::worker::Worker;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::VertexWriter;
use crate::session::{Command, Session, Start};
use crate::sim::Gesture;

#[derive(Clone)]
pub enum Request {
    Command(Command),
    Pause(bool),
    /// Pauses, and takes one step.
    Step,
    Touch(Gesture),
    /// Which of [`BINNED`](crate::sim::BINNED) to keep a histogram of.
    Bin(Option<usize>),
    /// Starts or ends the frames of a video.
    Record(bool),
    /// The video has the frame of this number.
    Taken(u64),
    /// Pauses at the kept state that is nearest to this time.
    Rewind(f64),
    File(FileRequest),
    /// Forgets the last refusal.
    Dismiss,
    /// The vertex buffer for [`Snapshot::run`].
    Attach(u64, VertexWriter),
}

pub struct Runner {
    requests: Sender<Request>,
    /// The last requests sent, as far as the snapshot may not show them yet.
    in_flight: VecDeque<Request>,
    sent: u64,
    latest: Arc<Mutex<Option<Snapshot>>>,
    thread: JoinHandle<Result<Session>>,
}

impl Runner {
    /// `wake` is called, on the other thread, when there is news while the run stands still.
    pub fn start(gpu: &Gpu, start: Start, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = channel();
        let (gpu, latest) = (gpu.clone(), Arc::new(Mutex::new(None)));
        let outbox = latest.clone();
        let publish = move |snapshot: Snapshot| {
            let moving = !snapshot.paused && snapshot.stage.is_some();
            *outbox.lock().unwrap_or_else(PoisonError::into_inner) = Some(snapshot);
            if !moving {
                wake();
            }
        };
        let thread = std::thread::spawn(move || Worker::new(&gpu, start)?.serve(&inbox, publish));
        Self { requests, in_flight: VecDeque::new(), sent: 0, latest, thread }
    }

    pub fn send(&mut self, request: Request) {
        self.in_flight.push_back(request.clone());
        self.sent += 1;
        // If the thread has ended, `stop` says why.
        self.requests.send(request).ok();
    }

    /// `None` until the first scene has started. A slider that was just moved stands where it was
    /// put, even while the solver is in the middle of a long step.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        let mut snapshot = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()?;
        self.in_flight.drain(..self.in_flight.len() - (self.sent - snapshot.requests_done) as usize);
        for request in &self.in_flight {
            match request {
                Request::Command(Command::Set(param, value)) => {
                    snapshot.settings.set(param, *value);
                    snapshot.user_settings.set(param, *value);
                }
                Request::Pause(paused) => snapshot.paused = *paused,
                _ => {}
            }
        }
        Some(snapshot)
    }

    /// Whether a scene is being set up, which can take a while.
    pub fn is_starting(&self) -> bool {
        self.in_flight.iter().any(|request| {
            matches!(
                request,
                Request::Command(Command::Reset | Command::Load(_) | Command::Edit(_) | Command::Resume(_))
            )
        })
    }

    /// Whether the thread has ended by itself, with an error.
    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn stop(self) -> Result<Session> {
        drop(self.requests);
        self.thread.join().unwrap_or_else(|_| Err(Error::failure("the solver's thread crashed")))
    }
}
