//! Numbers and lists as people read them.

/// `value` to `digits` significant digits, as a number that prints short.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Three significant digits, with an exponent only where zeros would be hard to count.
pub fn short(value: f64) -> String {
    exact(significant(value, 3))
}

/// The shortest text that reads back as `value`; also valid TOML.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-5..1e12).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}

/// `[x, y, z]`, to about a thousandth of `size`.
pub fn point(point: glam::DVec3, size: glam::DVec3) -> String {
    format!("[{}]", tidy(point, size).to_array().map(exact).join(", "))
}

/// `point` rounded to about a thousandth of `size`, as a person would type it.
pub fn tidy(point: glam::DVec3, size: glam::DVec3) -> glam::DVec3 {
    let per_metre = 10f64.powf(3.0 - size.min_element().log10().round());
    point.map(|coordinate| significant((coordinate * per_metre).round() / per_metre, 12))
}

/// `988,000`
pub fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// `61.2 GB`
pub fn bytes(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// `` `a`, `b` or `c` ``
pub fn choices(words: &[&str]) -> String {
    let quoted: Vec<_> = words.iter().map(|word| format!("`{word}`")).collect();
    match quoted.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// The word that `typed` most likely stands for, if any is near.
pub fn nearest<'a>(typed: &str, words: &[&'a str]) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let likeness = |word: &str| {
        strsim::normalized_damerau_levenshtein(&typed, word).max(strsim::jaro_winkler(&typed, word) - 0.3)
    };
    words
        .iter()
        .copied()
        .filter(|word| likeness(word) >= 0.5)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// A remedy for a word that is not one of `words`.
pub fn suggestion(typed: &str, words: &[&str]) -> String {
    match nearest(typed, words) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use {}", choices(words)),
    }
}
