//! The macros behind `settings.rs`.

/// Makes a struct a section, `Settings` to hold them, a `section::name` static a parameter, and the
/// tables `PARAMS` and `SECTIONS`.
macro_rules! settings {
    ($(#[doc = $about:literal] $section:ident: $Section:ident {$(
        $(#[doc = $help:literal])+
        $name:ident: $type:ty = $default:expr, $label:literal, $unit:literal, $kind:expr, $effect:expr, $slider:expr;
    )+})+) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Settings {$(pub $section: $Section,)+ pub liquids: super::FurtherLiquids}

        $(
            #[doc = $about]
            #[derive(Clone, Debug, PartialEq)]
            pub struct $Section {$($(#[doc = $help])+ pub $name: $type,)+}

            impl Default for $Section {
                fn default() -> Self {
                    Self {$($name: $default,)+}
                }
            }

            // Named as in the scene file, so that `fluid::ro0` reads as `fluid.ro0`.
            #[allow(non_upper_case_globals)]
            pub mod $section {
                use super::*;
                $(pub static $name: Param = Param {
                    key: concat!(stringify!($section), ".", stringify!($name)),
                    section: stringify!($section),
                    name: stringify!($name),
                    liquid: None,
                    label: $label,
                    unit: $unit,
                    kind: $kind,
                    effect: $effect,
                    slider: $slider,
                    help: concat!($($help),+),
                    get: |settings| settings.$section.$name.to_value(),
                    put: |settings, value| settings.$section.$name.assign(value),
                };)+
            }
        )+

        pub static PARAMS: &[&Param] = &[$($(&$section::$name,)+)+];

        /// Each section's name and what it is about.
        pub const SECTIONS: &[(&str, &str)] = &[$((stringify!($section), $about.trim_ascii()),)+];
    };
}

/// Makes an enum whose variants are words of the scene file.
macro_rules! words {
    ($(#[$about:meta])* $Name:ident { $($Variant:ident = $word:literal),+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $Name {$($Variant),+}

        impl $Name {
            pub const WORDS: &[&str] = &[$($word),+];
            pub const ALL: &[Self] = &[$(Self::$Variant),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl Stored for $Name {
            fn to_value(&self) -> Value {
                Value::Word(self.word())
            }

            fn assign(&mut self, value: Value) {
                match value {
                    $(Value::Word($word) => *self = Self::$Variant,)+
                    _ => {}
                }
            }
        }
    };
}

pub(super) use {settings, words};
