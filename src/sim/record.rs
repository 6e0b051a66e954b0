//! All that changes in a run, taken out and put back: for checkpoints and for rewinding.

use serde::{Deserialize, Serialize};

use super::structs::{Body, Nozzle, Status};
use super::{Clock, Footprint, Gesture, Liquid, Model, Row, Simulation, solids};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};

/// The state, but for its [`Array`]s. Checkpoints hold it field by field, so a change here, or in
/// what it contains, is a change of their format.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Record {
    basis: Basis,
    steps: u64,
    status: Status,
    liquid: Liquid,
    easing: bool,
    bodies: Vec<Body>,
    nozzles: Vec<Nozzle>,
    /// The probes' rows that fall within the last step.
    rows: Vec<Row>,
    foam_ticks: Option<Vec<u64>>,
    has_dye: bool,
}

/// What the state's numbers rest on. Another device or version may derive these a little differently.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Basis {
    origin: glam::DVec3,
    mass: f64,
    particles: u64,
    capacity: u64,
}

/// The part of a device buffer that is in use.
pub struct Array {
    pub name: &'static str,
    pub bytes: Buffer<u8>,
}

impl Record {
    pub fn clock(&self) -> Clock {
        Clock { status: self.status, steps: self.steps }
    }
}

impl Simulation {
    pub fn record(&mut self) -> Result<Record> {
        self.check_divergence()?;
        let Model { origin, mass, particles, supply, .. } = self.model;
        Ok(Record {
            basis: Basis { origin, mass, particles, capacity: supply.capacity },
            steps: self.clock.steps,
            status: self.clock.status,
            liquid: self.liquid.clone(),
            // The mouse lets go.
            easing: self.easing || self.gesture != Gesture::None,
            bodies: self.state.world.bodies.read_all()?,
            nozzles: self.state.emitters.nozzles.read_all()?,
            has_dye: self.state.liquids.mixture.as_ref().is_some_and(|mixture| mixture.has_had_dye),
            rows: self.rows_of_last_step()?,
            foam_ticks: self.foam.as_ref().map(|foam| foam.ticks.read_all()).transpose()?,
        })
    }

    pub fn arrays(&self) -> Vec<Array> {
        let (p, count) = (&self.state.particles, self.state.in_use);
        let mut arrays = vec![
            ("position", p.position.head(count)),
            ("velocity", p.velocity.head(count)),
            ("id", p.id.head(count)),
            ("velocity_before_kick", p.sorted_velocity.head(count)),
            ("surface", p.surface.head(count)),
            ("nearest_solid", p.nearest_solid.head(count)),
        ];
        arrays.extend(self.probes.iter().map(|probes| ("gauges", probes.gauges.head(usize::MAX))));
        arrays.extend(self.traits().map(|traits| ("traits", traits.head(count))));
        arrays.extend(
            self.state
                .incompressible
                .iter()
                .map(|solver| ("divergence_share", solver.divergence_share.head(count))),
        );
        if let Some(foam) = &self.foam {
            arrays.extend([
                ("foam_place", foam.place.head(usize::MAX)),
                ("foam_motion", foam.motion.head(usize::MAX)),
            ]);
        }
        arrays.into_iter().map(|(name, bytes)| Array { name, bytes }).collect()
    }

    /// A run of `model` that has no state until it is restored from `record`.
    pub fn shaped_for(gpu: &Gpu, model: Model, record: &Record) -> Result<Self> {
        let mut model = solids::raise_terrain(gpu, model)?;
        Basis {
            origin: model.origin,
            mass: model.mass,
            particles: model.particles,
            capacity: model.supply.capacity,
        } = record.basis;
        let mut simulation = Self::empty(gpu, Footprint::on(&gpu.device, &model)?, model)?;
        simulation.probes.iter_mut().for_each(|probes| probes.rows.clone_from(&record.rows));
        Ok(simulation)
    }

    /// Goes to the state of `record`. `fill` writes each array as it was then.
    pub fn restore(&mut self, record: &Record, fill: impl FnMut(Array) -> Result<()>) -> Result<()> {
        let (state, status) = (&mut self.state, record.status);
        state.in_use = status.count as usize + status.born as usize;
        let counts =
            (record.bodies.len(), record.nozzles.len(), record.foam_ticks.as_ref().map_or(2, Vec::len));
        if state.in_use as u64 > self.model.supply.capacity
            || counts != (state.world.bodies.len(), state.emitters.nozzles.len(), 2)
        {
            return Err(Error::input("the saved state does not fit its scene"));
        }
        state.status.write(0, &[status])?;
        state.world.bodies.write(0, &record.bodies)?;
        state.emitters.nozzles.write(0, &record.nozzles)?;
        self.probes.iter_mut().for_each(|probes| probes.recent.clone_from(&record.rows));
        (self.clock, self.liquid, self.easing, self.gesture) =
            (record.clock(), record.liquid.clone(), record.easing, Gesture::None);
        self.is_restored = true;
        self.set_foam(if record.foam_ticks.is_some() {
            self.settings.view.foam.max(f64::MIN_POSITIVE)
        } else {
            0.0
        })?;
        self.foam.iter().zip(&record.foam_ticks).try_for_each(|(foam, ticks)| foam.ticks.write(0, ticks))?;
        self.state.liquids.mixture.take_if(|_| !record.has_dye && self.model.scene.liquids.is_empty());
        self.state.liquids.follow(
            &self.gpu,
            &self.model,
            &self.liquid,
            self.footprint.slots,
            record.has_dye,
        )?;
        self.derive_constants()?;
        self.arrays().into_iter().try_for_each(fill)
    }
}
