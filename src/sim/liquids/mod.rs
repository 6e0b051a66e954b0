//! What plain water does without: see `kernels/liquids/`. Each model is made when it is first needed.

pub mod mixture;
pub mod tension;
pub mod thick;

use glam::{Vec4, dvec4};

use self::mixture::Mixture;
use self::tension::Tension;
use self::thick::Thick;
use super::{Liquid, Model};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::param::MOST_LIQUIDS;

pub struct Liquids {
    /// Of each further liquid: its mass over the first's, its viscosity and its surface tension.
    pub(super) table: Buffer<Vec4>,
    written: Vec<Vec4>,
    pub mixture: Option<Mixture>,
    pub tension: Option<Tension>,
    pub thick: Option<Thick>,
}

fn is_mixed(model: &Model) -> bool {
    !model.scene.liquids.is_empty() || model.scene.tints().any(|tint| tint.dye > 0.0)
}

/// Mixture and thick liquid take two records a particle, and tension one.
fn bytes_of(is_mixed: bool, is_thick: bool, is_tense: bool) -> usize {
    (2 * usize::from(is_mixed) + 2 * usize::from(is_thick) + usize::from(is_tense)) * size_of::<Vec4>()
}

/// Of a particle, for the models that `model` starts with.
pub fn bytes_each_at_start(model: &Model) -> usize {
    let liquid = Liquid::new(model);
    bytes_of(is_mixed(model), thick::stages(&liquid) > 0, liquid.extremes().tension > 0.0)
}

impl Liquids {
    pub fn new(gpu: &Gpu, model: &Model, slots: usize) -> Result<Self> {
        Ok(Self {
            table: Buffer::new(gpu, MOST_LIQUIDS)?,
            written: Vec::new(),
            mixture: is_mixed(model).then(|| Mixture::new(gpu, model, slots)).transpose()?,
            tension: None,
            thick: None,
        })
    }

    /// Turns each model on or off, as the live values call for.
    pub fn follow(
        &mut self,
        gpu: &Gpu,
        model: &Model,
        liquid: &Liquid,
        slots: usize,
        has_dye: bool,
    ) -> Result<()> {
        let rows = liquid
            .further
            .iter()
            .map(|one| dvec4(one.inertia, one.viscosity, one.surface_tension, 0.0).as_vec4());
        // A write waits for the device.
        if !rows.clone().eq(self.written.iter().copied()) {
            self.written = rows.collect();
            self.table.write(0, &self.written)?;
        }
        if has_dye && self.mixture.is_none() {
            self.mixture = Some(Mixture::new(gpu, model, slots)?);
        }
        self.mixture.iter_mut().for_each(|mixture| mixture.has_had_dye |= has_dye);
        self.tension = match self.tension.take() {
            _ if liquid.extremes().tension == 0.0 => None,
            kept => Some(Tension {
                constants: tension::constants(model, liquid),
                ..kept.map_or_else(|| Tension::new(gpu, model, slots), Ok)?
            }),
        };
        self.thick = match (thick::stages(liquid), self.thick.take()) {
            (0, _) => None,
            (stages, kept) => {
                Some(Thick { stages, ..kept.map_or_else(|| Thick::new(gpu, model, slots), Ok)? })
            }
        };
        Ok(())
    }

    pub fn bytes_each(&self) -> usize {
        bytes_of(self.mixture.is_some(), self.thick.is_some(), self.tension.is_some())
    }

    /// Kernels read it only where there are several liquids.
    pub fn traits(&self) -> &Buffer<Vec4> {
        self.mixture.as_ref().map_or(&self.table, |mixture| &mixture.traits)
    }
}
