//! The parameter tables of `docs/scene.md`.

use super::{Effect, Param, SECTIONS};

pub fn markdown() -> String {
    let mut page = String::new();
    for (section, about) in SECTIONS {
        page += &format!("## `[{section}]`\n\n{about}\n\n");
        page += "| Key | Default | Unit | Takes | Live | Meaning |\n|---|---|---|---|---|---|\n";
        for param in Param::in_section(section) {
            let live = if param.effect == Effect::Live { "yes" } else { "no" };
            let (name, default, unit) = (param.name, param.default(), param.unit);
            page += &format!(
                "| `{name}` | `{default}` | {unit} | {} | {live} | {} |\n",
                param.kind.expected(),
                param.help()
            );
        }
        page += "\n";
    }
    page
}
