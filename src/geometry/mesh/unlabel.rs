//! A mesh file's text without its names, comments and materials. Programs write anything there, and
//! the libraries that read the geometry refuse much of it. Lines keep their numbers, for the errors.

/// With any of the three kinds of line end.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The vertices and faces.
pub fn obj(text: &str) -> String {
    let (mut kept, mut lines) = (String::new(), lines(text));
    while let Some(line) = lines.next() {
        let (mut words, mut line_count) = (obj_words(line).collect::<Vec<_>>(), 1);
        if let Some(&keyword @ ("v" | "f")) = words.first() {
            // A backslash continues a line. At the end of a comment or a name it is that of a path.
            let mut last = line;
            while last.trim_end().ends_with('\\') && !last.contains('#') {
                last = lines.next().unwrap_or_default();
                words.extend(obj_words(last));
                line_count += 1;
            }
            // One number after a vertex is its weight, and more are its colour.
            let geometry = if keyword == "v" && words.len() > 5 { &words[..4] } else { &words };
            for word in geometry {
                // A corner's texture point and normal follow slashes.
                kept.extend([word.split_once('/').map_or(*word, |(vertex, _)| vertex), " "]);
            }
        }
        kept.extend(std::iter::repeat_n('\n', line_count));
    }
    kept
}

fn obj_words(line: &str) -> impl Iterator<Item = &str> {
    let statement = line.split_once('#').map_or(line, |(statement, _)| statement);
    statement.trim_end().trim_end_matches('\\').split_whitespace()
}

/// The solids and their facets, in lower case. `None` if it has no facet, and so is no text STL.
pub fn stl(text: &str) -> Option<String> {
    let (mut kept, mut has_facets) = (String::new(), false);
    for line in lines(text).map(|line| line.trim().to_ascii_lowercase()) {
        has_facets |= line.starts_with("outer");
        kept += match line.split_whitespace().next().unwrap_or_default() {
            "facet" | "outer" | "vertex" | "endloop" | "endfacet" => &line,
            word if word.starts_with("solid") => "solid unnamed",
            word if word.starts_with("endsolid") => "endsolid unnamed",
            _ => "",
        };
        kept.push('\n');
    }
    has_facets.then_some(kept)
}

/// A PLY header in which each element and property that is not one of `wanted` goes by its line.
pub fn ply_header(text: &str, wanted: &[&str]) -> String {
    let unlabelled = |(number, line): (usize, &str)| {
        let words: Vec<_> = line.split_whitespace().collect();
        let name = |words: &[&str]| match words {
            [name] if wanted.contains(name) => name.to_string(),
            _ => format!("unused{number}"),
        };
        match &words[..] {
            ["ply"] | ["end_header"] | ["format", ..] => words.join(" "),
            ["element", label @ .., count] => format!("element {} {count}", name(label)),
            ["property", "list", count, item, label @ ..] => {
                format!("property list {count} {item} {}", name(label))
            }
            ["property", kind, label @ ..] => format!("property {kind} {}", name(label)),
            _ => "comment".into(),
        }
    };
    text.lines().enumerate().map(|line| unlabelled(line) + "\n").collect()
}
