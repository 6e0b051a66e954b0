//! Writes a whole scene as commented TOML, for `undine init` and a run's `scene.toml`.

use super::{Scene, shapes};
use crate::param::{Param, SECTIONS, Value};

impl Scene {
    /// `derived` gives what an `"auto"` comes to, where that is known; it is written as a comment.
    pub fn to_toml(&self, title: &str, derived: impl Fn(&Param) -> Option<Value>) -> String {
        let mut toml = format!("# {title}\n# Units are SI, and y is up.\n");
        for (section, about) in SECTIONS {
            toml += &format!("\n# {about}\n[{section}]\n");
            for param in Param::in_section(section) {
                let setting = match self.settings.get(param) {
                    Value::Auto => format!("# {} = {}", param.name, derived(param).unwrap_or(Value::Auto)),
                    value => format!("{} = {value}", param.name),
                };
                let unit = if param.unit.is_empty() { String::new() } else { format!("[{}] ", param.unit) };
                toml += &format!("{setting:<25} # {unit}{}\n", param.help());
            }
        }
        toml += "\n# Liquid at the start: a box (min, max), sphere (center, radius) or cylinder (from, to, radius).";
        for fill in &self.fills {
            toml += "\n[[fill]]\n";
            for (key, value) in shapes::keys_and_values(&fill.shape)
                .into_iter()
                .chain([("velocity", Value::Vector(fill.velocity))])
            {
                toml += &format!("{key} = {value}\n");
            }
        }
        toml += "\n# An event moves sliders at a simulated time.";
        if self.events.is_empty() {
            toml += "\n# [[event]]\n# at = 1.5\n# set = { fluid.ro0 = 700 }\n";
        }
        for event in &self.events {
            let changes: Vec<_> =
                event.changes.iter().map(|(param, value)| format!("{} = {value}", param.key)).collect();
            toml += &format!(
                "\n[[event]]\nat = {}\nset = {{ {} }}\n",
                Value::Number(event.at),
                changes.join(", ")
            );
        }
        toml
    }

    /// The scene as JSON with the keys of the file.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json: serde_json::Value = toml::from_str(&self.to_toml("", |_| None)).unwrap_or_default();
        for param in crate::param::PARAMS.iter().filter(|param| self.settings.get(param) == Value::Auto) {
            json[param.section][param.name] = "auto".into();
        }
        json
    }
}
