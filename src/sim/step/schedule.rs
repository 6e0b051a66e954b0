//! Which models are on, and how long a step they allow.

use crate::error::{Error, Result};
use crate::param::fluid;
use crate::sim::live::LiveValues;
use crate::sim::model::Model;
use crate::sim::physics::{Conditions, DECLARATIONS, Declaration, Term};
use crate::sim::state::Field;
use crate::text;

/// The most that a particle moves in a step, in spacings.
pub const MAX_MOVE: f64 = 0.5;

const SHORTEST_STEP: f64 = 1e-9;

pub struct Schedule {
    /// The longest stable step, s. The device shortens it for fast particles.
    pub step: f64,
    /// The step at the start, which has had no step before it to find the fastest particle.
    pub first_step: f64,
    /// What has changed it most.
    limit: &'static str,
    pub(super) models: Vec<&'static Declaration>,
}

impl Schedule {
    pub fn new(model: &Model, live: &LiveValues) -> Self {
        let sound = live.sound_step();
        let mut schedule = Self { step: sound, first_step: 0.0, limit: "the stiffness", models: Vec::new() };
        for &declaration in DECLARATIONS {
            let conditions = Conditions { model, live, step: schedule.step };
            if (declaration.is_on)(&conditions) {
                schedule.set((declaration.longest_step)(&conditions), declaration.name);
                schedule.models.push(declaration);
            }
        }
        if !schedule.solves_for(Term::Viscosity) {
            schedule.step = schedule.step.min(live.step_beside_sound(live.viscous_rate()));
        }
        schedule.set(
            schedule.step.min((MAX_MOVE * live.spacing / live.gravity.length()).sqrt() / 2.0),
            "gravity",
        );
        schedule.first_step =
            schedule.step.min(sound).min(MAX_MOVE * live.spacing / model.fastest_at_start());
        schedule
    }

    /// Of a run that is yet to start.
    pub fn at_start(model: &Model) -> Self {
        Self::new(model, &LiveValues::new(model))
    }

    fn set(&mut self, step: f64, limit: &'static str) {
        if !(0.9..1.1).contains(&(step / self.step)) {
            self.limit = limit;
        }
        self.step = step;
    }

    pub(super) fn has(&self, declaration: &Declaration) -> bool {
        self.models.iter().any(|model| std::ptr::eq(*model, declaration))
    }

    pub(super) fn solves_for(&self, term: Term) -> bool {
        self.models.iter().any(|model| model.takes_over == Some(term))
    }

    /// Those that the particles need.
    pub(super) fn fields(&self, model: &Model) -> Vec<Field> {
        let beside_solids = if model.has_objects() { Field::BESIDE_SOLIDS } else { &[] };
        let lists = Vec::from_iter(
            self.models.iter().map(|model| model.fields).chain([Field::OF_THE_STEP, beside_solids]),
        );
        Field::ALL.iter().copied().filter(|field| lists.iter().any(|list| list.contains(field))).collect()
    }

    /// What keeps the time step as short as `step`.
    pub fn limit_of(&self, step: f64) -> &'static str {
        if step > 0.9 * self.step { self.limit } else { "the fastest particle" }
    }

    /// Refuses steps that the clock could not count, with which no run would end.
    pub fn check(&self, model: &Model) -> Result<()> {
        if self.first_step >= SHORTEST_STEP {
            return Ok(());
        }
        let error = Error::input(format!(
            "{} makes the time step {} s; the shortest is {SHORTEST_STEP:e} s",
            self.limit_of(self.first_step),
            text::short(self.first_step)
        ));
        Err(model.scene.blame(
            &[fluid::viscosity.key, fluid::k.key],
            error.help("lower fluid.viscosity, fluid.k or the speeds, or raise fluid.spacing"),
        ))
    }
}
