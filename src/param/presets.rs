//! Real liquids, at about 20 °C.

use glam::{DVec3, dvec3};

use super::{MATERIAL_PARAMS, Param, Settings, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub ro0: f64,
    pub viscosity: f64,
    pub surface_tension: f64,
    pub color: DVec3,
}

const fn material(ro0: f64, viscosity: f64, surface_tension: f64, color: DVec3) -> Material {
    Material { ro0, viscosity, surface_tension, color }
}

pub const PRESETS: &[&str] = &["water", "sea-water", "olive-oil", "glycerine", "honey"];

const MATERIALS: [Material; 5] = [
    material(998.0, 0.001, 0.0728, dvec3(0.45, 0.78, 0.88)),
    material(1025.0, 0.00108, 0.0735, dvec3(0.35, 0.76, 0.78)),
    material(915.0, 0.084, 0.032, dvec3(0.86, 0.78, 0.15)),
    material(1261.0, 1.41, 0.0634, dvec3(0.93, 0.95, 0.96)),
    material(1420.0, 10.0, 0.055, dvec3(0.95, 0.6, 0.08)),
];

impl Material {
    /// `name` is one of [`PRESETS`].
    pub fn named(name: &str) -> Option<Self> {
        PRESETS.iter().position(|known| *known == name).map(|place| MATERIALS[place])
    }

    /// What makes liquid `number` this one. That of `[fluid]` is 0.
    pub fn settings(self, number: usize) -> impl Iterator<Item = (&'static Param, Value)> {
        let numbers = [self.ro0, self.viscosity, self.surface_tension].map(Value::Number);
        MATERIAL_PARAMS[number].into_iter().zip(numbers.into_iter().chain([Value::Vector(self.color)]))
    }
}

impl Settings {
    /// That of `[fluid]` is 0.
    pub fn material(&self, number: usize) -> Material {
        let (fluid, color) = (&self.fluid, self.view.color);
        let first = material(fluid.ro0, fluid.viscosity, fluid.surface_tension, color);
        number.checked_sub(1).map_or(first, |further| self.liquids.0[further])
    }
}
