//! The units that a table's header may name.

/// A unit's symbols and its names in the singular, the unit that it is converted to, and the factor.
/// A `°` or `µ` that was not saved as UTF-8, as by Excel on Windows, is read as U+FFFD.
const UNITS: [(&[&str], &[&str], &str, f64); 23] = [
    (&["", "-"], &[], "", 1.0),
    (&["s"], &["sec", "second"], "s", 1.0),
    (&["ms"], &["msec", "millisecond"], "s", 1e-3),
    (&["us", "µs", "μs", "\u{fffd}s"], &["usec", "microsecond"], "s", 1e-6),
    (&["ns"], &["nsec", "nanosecond"], "s", 1e-9),
    (&["min"], &["minute"], "s", 60.0),
    (&["h"], &["hr", "hour"], "s", 3600.0),
    (&["m"], &["metre", "meter"], "m", 1.0),
    (&["km"], &["kilometre", "kilometer"], "m", 1e3),
    (&["cm"], &["centimetre", "centimeter"], "m", 1e-2),
    (&["mm"], &["millimetre", "millimeter"], "m", 1e-3),
    (&["um", "µm", "μm", "\u{fffd}m"], &["micron", "micrometre", "micrometer"], "m", 1e-6),
    (&["in", "inch", "inches"], &[], "m", 0.0254),
    (&["ft", "foot", "feet"], &[], "m", 0.3048),
    (&["m/s", "mps", "m s-1"], &[], "m/s", 1.0),
    (&["mm/s"], &[], "m/s", 1e-3),
    (&["km/h", "kph", "kmh"], &[], "m/s", 1.0 / 3.6),
    (&["mph"], &[], "m/s", 0.447_04),
    (&["kn", "kt"], &["knot"], "m/s", 1852.0 / 3600.0),
    (&["m/s²", "m/s2", "m/s^2", "m/s/s", "m s-2", "m/s\u{fffd}"], &[], "m/s²", 1.0),
    (&["g"], &[], "m/s²", 9.806_65),
    (&["°", "º", "˚", "\u{fffd}"], &["deg", "degree"], "degrees", 1.0),
    (&[], &["rad", "radian"], "degrees", 180.0 / std::f64::consts::PI),
];

/// In `p_min` or `flow in` these are part of the name. They are units only in brackets.
const ALSO_WORDS: [&str; 7] = ["kn", "us", "ns", "min", "h", "um", "in"];

/// The unit that `typed` is converted to, and the factor.
pub fn known(typed: &str) -> Option<(&'static str, f64)> {
    let typed = bare(typed).to_lowercase();
    let typed = typed.strip_prefix("in ").unwrap_or(&typed).trim_end_matches('.');
    let singular = typed.strip_suffix('s').unwrap_or(typed);
    let found =
        UNITS.iter().find(|(symbols, names, ..)| symbols.contains(&typed) || names.contains(&singular));
    found.map(|&(.., unit, factor)| (unit, factor))
}

/// The same for what follows a column's name, which need not be a unit.
pub fn after_name(rest: &str) -> Option<(&'static str, f64)> {
    known(rest).filter(|_| !ALSO_WORDS.contains(&rest.trim()))
}

/// Without its brackets.
pub fn bare(typed: &str) -> &str {
    typed.trim_matches(|mark: char| mark.is_whitespace() || "()[]".contains(mark))
}
