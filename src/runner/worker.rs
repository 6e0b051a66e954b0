//! The solver's side of a [`Runner`](super::Runner): keeps simulated time in step with the wall clock.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::filing::Filing;
use super::history::History;
use super::reel::Reel;
use super::{Measures, Request, Snapshot, auto_count};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::param::Settings;
use crate::render::{Stage, Stager, VertexWriter};
use crate::session::{Applied, Chart, Command, Session, Start};
use crate::sim::{Histogram, Model, Schedule};

/// Wall time for a batch of steps: half a frame, so that each frame finds new vertices.
const BATCH: Duration = Duration::from_millis(8);

/// The rest when the run is ahead of the wall clock.
const NAP: Duration = Duration::from_millis(2);

/// A solver that falls more wall seconds behind than this lets simulated time slow down.
const MAX_LAG: f64 = 0.05;

const CHART_EVERY: Duration = Duration::from_millis(50);
const MEASURE_EVERY: Duration = Duration::from_millis(400);

pub struct Worker {
    session: Session,
    run: u64,
    vertices: Option<VertexWriter>,
    stager: Stager,
    stage: Option<Stage>,
    reel: Option<Reel>,
    history: History,
    filing: Filing,
    paused: bool,
    fault: Option<Error>,
    refusal: Option<Error>,
    is_behind_file: bool,
    requests_done: u64,
    /// The simulated time that the wall clock called for at `ticked`.
    due: f64,
    ticked: Instant,
    measures: Measures,
    charts: Arc<Mutex<Vec<Chart>>>,
    binned: Option<usize>,
    /// When the charts and the histogram were last brought up to date.
    charted: Instant,
    histogram: Option<Histogram>,
    /// When the measures were taken, and the simulated time then.
    measured: (Instant, f64),
}

impl Worker {
    pub fn new(gpu: &Gpu, start: Start) -> Result<Self> {
        let mut session = match &start {
            Start::Scene(model) => {
                Session::new(gpu, Model::new(&model.scene, auto_count::count(gpu, &model.scene)?)?)
            }
            Start::Checkpoint(_) => start.session(gpu),
        }?;
        (session.auto_count, session.is_drawn) = (auto_count::count, true);
        let now = Instant::now();
        Ok(Self {
            charts: new_charts(&session),
            stager: new_stager(&session),
            binned: None,
            charted: now,
            histogram: None,
            due: session.seconds(),
            measured: (now, session.seconds()),
            session,
            run: 0,
            vertices: None,
            stage: None,
            reel: None,
            history: History::default(),
            filing: Filing::default(),
            paused: false,
            fault: None,
            refusal: None,
            is_behind_file: false,
            requests_done: 0,
            ticked: now,
            measures: Measures::default(),
        })
    }

    /// Runs until the sender of the requests is gone. A run that has stopped at a fault ends with it.
    pub fn serve(mut self, inbox: &Receiver<Request>, publish: impl Fn(Snapshot)) -> Result<Session> {
        let mut has_news = true;
        loop {
            has_news |= self.keep_time();
            if has_news || self.vertices.as_ref().is_some_and(VertexWriter::was_drawn) {
                publish(self.snapshot()?);
            }
            let rest = match self.is_moving() {
                false => Duration::MAX,
                true if self.session.seconds() >= self.due => NAP,
                true => Duration::ZERO,
            };
            has_news = match inbox.recv_timeout(rest) {
                Ok(request) => {
                    self.handle_all(&Vec::from_iter([request].into_iter().chain(inbox.try_iter())));
                    true
                }
                Err(RecvTimeoutError::Timeout) => false,
                Err(RecvTimeoutError::Disconnected) => {
                    self.filing.stop(Ok(()));
                    return self.fault.map_or(Ok(self.session), Err);
                }
            };
        }
    }

    /// A run waits for its vertex buffer, so that its first moments are seen.
    fn is_moving(&self) -> bool {
        !self.paused && self.vertices.is_some()
    }

    /// The simulated time on show.
    fn shown(&self) -> f64 {
        self.due.min(self.session.seconds())
    }

    fn handle_all(&mut self, requests: &[Request]) {
        for (place, request) in requests.iter().enumerate() {
            // A drag of the timeline may ask faster than states can be put back.
            if !matches!(requests[place..], [Request::Rewind(_), Request::Rewind(_), ..]) {
                self.handle(request.clone());
            }
            self.requests_done += 1;
        }
    }

