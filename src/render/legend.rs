//! The colour scale. Its ends follow from the scene, so they hold still while the liquid moves.

use crate::param::Field;
use crate::sim::{Extremes, LiveValues};
use crate::text::significant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Legend {
    pub field: Field,
    pub low: f64,
    pub high: f64,
}

impl Legend {
    pub fn new(field: Field, live: &LiveValues) -> Self {
        let (energy, Extremes { lightest, heaviest, .. }) = (live.expected_energy, live.extremes());
        let (low, span) = match field {
            Field::Speed => (0.0, (2.0 * energy).sqrt()),
            Field::Liquid => (0.0, 1.0),
            Field::Pressure => (0.0, live.ro0 * energy),
            Field::Density => {
                (significant(live.ro0 * lightest, 4), live.ro0 * (heaviest - lightest + energy / live.k))
            }
        };
        Self { field, low, high: low + significant(span, 2) }
    }

    pub fn title(&self) -> &'static str {
        match self.field {
            Field::Speed => "Speed, m/s",
            Field::Liquid => "Liquid",
            Field::Pressure => "Pressure, Pa",
            Field::Density => "Density, kg/m³",
        }
    }

    /// sRGB at `share` of the way from `low` to `high`. Each scale's darkest part is left out, so
    /// that a sphere's shading shows.
    pub fn color(field: Field, share: f64) -> [u8; 3] {
        match field {
            Field::Speed | Field::Liquid => colorous::BLUES.eval_continuous(0.82 * (1.0 - share)),
            Field::Pressure => colorous::VIRIDIS.eval_continuous(0.18 + 0.82 * share),
            Field::Density => colorous::PLASMA.eval_continuous(0.1 + 0.9 * share),
        }
        .into_array()
    }
}
