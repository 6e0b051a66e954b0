//! The scenes under `assets/scenes/`, built into the binary.

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};
use crate::text;

static THUMBNAILS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/thumbnails");

#[derive(Debug, PartialEq)]
pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! built_in {
    ($folder:literal: $($name:literal),+) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../../assets/scenes/", $folder, $name, ".toml")) }),+]
    };
}

/// The first is the default.
pub static BUILT_IN: &[BuiltIn] = built_in!("":
    "dam-break",
    "double-dam",
    "drop",
    "still",
    "classic",
    "pour",
    "boats",
    "wave-tank",
    "water-wheel",
    "mixer",
    "sloshing",
    "river",
    "slice",
    "honey",
    "droplet",
    "oil-and-water",
    "rayleigh-taylor"
);

/// The scenes of `undine validate`.
pub static VALIDATION: &[BuiltIn] = built_in!("validation/":
    "hydrostatic", "buoyancy", "poiseuille", "couette", "standing-wave", "small-wave", "still-water", "eddy",
    "taylor-green", "taylor-green-deep", "spheres", "near-neutral", "ten-cate", "ten-cate-slow", "cylinder-20",
    "cylinder-100", "siphon", "dam-energy", "spinning-blob", "torricelli",
    "martin-moyce", "kleefsman", "spheric-10", "kramer", "thick-channel", "rayleigh", "layers", "dye"
);

/// What New starts from. It is in neither list, so it has no name to be run by.
pub static EMPTY_TANK: BuiltIn =
    BuiltIn { name: "untitled", text: include_str!("../../assets/new-scene.toml") };

impl BuiltIn {
    pub fn named(name: &str) -> Result<&'static Self> {
        BUILT_IN.iter().chain(VALIDATION).find(|scene| scene.name.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = BUILT_IN.iter().chain(VALIDATION).map(|scene| scene.name).collect();
                Error::input(format!("there is no built-in scene `{name}`"))
                    .help(text::suggestion(name, &names))
            },
        )
    }

    /// A PNG file that `scripts/gallery` has made.
    pub fn thumbnail(&self) -> Option<&'static [u8]> {
        THUMBNAILS.get_file(format!("{}.png", self.name)).map(|file| file.contents())
    }

    /// The comment on the file's first line.
    pub fn about(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}
