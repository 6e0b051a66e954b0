//! The parameters of the further liquids. Each is like its namesake of the first liquid.

use glam::{DVec3, dvec3};

use super::{Material, Param, Stored, fluid, view};

pub const MOST_LIQUIDS: usize = 4;

const COLORS: [DVec3; MOST_LIQUIDS] =
    [dvec3(0.92, 0.75, 0.15), dvec3(0.9, 0.3, 0.35), dvec3(0.4, 0.85, 0.35), dvec3(0.65, 0.4, 0.9)];

/// The first of these belong to the scene's `[liquid.NAME]`, in their order.
#[derive(Clone, Debug, PartialEq)]
pub struct FurtherLiquids(pub [Material; MOST_LIQUIDS]);

impl Default for FurtherLiquids {
    fn default() -> Self {
        let super::Fluid { ro0, viscosity, surface_tension, .. } = super::Fluid::default();
        Self(COLORS.map(|color| Material { ro0, viscosity, surface_tension, color }))
    }
}

macro_rules! params_of {
    ($number:literal) => {
        params_of!($number: fluid::ro0, fluid::viscosity, fluid::surface_tension, view::color)
    };
    ($number:literal: $($section:ident::$name:ident),+) => {
        [$(&Param {
            key: concat!("liquid.NAME.", stringify!($name)),
            section: "liquid",
            liquid: Some($number),
            get: |settings| settings.liquids.0[$number].$name.to_value(),
            put: |settings, value| settings.liquids.0[$number].$name.assign(value),
            help: params_of!(help $name $section),
            ..$section::$name
        }),+]
    };
    (help ro0 $section:ident) => {
        "The density at rest, within a factor of 3 of the other liquids'. A change in a run keeps the liquid's volume."
    };
    (help $name:ident $section:ident) => {
        $section::$name.help
    };
}

/// Each liquid's density, viscosity, surface tension and colour: of `[fluid]`, and then of the further ones.
pub static MATERIAL_PARAMS: [[&Param; 4]; 1 + MOST_LIQUIDS] = [
    [&fluid::ro0, &fluid::viscosity, &fluid::surface_tension, &view::color],
    params_of!(0),
    params_of!(1),
    params_of!(2),
    params_of!(3),
];