    fn handle(&mut self, request: Request) {
        if !self.is_moving() {
            self.ticked = Instant::now();
            self.measured = (self.ticked, self.shown());
        }
        match request {
            Request::Command(command) => self.command(command),
            Request::Pause(paused) => self.paused = paused || self.fault.is_some(),
            Request::Step => {
                self.paused = true;
                self.step(f64::INFINITY, Duration::ZERO);
                self.due = self.session.seconds();
                self.reel.iter_mut().for_each(|reel| reel.wind_to(self.due));
            }
            Request::Touch(gesture) => self.session.simulation.touch(gesture),
            Request::Bin(quantity) => self.binned = quantity,
            Request::Record(is_on) => {
                self.reel = is_on.then(|| Reel::starting_at(self.shown(), self.requests_done << 32))
            }
            Request::Taken(frame) => {
                self.reel.iter_mut().for_each(|reel| reel.is_taken |= reel.number == frame)
            }
            Request::Rewind(time) => self.refusal = self.rewind(time).err(),
            Request::File(request) => {
                self.fault = self.fault.take().or(self.take_rows().err());
                let shown = self.shown();
                self.filing.handle(request, &mut self.session, shown);
            }
            Request::Dismiss => self.refusal = None,
            Request::Attach(run, vertices) if run == self.run => self.vertices = Some(vertices),
            Request::Attach(..) => {}
        }
    }

    fn command(&mut self, command: Command) {
        let is_slider = matches!(command, Command::Set(..));
        let is_from_file = matches!(command, Command::Load(_) | Command::Edit(_) | Command::Resume(_));
        let applied = self.session.apply(command);
        if is_from_file {
            self.is_behind_file = applied.is_err();
        }
        match applied {
            Ok(Applied::Live) if is_slider => {}
            Ok(Applied::Live) => self.refusal = None,
            Ok(Applied::Restarted) => {
                // The pause that a fault brought ends with it.
                self.paused &= self.fault.take().is_none();
                (self.refusal, self.vertices, self.stage) = (None, None, None);
                (self.run, self.due, self.charts) =
                    (self.run + 1, self.session.seconds(), new_charts(&self.session));
                self.reel.iter_mut().for_each(|reel| reel.wind_to(self.due));
                (self.history, self.stager) = (History::default(), new_stager(&self.session));
                self.filing.stop(Ok(()));
            }
            Err(error) => self.refusal = Some(error),
        }
    }

    /// Runs a batch if one is due, and returns whether the run has stopped at a fault.
    fn keep_time(&mut self) -> bool {
        let elapsed = std::mem::replace(&mut self.ticked, Instant::now()).elapsed().as_secs_f64();
        if !self.is_moving() {
            return false;
        }
        let time_scale = self.session.settings.view.time_scale;
        self.due = (self.due + time_scale * elapsed).min(self.session.seconds() + time_scale * MAX_LAG);
        if let Some(reel) = &mut self.reel {
            if reel.is_taken {
                reel.wind_to(reel.time + time_scale / self.session.settings.output.fps);
            }
            self.due = self.due.min(reel.time);
        }
        if self.session.seconds() < self.due {
            self.step(self.due, BATCH);
        }
        self.paused
    }

    fn step(&mut self, time: f64, budget: Duration) {
        if let Err(error) = self.try_step(time, budget) {
            (self.fault, self.paused) = (Some(error), true);
        }
    }

    fn try_step(&mut self, time: f64, budget: Duration) -> Result<()> {
        if self.history.before_step(&mut self.session)? {
            let mut charts = self.charts.lock().unwrap_or_else(PoisonError::into_inner);
            charts.iter_mut().for_each(|chart| chart.forget_after(self.session.seconds()));
        }
        if self.filing.due() <= self.session.seconds() {
            self.take_rows()?;
        }
        self.session.advance_toward(time.min(self.filing.due()), budget)
    }

    fn rewind(&mut self, time: f64) -> Result<()> {
        self.take_rows()?;
        self.filing.stop(Ok(()));
        self.history.rewind(&mut self.session, time)?;
        (self.paused, self.fault, self.due) = (true, None, self.session.seconds());
        self.reel.iter_mut().for_each(|reel| reel.wind_to(self.due));
        Ok(())
    }

    /// Gives the probes' new rows to the charts, and lets an export write what is due.
    fn take_rows(&mut self) -> Result<()> {
        let rows = self.session.simulation.take_rows()?;
        self.filing.catch_up(&mut self.session, &rows);
        let mut charts = self.charts.lock().unwrap_or_else(PoisonError::into_inner);
        Chart::extend(&mut charts[..self.session.simulation.model.scene.probes.len()], &rows);
        Ok(())
    }

