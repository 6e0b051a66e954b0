//! The probes on the device: see `kernels/observe/probes/`. Rows wait there, and are read in batches.

use glam::{DVec3, Vec2, Vec4};

use super::last_step;
use crate::error::Result;
use crate::gpu::{Argument, Buffer, Chain, Gpu, Group, Kernel, Program};
use crate::scene::{Measure, Probe};
use crate::sim::Simulation;
use crate::sim::model::Model;
use crate::sim::state::structs::Moment;
use crate::sim::state::{Clock, Field, State, recipe_of};

const BATCH_ROWS: usize = 256;
const FRONT_BINS: usize = 4096;

/// Pressure is sampled at multiples of this step number, whatever the rate of the rows.
const GAUGE_EVERY: u64 = 2;

/// The time, and then each probe's columns.
pub type Row = Vec<f64>;

pub struct Probes {
    sum: Kernel,
    read: Kernel,
    clear_front: Kernel,
    follow_pressure: Option<Kernel>,
    follow_forces: Option<Kernel>,
    pub gauges: Buffer<Vec2>,
    pub loads: Buffer<[Vec4; 2]>,
    parts: Buffer<[Vec4; 2]>,
    front_bins: Buffer<u32>,
    readings: Buffer<[Vec4; 2]>,
    teams: usize,
    /// Of the rows that are on the device.
    times: Vec<f64>,
    /// Those that have not been taken; and those of the last step, taken or not.
    pub rows: Vec<Row>,
    pub recent: Vec<Row>,
}

impl Probes {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Option<Self>> {
        let (count, teams) = (model.scene.probes.len(), gpu.team_count());
        if count == 0 {
            return Ok(None);
        }
        let recipe = recipe_of(
            &["observe/probes/sums.cl", "observe/probes/read.cl", "observe/probes/gauges.cl"],
            model,
        )
        .define("FRONT_BINS", FRONT_BINS)
        .enumerate("PROBE", Measure::KINDS);
        let program = Program::build(gpu, recipe)?;
        let kernel = |name| Kernel::new(&program, name, "probes");
        let has_gauges = model.scene.probes.iter().any(|probe| matches!(probe.measure, Measure::Pressure(_)));
        let has_loads = model.scene.probes.iter().any(|probe| probe.measure.is_load());
        Ok(Some(Self {
            follow_pressure: has_gauges.then(|| kernel("follow_pressure")).transpose()?,
            follow_forces: has_loads.then(|| kernel("follow_forces")).transpose()?,
            gauges: Buffer::new(gpu, count)?,
            loads: Buffer::new(gpu, count)?,
            sum: kernel("sum_probe")?,
            read: kernel("read_probes")?,
            clear_front: kernel("clear_front")?,
            parts: Buffer::new(gpu, count * teams)?,
            front_bins: Buffer::new(gpu, FRONT_BINS)?,
            readings: Buffer::new(gpu, count * BATCH_ROWS)?,
            teams,
            times: Vec::new(),
            rows: Vec::new(),
            recent: Vec::new(),
        }))
    }

    /// The kernels' `PROBE_ARGUMENTS`.
    fn arguments<'a>(&'a self, state: &'a State) -> impl Argument {
        let own = Group([&state.world.probes, &self.parts, &self.front_bins, &self.gauges, &self.loads]);
        Chain(Chain(state.neighbours(), state.world.arguments()), Chain(last_step(state), own))
    }

    /// To be called at the start and after each step, with the number of `steps` so far.
    pub fn follow(&self, state: &State, steps: u64) -> Result<()> {
        if let Some(kernel) = &self.follow_forces {
            kernel.launch_teams(1, &[&self.arguments(state), &(self.loads.len() as u32)])?;
        }
        let Some(kernel) = self.follow_pressure.as_ref().filter(|_| steps.is_multiple_of(GAUGE_EVERY)) else {
            return Ok(());
        };
        kernel.launch_teams(self.gauges.len(), &[&self.arguments(state), &(steps.min(GAUGE_EVERY) as u32)])
    }

    fn enqueue(&self, probes: &[Probe], state: &State, moment: &Moment) -> Result<()> {
        let all = self.arguments(state);
        if probes.iter().any(|probe| probe.measure == Measure::Front) {
            self.clear_front.launch(FRONT_BINS, &[&self.front_bins])?;
        }
        for (number, probe) in (0u32..).zip(probes) {
            let is_at_a_point =
                matches!(probe.measure, Measure::Pressure(_) | Measure::Velocity(_) | Measure::Position);
            if !is_at_a_point && !probe.measure.is_load() {
                self.sum
                    .launch_teams(self.teams, &[&all, &number, &state.particles[Field::Phase], moment])?;
            }
        }
        self.read.launch_teams(
            probes.len(),
            &[&all, moment, &(self.teams as u32), &(self.times.len() as u32), &self.readings],
        )
    }

    fn fetch(&mut self, model: &Model, clock: &Clock) -> Result<()> {
        let probes = &model.scene.probes;
        let readings = self.readings.read(0..self.times.len() * probes.len())?;
        for (time, readings) in self.times.drain(..).zip(readings.chunks(probes.len())) {
            let values = probes.iter().zip(readings).flat_map(|(probe, reading)| {
                let origin = if matches!(probe.measure, Measure::Front | Measure::Position) {
                    model.origin
                } else {
                    DVec3::ZERO
                };
                // Nine digits hold all of single precision.
                let triples = reading
                    .map(|three| three.truncate().as_dvec3().map(|part| crate::text::significant(part, 9)));
                [triples[0] + origin, triples[1]]
                    .into_iter()
                    .flat_map(|three| three.to_array())
                    .take(probe.measure.axes().len())
            });
            self.rows.push([time].into_iter().chain(values).collect());
            self.recent.extend(self.rows.last().cloned());
        }
        self.recent.retain(|row| row[0] > clock.last_step_began());
        Ok(())
    }
}

impl Simulation {
    /// Takes a row of readings for `time`, which lies within the last step.
    pub fn read_probes(&mut self, time: f64) -> Result<()> {
        let Some(probes) = &mut self.probes else { return Ok(()) };
        probes.enqueue(&self.model.scene.probes, &self.state, &self.clock.moment(time))?;
        probes.times.push(time);
        if probes.times.len() == BATCH_ROWS { probes.fetch(&self.model, &self.clock) } else { Ok(()) }
    }

    pub(in crate::sim) fn rows_of_last_step(&mut self) -> Result<Vec<Row>> {
        let Some(probes) = &mut self.probes else { return Ok(Vec::new()) };
        probes.fetch(&self.model, &self.clock).map(|()| probes.recent.clone())
    }

    /// The rows since the last call.
    pub fn take_rows(&mut self) -> Result<Vec<Row>> {
        let Some(probes) = &mut self.probes else { return Ok(Vec::new()) };
        probes.fetch(&self.model, &self.clock)?;
        Ok(std::mem::take(&mut probes.rows))
    }
}
