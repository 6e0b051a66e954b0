//! The further liquids of a scene, and which liquid a fill or an emitter has.

use super::fields::{Fields, Key, read_value};
use super::node::{Data, Node};
use crate::error::{Error, Result};
use crate::param::{
    Fluid, Kind, MATERIAL_PARAMS, MOST_LIQUIDS, Material, PARAMS, PRESETS, Param, Range, Settings, Value,
};
use crate::text;

/// Of the densest liquid to the lightest. Beyond it their interface is not stable.
pub const MOST_DENSITY_RATIO: f64 = 3.0;

/// What `liquid` names the one of `[fluid]` by.
const FIRST: &str = "fluid";

/// Which liquid, from 0 for that of `[fluid]`, and how much dye it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Phase {
    pub liquid: usize,
    pub dye: f64,
}

/// The `preset` of a table, if it has one.
pub(super) fn preset(table: &Node, key: &str) -> Result<Option<Material>> {
    table.child("preset").map(|node| preset_of(node, key)).transpose()
}

pub(super) fn preset_of(node: &Node, key: &str) -> Result<Material> {
    let material = if let Value::Word(word) = read_value(node, key, Kind::Word(PRESETS))? {
        Material::named(word)
    } else {
        None
    };
    material.ok_or_else(|| Error::input("there is no such preset").at(&node.place))
}

/// Puts each `[liquid.NAME]` into `settings`, and returns the names.
pub(super) fn read(file: &Fields, settings: &mut Settings) -> Result<Vec<String>> {
    let Some(node) = file.node.child("liquid") else { return Ok(Vec::new()) };
    let is_named = matches!(&node.data, Data::Table(entries) if entries.iter().all(|entry| matches!(entry.node.data, Data::Table(_))));
    if !is_named {
        let help = "write [liquid.oil], with its keys below it; those of the first liquid go under [fluid]";
        return Err(Error::input("each further liquid needs a name").help(help).at(&node.place));
    }
    let mut liquids = Vec::<String>::new();
    for entry in file.table(node, "liquid".into())?.entries {
        let (name, refuse) = (entry.key.clone(), |message: String, help: &str| {
            Err(Error::input(message).help(help).at(&entry.place))
        });
        let fields = file.table(&entry.node, format!("liquid.{name}"))?;
        if liquids.len() == MOST_LIQUIDS {
            return refuse(format!("there are more than {MOST_LIQUIDS} of [liquid.NAME]"), "delete some");
        }
        if liquids.contains(&name) {
            return refuse(
                format!("there are two of [liquid.{name}]"),
                "rename one; letter case does not count",
            );
        }
        let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        if !is_plain || !(1..=24).contains(&name.len()) || name == FIRST {
            return refuse(
                format!("a liquid cannot be called `{name}`"),
                "give it a name of up to 24 of a to z, digits, - and _; it goes into file names",
            );
        }
        let Fluid { ro0, viscosity, surface_tension, .. } = settings.fluid;
        let usual = Material { ro0, viscosity, surface_tension, ..settings.liquids.0[liquids.len()] };
        liquids.push(name);
        settings.set_material(liquids.len(), preset(&entry.node, &fields.key("preset"))?.unwrap_or(usual));
        let params = MATERIAL_PARAMS[liquids.len()];
        fields.allow(&[&params.map(|param| param.name)[..], &["preset"]].concat())?;
        for param in params {
            if let Some(node) = entry.node.child(param.name) {
                settings.set(param, read_value(node, &fields.key(param.name), param.kind)?);
            }
        }
        check_densities(settings, &liquids).map_err(|error| error.at(&entry.place))?;
    }
    Ok(liquids)
}

/// The densities that a liquid may have beside the `others`.
pub fn densities_beside(others: impl IntoIterator<Item = f64>) -> Range {
    others.into_iter().fold(Range::new(0.0, f64::MAX), |left, other| {
        Range::new(left.min.max(other / MOST_DENSITY_RATIO), left.max.min(other * MOST_DENSITY_RATIO))
    })
}