    /// Writes the vertices, unless they would be the same, or lie between the frames of a recording.
    fn show(&mut self) -> Result<()> {
        let (time, Some(vertices)) = (self.shown(), &self.vertices) else { return Ok(()) };
        let frame = self.reel.as_ref().filter(|reel| reel.time == time).map(|reel| reel.number);
        let is_shown = self.stage.as_ref().is_some_and(|stage| {
            let Settings { view, liquids, .. } = &self.session.settings;
            (stage.time, stage.frame, &stage.view, &stage.liquids) == (time, frame, view, liquids)
        });
        if !is_shown && (self.reel.is_none() || frame.is_some() || self.paused) {
            self.session.follow_foam()?;
            let Session { simulation, settings, .. } = &self.session;
            self.stage = Some(self.stager.show(simulation, settings, time, frame, vertices)?);
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        self.show()?;
        if !self.is_moving() || self.measured.0.elapsed() >= MEASURE_EVERY {
            self.measure()?;
        }
        if !self.is_moving() || self.charted.elapsed() >= CHART_EVERY {
            self.chart()?;
        }
        let Session { simulation, settings, scene, .. } = &self.session;
        Ok(Snapshot {
            run: self.run,
            stage: self.stage.clone(),
            is_behind_file: self.is_behind_file,
            capacity: simulation.capacity(),
            settings: settings.clone(),
            user_settings: scene.settings.clone(),
            awaiting_restart: self.session.awaiting_restart(),
            live: simulation.live.clone(),
            limits: simulation.live.limits(&simulation.model, settings),
            notes: [simulation.model.notes.clone(), simulation.live.remarks(&simulation.model, settings)]
                .concat(),
            spacing: simulation.model.spacing,
            paused: self.paused,
            fault: self.fault.clone(),
            refusal: self.refusal.clone(),
            seconds: self.shown(),
            history: self.history.span(self.shown()),
            is_exporting: self.filing.is_exporting(),
            filed: self.filing.outcome.clone(),
            particles: simulation.count(),
            measures: self.measures.clone(),
            charts: self.charts.clone(),
            histogram: self.histogram.clone(),
            requests_done: self.requests_done,
        })
    }

    fn chart(&mut self) -> Result<()> {
        self.take_rows()?;
        let (time, simulation) = (self.session.seconds(), &self.session.simulation);
        let summary = simulation.summary()?;
        self.histogram = self
            .binned
            .filter(|quantity| simulation.can_bin(*quantity))
            .map(|quantity| simulation.histogram(quantity))
            .transpose()?;
        self.charted = Instant::now();
        let mut charts = self.charts.lock().unwrap_or_else(PoisonError::into_inner);
        let totals = &mut charts[simulation.model.scene.probes.len()..];
        if totals[0].curves[0].points.last().is_none_or(|[last, _]| *last < time) {
            Chart::extend(totals, &[vec![time, summary.energy, 100.0 * summary.mean_compression]]);
        }
        Ok(())
    }

    fn measure(&mut self) -> Result<()> {
        let now = (Instant::now(), self.shown());
        let (since, from) = std::mem::replace(&mut self.measured, now);
        self.measures.pace =
            if self.is_moving() { (now.1 - from) / since.elapsed().as_secs_f64() } else { 0.0 };
        let simulation = &mut self.session.simulation;
        self.measures.summary = simulation.summary()?;
        self.measures.time_step = simulation.clock.step();
        self.measures.step_limit =
            Schedule::new(&simulation.model, &simulation.live).limit_of(simulation.clock.step());
        self.measures.iterations = simulation.clock.status.iterations;
        let stages = std::mem::take(&mut simulation.stage_times).per_step();
        if !stages.is_empty() {
            self.measures.stages = stages;
        }
        Ok(())
    }
}

fn new_stager(session: &Session) -> Stager {
    Stager::new(&session.gpu, &session.simulation, &session.scene)
}

fn new_charts(session: &Session) -> Arc<Mutex<Vec<Chart>>> {
    let totals =
        [("energy", "J"), ("compression", "%")].map(|(name, unit)| Chart::new(name, unit, [name.to_owned()]));
    Arc::new(Mutex::new(Chart::of_probes(&session.scene).into_iter().chain(totals).collect()))
}
