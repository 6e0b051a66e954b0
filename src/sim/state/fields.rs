//! Every field of a particle. Allocation, the sort, emission, export, the state's hash and checkpoints follow from this table.

use glam::{Vec2, Vec4};

use super::structs::SortKey;
use crate::gpu::DeviceType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Life {
    /// It goes with its particle. The sort fills a copy, `sorted_NAME`; the stage that updates the field reads
    /// that copy and writes the field. A new particle starts with zeros.
    Carried,
    /// The same, but no stage changes it.
    Fixed,
    /// Each step makes it anew, but the next step or an output reads it first.
    Derived,
    /// It means nothing between steps.
    Scratch,
}

/// A number that frames hold of each particle, besides its position, velocity, density and pressure.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    /// One of [`FIELDS`](crate::param::FIELDS).
    pub name: &'static str,
    /// Its place among the field's floats. `None` for a field that is one whole number.
    pub place: Option<usize>,
    /// A whole number is written as 0 where a run has no such field. Any other is then left out.
    pub is_whole: bool,
}

const fn whole(name: &'static str, place: Option<usize>) -> Export {
    Export { name, place, is_whole: true }
}

const fn real(name: &'static str, place: usize) -> Export {
    Export { name, place: Some(place), is_whole: false }
}

pub struct Row {
    /// In kernels and checkpoints.
    pub name: &'static str,
    c_type: &'static str,
    pub bytes: usize,
    pub life: Life,
    pub exports: &'static [Export],
}

macro_rules! fields {
    ($($(#[$about:meta])* $Field:ident = $name:literal: $type:ty, $life:ident $(, $export:expr)*;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Field {$($(#[$about])* $Field),+}

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$Field),+];

            pub fn row(self) -> &'static Row {
                static ROWS: &[Row] = &[$(Row {
                    name: $name,
                    c_type: <$type as DeviceType>::C_NAME,
                    bytes: size_of::<$type>(),
                    life: Life::$life,
                    exports: &[$($export),*],
                }),+];
                &ROWS[self as usize]
            }
        }
    };
}

fields! {
    /// x, y, z and p/ρ².
    Position = "position": Vec4, Carried;
    /// x, y, z and the density. Its sorted copy is the velocity before the step's kick.
    Velocity = "velocity": Vec4, Carried;
    Id = "id": u32, Fixed, whole("id", None);
    /// The mean of the neighbours' velocities less its own, and how fast they part from it.
    Jitter = "jitter": Vec4, Carried;
    /// The suction that its distance from the air allows it, as a pressure. The air's own pressure limits it too.
    LeastPressure = "least_pressure": f32, Carried;
    /// 1 if the air does not reach it: see `kernels/step/suction.cl`.
    Airless = "airless": f32, Carried;
    /// See `kernels/lib/phase.cl`.
    Phase = "phase": Vec4, Carried, whole("liquid", Some(2)), real("dye", 3);
    /// 0 for no limit.
    MostPressure = "most_pressure": f32, Carried;
    /// The share of its pressure that the divergence solve found.
    DivergenceShare = "divergence_share": f32, Carried;

    /// The normal of the solids nearby, and the distance to them.
    Surface = "surface": Vec4, Derived;
    NearestSolid = "nearest_solid": u8, Derived;

    SortKeys = "keys": SortKey, Scratch;
    /// The particle that has arrived at each slot.
    Members = "members": u32, Scratch;
    /// See `kernels/neighbours/tags.cl`.
    Tags = "tags": u32, Scratch;
    /// What the models add to that of the neighbours and gravity. The kick empties it.
    Acceleration = "acceleration": Vec4, Scratch;
    /// x, y, z, and how the surface's energy rises with its exposure.
    Exposure = "exposed": Vec4, Scratch;
    /// The velocities of the viscous solve's odd and even stages.
    OddStage = "odd_stage": Vec4, Scratch;
    EvenStage = "even_stage": Vec4, Scratch;
    /// The least and the most that a pressure solve may give it.
    PressureRange = "pressure_range": Vec2, Scratch;
    /// p/ρ² of each of the two solves.
    SolvedPressures = "pressures": Vec2, Scratch;
    /// x, y, z, and an iteration's change of p/ρ².
    PressureChange = "changes": Vec4, Scratch;
    /// Where it will be after the step, and how far from a solid.
    Predicted = "predicted": Vec4, Scratch;
}

impl Field {
    /// Those of every run.
    pub const OF_THE_STEP: &[Self] = &[
        Self::Position,
        Self::Velocity,
        Self::Id,
        Self::Jitter,
        Self::LeastPressure,
        Self::Airless,
        Self::SortKeys,
        Self::Members,
        Self::Tags,
    ];

    /// Those of a run with solids or drains.
    pub const BESIDE_SOLIDS: &[Self] = &[Self::Surface, Self::NearestSolid];

    pub fn is_carried(self) -> bool {
        matches!(self.row().life, Life::Carried | Life::Fixed)
    }

    pub fn carried() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|field| field.is_carried())
    }

    /// With its sorted copy.
    pub fn bytes_each(self) -> usize {
        self.row().bytes * (1 + usize::from(self.is_carried()))
    }
}

/// The macros with which kernels treat all carried fields alike. A field that a run does without is a null pointer.
pub fn c_macros() -> String {
    let each = |wanted: fn(Field) -> bool, text: fn(&Row) -> String| {
        Vec::from_iter(Field::carried().filter(|field| wanted(*field)).map(|field| text(field.row())))
    };
    let arguments = each(
        |_| true,
        |Row { name, c_type, .. }| {
            format!("global {c_type} *restrict {name}, global {c_type} *restrict sorted_{name}")
        },
    );
    let sort = each(|_| true, |Row { name, .. }| format!("if ({name}) sorted_{name}[to] = {name}[from];"));
    let clear = each(|_| true, |Row { name, .. }| format!("if ({name}) {name}[i] = 0;"));
    let keep = each(
        |field| field.row().life == Life::Fixed,
        |Row { name, .. }| format!("if ({name}) {name}[i] = sorted_{name}[i];"),
    );
    format!(
        "#define CARRIED_ARGUMENTS {}\n#define SORT_FIELDS(from, to) {}\n\
         #define CLEAR_FIELDS(i) {}\n#define KEEP_FIXED_FIELDS(i) {}\n",
        arguments.join(", "),
        sort.join(" "),
        clear.join(" "),
        keep.join(" ")
    )
}