pub(super) fn check_densities(settings: &Settings, names: &[String]) -> Result<()> {
    let densities = || settings.liquids.0.iter().take(names.len()).map(|material| material.ro0);
    for (name, ro0) in names.iter().zip(densities()) {
        let mut others = densities().chain([settings.fluid.ro0]);
        // A slider rounds to three digits.
        let suits = |left: Range| (left.min / 1.01..=left.max * 1.01).contains(&ro0);
        if let Some(other) = others.find(|other| !suits(densities_beside([*other]))) {
            let message = format!("liquid.{name} has a density of {ro0} kg/m³, and another liquid {other}");
            return Err(Error::input(message)
                .help(format!("keep the densities within a factor of {MOST_DENSITY_RATIO}")));
        }
    }
    Ok(())
}

pub(super) fn phase(fields: &Fields, liquids: &[String]) -> Result<Phase> {
    let names: Vec<_> = [FIRST].into_iter().chain(liquids.iter().map(String::as_str)).collect();
    let name = fields
        .text("liquid", "The NAME of a [liquid.NAME]. Without it, that of [fluid].")?
        .filter(|name| !name.is_empty());
    let name = name.unwrap_or(FIRST.into()).to_lowercase();
    let unknown =
        || fields.refuse("liquid", &format!("there is no [liquid.{name}]"), &text::suggestion(&name, &names));
    Ok(Phase {
        liquid: names.iter().position(|known| *known == name).ok_or_else(unknown)?,
        dye: fields
            .get(Key::new("dye", "", Kind::Number(Range::new(0.0, 1.0)), "How much dye it carries."), 0.0)?,
    })
}

impl super::Scene {
    pub fn liquid_count(&self) -> usize {
        1 + self.liquids.len()
    }

    /// Of all that brings liquid.
    pub fn phases(&self) -> impl Iterator<Item = Phase> {
        self.fills.iter().map(|fill| fill.phase).chain(self.emitters.iter().map(|emitter| emitter.phase))
    }

    /// Those of the parameters that are `wanted`.
    pub(super) fn keys_where(&self, wanted: impl Fn(&Param) -> bool) -> Vec<String> {
        self.params().filter(|param| wanted(param)).map(|param| self.key_of(param)).collect()
    }

    /// Each parameter, with those of its further liquids.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> {
        PARAMS.iter().chain(MATERIAL_PARAMS[1..=self.liquids.len()].iter().flatten()).copied()
    }

    /// As the user writes it: `fluid.ro0`, `liquid.oil.ro0`.
    pub fn key_of(&self, param: &Param) -> String {
        let name = param.liquid.and_then(|number| self.liquids.get(number));
        name.map_or(param.key.to_owned(), |name| format!("liquid.{name}.{}", param.name))
    }

    /// What `key = node` sets: one parameter, or the four of a preset. `None` for an unknown key.
    pub(super) fn changes_by(&self, key: &str, node: &Node) -> Result<Option<Vec<(&'static Param, Value)>>> {
        let mut tables =
            [FIRST.to_owned()].into_iter().chain(self.liquids.iter().map(|name| format!("liquid.{name}")));
        if let Some(number) = tables.position(|table| key == format!("{table}.preset")) {
            return Ok(Some(preset_of(node, key)?.settings(number).collect()));
        }
        let param = self.params().find(|param| self.key_of(param) == key);
        param.map(|param| Ok(vec![(param, read_value(node, key, param.kind)?)])).transpose()
    }

    pub(super) fn liquids_to_toml(&self) -> impl Iterator<Item = String> {
        self.liquids.iter().zip(&MATERIAL_PARAMS[1..]).map(|(name, params)| {
            let lines = params.map(|param| format!("{} = {}\n", param.name, self.settings.get(param)));
            format!("\n[liquid.{name}]\n{}", lines.concat())
        })
    }
}
