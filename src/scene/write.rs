//! Writes a whole scene as commented TOML, for `undine init` and a run's `scene.toml`.

use super::lists::NO_FILL_REMARK;
use super::{List, Property, Scene};
use crate::param::{Param, SECTIONS, Value};

/// What each of [`List::ALL`] is, and one to take the `#` off.
const EXAMPLES: [(&str, &[&str]); List::ALL.len()] = [
    (
        "Liquid at the start: a box (min, max), sphere (center, radius), cylinder (from, to, radius), mesh or terrain.",
        &["shape = \"sphere\""],
    ),
    (
        "A solid has any of those shapes. With a density it floats or sinks.",
        &["shape = \"sphere\"", "density = 500"],
    ),
    ("An emitter pours a jet.", &["direction = [1, 0, 0]", "speed = 2"]),
    ("A drain has any of those shapes, and removes the liquid that enters it.", &["shape = \"cylinder\""]),
    (
        "A probe measures as the run goes: see the Plots tab, or probes.csv.",
        &["name = \"p1\"", "kind = \"pressure\""],
    ),
    ("A spring holds a free body, which it names.", &["solid = \"solid.0\"", "stiffness = 200"]),
];

fn lines(properties: &[Property]) -> String {
    let written = properties
        .iter()
        .filter_map(|property| Some(format!("{} = {}\n", property.key, property.content.to_toml()?)));
    written.filter(|line| line != "motion.kind = \"none\"\n").collect()
}

impl Scene {
    /// `derived` gives what an `"auto"` comes to, where that is known; it is written as a comment.
    pub fn to_toml(&self, title: &str, derived: impl Fn(&Param) -> Option<Value>) -> String {
        let mut toml = format!("# {title}\n# Units are SI, and y is up.\n");
        if self.is_dry() {
            toml += &format!("\nfill = []{NO_FILL_REMARK}\n");
        }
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
            if *section == "domain" {
                toml += &lines(&self.motion_properties);
            }
        }
        toml.extend(self.liquids_to_toml());
        for list in List::ALL {
            let mut objects = self.objects.iter().filter(|object| object.id.list == list).peekable();
            let (about, example) = EXAMPLES[list as usize];
            toml += &format!("\n# {about}");
            if objects.peek().is_none() {
                toml += &format!("\n# [[{}]]\n# {}\n", list.key(), example.join("\n# "));
            }
            objects
                .for_each(|object| toml += &format!("\n[[{}]]\n{}", list.key(), lines(&object.properties)));
        }
        toml += "\n# An event moves sliders at a simulated time.";
        if self.events.is_empty() {
            toml += "\n# [[event]]\n# at = 1.5\n# set = { fluid.ro0 = 700 }\n";
        }
        for event in &self.events {
            let changes: Vec<_> = event
                .changes
                .iter()
                .map(|(param, value)| format!("{} = {value}", self.key_of(param)))
                .collect();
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
