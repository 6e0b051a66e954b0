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

/// The word of which `typed` is a misspelling, if there is one.
pub fn nearest<'a>(typed: &str, words: &[&'a str]) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let near = words.iter().filter_map(|&word| Some((slips(&typed, &word.to_lowercase())?, word)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// Letters that are wrong, missing, extra or swapped, if they are at most about one in four. The parts
/// of a dotted key count one by one, so that a shared section does not make two names alike.
fn slips(typed: &str, word: &str) -> Option<usize> {
    let in_part = |(typed, word): (&str, &str)| {
        let letters = typed.chars().count().max(word.chars().count());
        Some(strsim::damerau_levenshtein(typed, word)).filter(|slips| 4 * slips <= letters + 1)
    };
    typed.rsplit('.').zip(word.rsplit('.')).map(in_part).sum()
}

/// A remedy for a word that is not one of `words`.
pub fn suggestion(typed: &str, words: &[&str]) -> String {
    match nearest(typed, words) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use {}", choices(words)),
    }
}
