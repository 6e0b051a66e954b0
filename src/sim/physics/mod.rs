//! The models that plain water does without: see `kernels/physics/`. Each costs nothing while it is off.

mod bodies;
mod emitters;
mod incompressible;
mod mixture;
mod tension;
mod viscous;

use super::live::LiveValues;
use super::model::Model;
use super::state::{Field, State};
use crate::error::Result;
use crate::gpu::Gpu;

/// In the order in which they act within each part of a step, and in which they set its length.
pub static DECLARATIONS: &[&Declaration] = &[
    &mixture::DECLARATION,
    &incompressible::DECLARATION,
    &tension::DECLARATION,
    &viscous::DECLARATION,
    &bodies::DECLARATION,
    &emitters::DECLARATION,
];

pub struct Declaration {
    /// As in "the step is limited by …".
    pub name: &'static str,
    pub is_on: fn(&Conditions) -> bool,
    /// The particles' fields that it needs, besides those of every run.
    pub fields: &'static [Field],
    /// The term that the step's own stages then leave to it.
    pub takes_over: Option<Term>,
    /// The longest step with this model, s.
    pub longest_step: fn(&Conditions) -> f64,
    pub build: fn(&Gpu, &Model) -> Result<Box<dyn Physics>>,
}

/// Those that the stages find explicitly, unless a model solves for them.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Pressure,
    Viscosity,
}

#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub model: &'a Model,
    pub live: &'a LiveValues,
    /// The longest step that the models before this one allow; or, when all have been asked, the step.
    pub step: f64,
}

/// What a model does in each part of a step. It only enqueues.
pub trait Physics: Send {
    /// Takes the live values, whenever they have changed.
    fn follow(&mut self, _: &Conditions) {}

    /// Once the neighbours and the density are known.
    fn prepare(&self, _: &State) -> Result<()> {
        Ok(())
    }

    /// Adds to [`Field::Acceleration`].
    fn accelerate(&self, _: &State) -> Result<()> {
        Ok(())
    }

    /// After the kick: solves for the velocities, or holds them to a constraint.
    fn correct(&self, _: &State) -> Result<()> {
        Ok(())
    }
}
