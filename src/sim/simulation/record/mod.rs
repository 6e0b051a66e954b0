//! All that changes in a run, taken out and put back: for checkpoints and for rewinding.

mod format;

pub use format::Record;

use super::{Foam, Simulation};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::sim::live::Measured;
use crate::sim::model::Model;
use crate::sim::state::fields::Life;
use crate::sim::state::particles::chunks;
use crate::sim::state::structs::{Body, Nozzle, Status, TankFrame};
use crate::sim::state::{Clock, Field, Gesture, solids};
use crate::sim::step::Footprint;

/// The part of a device buffer that is in use.
pub struct Array {
    pub name: &'static str,
    pub bytes: Buffer<u8>,
}

impl Record {
    pub fn clock(&self) -> Clock {
        let Self { clock, particles, tank, .. } = self;
        let ([shift, shift_rate], [tilt, tilt_rate]) = (tank.shift, tank.tilt);
        let (pose, last_pose) = (tank.pose.into(), tank.last_pose.into());
        let status = Status {
            ticks: clock.ticks,
            kick: clock.last_step,
            fastest: clock.limiting_speed.to_bits(),
            count: particles.alive,
            born: particles.born,
            next_id: particles.next_id,
            stiffness_ratio: self.live.stiffness_ratio,
            tank: TankFrame { pose, last_pose, shift, shift_rate, tilt, tilt_rate, ..TankFrame::default() },
            ..Status::default()
        };
        Clock { status, steps: clock.steps }
    }
}

impl Simulation {
    pub fn record(&mut self) -> Result<Record> {
        self.check_divergence()?;
        let probe_rows = self.rows_of_last_step()?;
        let (Clock { status, steps }, Self { model, live, state, .. }) = (self.clock, &*self);
        let solid = |body: Body| format::Solid {
            pose: body.pose.into(),
            film_force: body.film_force,
            film_torque: body.film_torque,
            film_force_on_tank: body.film_on_tank,
        };
        let jet = |Nozzle { speed, layers, to_empty, back_pressure, pressure_sum, sensed, .. }| format::Jet {
            speed,
            layers,
            to_empty,
            back_pressure,
            pressure_sum,
            particles_sensed: sensed,
        };
        Ok(Record {
            basis: format::Basis {
                origin: model.origin,
                particle_mass: model.mass,
                particles_at_start: model.particles,
                capacity: model.supply.capacity,
            },
            clock: format::Clock {
                steps,
                ticks: status.ticks,
                last_step: status.kick,
                limiting_speed: f32::from_bits(status.fastest),
            },
            particles: format::Particles { alive: status.count, born: status.born, next_id: status.next_id },
            live: format::Live {
                ro0: live.ro0,
                support: live.support,
                k: live.k,
                stiffness_ratio: status.stiffness_ratio,
                specific_energy: live.measured.specific_energy,
                pressures: live.measured.pressures.clone(),
                first_stretch: live.measured.first_stretch,
                last_strain: live.measured.last_strain,
                strain_before_rise: live.measured.strain_before_rise,
                energy_before_rise: live.measured.energy_before_rise,
                particles_to_fit: live.count,
                has_dye: live.has_dye,
            },
            tank: format::Tank {
                pose: status.tank.pose.into(),
                last_pose: status.tank.last_pose.into(),
                shift: [status.tank.shift, status.tank.shift_rate],
                tilt: [status.tank.tilt, status.tank.tilt_rate],
            },
            solids: state.world.bodies.read_all()?.into_iter().map(solid).collect(),
            jets: state.emitters.nozzles.read_all()?.into_iter().map(jet).collect(),
            probe_rows,
            foam_ticks: self.foam.as_ref().map(Foam::ticks).transpose()?,
        })
    }

    pub fn arrays(&self) -> Vec<Array> {
        let (particles, count) = (&self.state.particles, self.state.in_use);
        let kept = Field::ALL.iter().filter(|field| field.row().life != Life::Scratch);
        let kept = kept.map(|&field| (field.row().name, field, &particles[field]));
        // Outputs lie within the last step.
        let before_kick = ("velocity_before_kick", Field::Velocity, particles.sorted(Field::Velocity));
        let fields = kept.chain([before_kick]).filter_map(|(name, field, values)| {
            Some((name, values.as_ref()?.head(count * field.row().bytes)))
        });
        fields
            .chain(self.model.has_bodies().then(|| ("impulses", self.state.world.impulses.cast())))
            .chain(
                self.probes
                    .iter()
                    .flat_map(|probes| [("gauges", probes.gauges.cast()), ("loads", probes.loads.cast())]),
            )
            .chain(self.foam.iter().flat_map(Foam::arrays))
            .map(|(name, bytes)| Array { name, bytes })
            .collect()
    }

