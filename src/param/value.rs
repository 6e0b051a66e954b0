//! A parameter's value, whatever its type.

use std::fmt;

use glam::DVec3;

use crate::text;

pub const AXES: [&str; 3] = ["x", "y", "z"];

/// The low faces, then the high ones.
pub const FACES: [&str; 6] = ["-x", "-y", "-z", "+x", "+y", "+z"];

/// Of a particle in a file.
pub const FIELDS: [&str; 6] = ["velocity", "density", "pressure", "id", "liquid", "dye"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Auto,
    Number(f64),
    Vector(DVec3),
    Word(&'static str),
    /// Some of these words: a bit for each.
    Set(&'static [&'static str], u8),
    Flag(bool),
}

/// As TOML that reads back to the same bits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Auto => write!(f, "\"auto\""),
            Self::Number(number) => write!(f, "{}", text::exact(number)),
            Self::Vector(vector) => write!(f, "[{}]", vector.to_array().map(text::exact).join(", ")),
            Self::Word(word) => write!(f, "\"{word}\""),
            Self::Set(words, chosen) => {
                write!(
                    f,
                    "{:?}",
                    Vec::from_iter(
                        (0..words.len()).filter(|bit| chosen >> bit & 1 != 0).map(|bit| words[bit])
                    )
                )
            }
            Self::Flag(flag) => write!(f, "{flag}"),
        }
    }
}

/// A field of `Settings`. A value of another type leaves it as it is.
pub(crate) trait Stored {
    fn to_value(&self) -> Value;
    fn assign(&mut self, value: Value);
}

macro_rules! stored {
    ($($type:ty => $Variant:ident),+) => {$(
        impl Stored for $type {
            fn to_value(&self) -> Value {
                Value::$Variant(*self)
            }

            fn assign(&mut self, value: Value) {
                if let Value::$Variant(value) = value {
                    *self = value;
                }
            }
        }
    )+};
}

stored!(f64 => Number, DVec3 => Vector, bool => Flag);

impl Stored for Option<f64> {
    fn to_value(&self) -> Value {
        self.map_or(Value::Auto, Value::Number)
    }

    fn assign(&mut self, value: Value) {
        match value {
            Value::Auto => *self = None,
            Value::Number(number) => *self = Some(number),
            _ => {}
        }
    }
}

/// A flag for each of a set's words, which its parameter knows.
impl<const N: usize> Stored for [bool; N] {
    fn to_value(&self) -> Value {
        Value::Set(&[], self.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag)))
    }

    fn assign(&mut self, value: Value) {
        if let Value::Set(_, bits) = value {
            *self = std::array::from_fn(|bit| bits >> bit & 1 != 0);
        }
    }
}
