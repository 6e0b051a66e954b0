//! The speed cases.

use crate::error::{Error, Result};
use crate::scene::BUILT_IN;
use crate::text;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// A built-in scene's name, or a scene.
    pub scene: &'static str,
    pub set: &'static [&'static str],
    pub seconds: f64,
    /// Small enough for a CPU to run by default.
    pub is_quick: bool,
    /// Whether its last frame is drawn.
    pub is_drawn: bool,
    /// Whether its first solid is the mesh of `knot.rs`.
    pub has_knot: bool,
}

const fn dam_break(name: &'static str, set: &'static [&'static str]) -> Case {
    Case { name, scene: "dam-break", set, seconds: 0.6, is_quick: false, is_drawn: false, has_knot: false }
}

/// About 150 steps of the reference case at another size.
const fn scaled(name: &'static str, set: &'static [&'static str], spacing: f64) -> Case {
    Case { seconds: 6.5 * spacing, ..dam_break(name, set) }
}

pub const CASES: &[Case] = &[
    dam_break("reference", &["fluid.spacing=0.00525", "fluid.k=1156"]),
    dam_break("default-stiffness", &["fluid.spacing=0.00525"]),
    dam_break("wide-tank", &["fluid.spacing=0.00525", "fluid.k=1156", "domain.max=[48, 1, 18]"]),
    Case {
        scene: include_str!("../../../assets/bench/solids.toml"),
        has_knot: true,
        ..dam_break("solids", &[])
    },
    Case { scene: include_str!("../../../assets/bench/probes.toml"), ..dam_break("probes", &[]) },
    Case { seconds: 1.3, is_drawn: true, ..dam_break("drawing", &["fluid.spacing=0.00525"]) },
    dam_break("thin", &["fluid.spacing=0.01"]),
    dam_break("thick", &["fluid.spacing=0.01", "fluid.viscosity=1000"]),
    dam_break("tension", &["fluid.spacing=0.01", "fluid.surface_tension=0.073"]),
    dam_break("dfsph", &["fluid.spacing=0.01", "solver.method=dfsph", "solver.compression=0.0001"]),
    Case { is_quick: true, ..dam_break("cpu", &["fluid.spacing=0.015"]) },
    Case {
        scene: "double-dam",
        seconds: 1.0,
        is_quick: true,
        ..dam_break("small", &["fluid.particles=30000"])
    },
    scaled("1m", &["fluid.spacing=0.00525", "fluid.k=1156"], 0.00525),
    scaled("10m", &["fluid.spacing=0.00243", "fluid.k=1156"], 0.00243),
    scaled("100m", &["fluid.spacing=0.001129", "fluid.k=1156"], 0.001129),
    Case { seconds: 0.0013, ..dam_break("250m", &["fluid.spacing=0.000832", "fluid.k=1156"]) },
];

/// One of the cases, or else a second of a built-in scene.
pub fn find(name: &str) -> Result<Case> {
    let scenes =
        BUILT_IN.iter().map(|scene| Case { scene: scene.name, seconds: 1.0, ..dam_break(scene.name, &[]) });
    let all: Vec<_> = CASES.iter().copied().chain(scenes).collect();
    all.iter().copied().find(|case| case.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|case| case.name).collect();
        Error::input(format!("there is no speed case `{name}`")).help(text::suggestion(name, &names))
    })
}