    /// Equal for equal bits of all that the particles carry, and of where the solids are and how they move.
    pub fn state_hash(&self) -> Result<String> {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for field in Field::carried() {
            for chunk in chunks(self.count()) {
                hash.update(&self.state.particles.read::<u8>(field, chunk)?);
            }
        }
        self.state
            .world
            .bodies
            .read_all()?
            .iter()
            .for_each(|body| hash.update(bytemuck::bytes_of(&body.pose)));
        Ok(format!("{:016x}", hash.digest()))
    }

    /// A run of `model` that has no state until it is restored from `record`.
    pub fn shaped_for(gpu: &Gpu, model: Model, record: &Record) -> Result<Self> {
        let mut model = solids::raise_terrain(gpu, model)?;
        format::Basis {
            origin: model.origin,
            particle_mass: model.mass,
            particles_at_start: model.particles,
            capacity: model.supply.capacity,
        } = record.basis;
        let mut simulation = Self::empty(gpu, Footprint::on(&gpu.device, &model)?.layout, model)?;
        simulation.probes.iter_mut().for_each(|probes| probes.rows.clone_from(&record.probe_rows));
        Ok(simulation)
    }

    /// Goes to the state of `record`, with the settings of the last [`Self::steer`]. `fill` writes each array as it was then.
    pub fn restore(&mut self, record: &Record, fill: impl FnMut(Array) -> Result<()>) -> Result<()> {
        let (state, clock) = (&mut self.state, record.clock());
        state.in_use = clock.status.count as usize + clock.status.born as usize;
        if state.in_use as u64 > self.model.supply.capacity
            || (record.solids.len(), record.jets.len())
                != (state.world.bodies.len(), state.emitters.nozzles.len())
        {
            return Err(Error::input("the saved state does not fit its scene"));
        }
        state.status.write(0, &[clock.status])?;
        state.world.put_back(record.solids.iter().map(|solid| Body {
            pose: solid.pose.into(),
            film_force: solid.film_force,
            film_torque: solid.film_torque,
            film_on_tank: solid.film_force_on_tank,
            ..Body::default()
        }))?;
        let nozzle = |&format::Jet {
                          speed,
                          layers,
                          to_empty,
                          back_pressure,
                          pressure_sum,
                          particles_sensed: sensed,
                      }| {
            Nozzle { speed, layers, to_empty, back_pressure, pressure_sum, sensed, ..Nozzle::default() }
        };
        state.emitters.nozzles.write(0, &Vec::from_iter(record.jets.iter().map(nozzle)))?;
        self.probes.iter_mut().for_each(|probes| probes.recent.clone_from(&record.probe_rows));

        let (live, saved) = (&mut self.live, &record.live);
        (live.ro0, live.support, live.k) = (saved.ro0, saved.support, saved.k);
        (live.count, live.has_dye) = (saved.particles_to_fit, saved.has_dye);
        live.measured = Measured {
            specific_energy: saved.specific_energy,
            pressures: saved.pressures.clone(),
            first_stretch: saved.first_stretch,
            last_strain: saved.last_strain,
            strain_before_rise: saved.strain_before_rise,
            energy_before_rise: saved.energy_before_rise,
        };
        live.take_at_once(&self.model, &self.settings);
        // The mouse lets go.
        (self.clock, self.gesture, self.is_easing, self.is_restored) = (clock, Gesture::None, true, true);
        self.follow_live_values()?;

        let amount = self.settings.view.foam.max(f64::MIN_POSITIVE);
        self.set_foam(if record.foam_ticks.is_some() { amount } else { 0.0 })?;
        self.foam.iter().zip(record.foam_ticks).try_for_each(|(foam, ticks)| foam.set_ticks(ticks))?;
        self.arrays().into_iter().try_for_each(fill)
    }
}
