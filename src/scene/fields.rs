//! Typed access to a table's values, with an error that tells the way out for each mistake.

use glam::DVec3;

use super::node::{Data, Entry, Node};
use crate::error::{Error, Result};
use crate::param::{AXES, Kind, PARAMS, Param, Range, Stored, Value};
use crate::text;

pub struct Fields<'a> {
    /// The table's own key, such as `fluid` or `fill.0`; empty for the whole file.
    pub path: String,
    pub node: &'a Node,
    pub entries: &'a [Entry],
}

impl<'a> Fields<'a> {
    pub fn of(node: &'a Node, path: String) -> Result<Self> {
        match &node.data {
            Data::Table(entries) => Ok(Self { path, node, entries }),
            _ => Err(Error::input(format!("`{path}` must be a table"))
                .help(table_example(&path))
                .at(&node.place)),
        }
    }

    /// Refuses any key that is not one of `known`, or stands twice.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        for (index, Entry { key, place, .. }) in self.entries.iter().enumerate() {
            if !known.contains(&key.as_str()) {
                let within =
                    if self.path.is_empty() { String::new() } else { format!(" in [{}]", self.path) };
                let help = self.remedy(key, known);
                return Err(Error::input(format!("unknown key `{key}`{within}")).help(help).at(place));
            }
            if self.entries[..index].iter().any(|earlier| earlier.key == *key) {
                return Err(Error::input(format!("`{}` is given twice", self.key(key)))
                    .help("delete one of them")
                    .at(place));
            }
        }
        Ok(())
    }

    /// The key may be mistyped, in the wrong section, or the word on the panel: `density` for `ro0`.
    fn remedy(&self, key: &str, known: &[&str]) -> String {
        let has_label = |param: &&Param| param.label.to_lowercase().split(' ').any(|word| word == key);
        match (text::nearest(key, known), PARAMS.iter().find(|param| param.name == key)) {
            (None, Some(param)) => format!("`{key}` belongs under [{}]", param.section),
            _ => text::suggestion(
                Param::in_section(&self.path).find(has_label).map_or(key, |param| param.name),
                known,
            ),
        }
    }

    /// The full key of one of this table's.
    pub fn key(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }

    pub fn value(&self, name: &str, kind: Kind) -> Result<Option<Value>> {
        self.node.child(name).map(|node| read_value(node, &self.key(name), kind)).transpose()
    }

    pub fn value_or<T: Stored>(&self, name: &str, kind: Kind, mut default: T) -> Result<T> {
        self.value(name, kind)?.into_iter().for_each(|value| default.assign(value));
        Ok(default)
    }

    /// The tables of a `[[name]]` list. A lone `[name]` is a list of one.
    pub fn objects(&self, name: &str, most: usize) -> Result<Vec<Fields<'a>>> {
        let nodes = match self.node.child(name) {
            None => &[],
            Some(Node { data: Data::List(items), .. }) => items.as_slice(),
            Some(node) => std::slice::from_ref(node),
        };
        if let Some(extra) = nodes.get(most) {
            return Err(Error::input(format!(
                "the scene has {} of [[{name}]]",
                text::count(nodes.len() as u64)
            ))
            .help(format!("use at most {}", text::count(most as u64)))
            .at(&extra.place));
        }
        nodes.iter().enumerate().map(|(index, node)| Self::of(node, format!("{name}.{index}"))).collect()
    }
}

fn table_example(path: &str) -> String {
    match path.split('.').collect::<Vec<_>>()[..] {
        [section] => format!("write [{section}] on a line of its own, and its keys below it"),
        [list, _] => format!("write [[{list}]] on a line of its own, and its keys below it"),
        _ => "write it as { key = value, … }".into(),
    }
}

pub fn read_value(node: &Node, key: &str, kind: Kind) -> Result<Value> {
    interpret(&node.data, kind).ok_or_else(|| {
        let written: String = node.as_written().lines().next().unwrap_or_default().chars().take(60).collect();
        let help = match (&node.data, kind) {
            (Data::Text(word), Kind::Word(words)) => text::suggestion(word, words),
            (Data::Text(number), _) if number.parse::<f64>().is_ok() => {
                format!("give {}, with no quotes", kind.expected())
            }
            _ => format!("give {}", kind.expected()),
        };
        Error::input(format!("`{key}` cannot be {written}")).help(help).at(&node.place)
    })
}

fn interpret(data: &Data, kind: Kind) -> Option<Value> {
    Some(match (kind, data) {
        (Kind::NumberOrAuto(_) | Kind::CountOrAuto(_), Data::Text(word))
            if word.eq_ignore_ascii_case("auto") =>
        {
            Value::Auto
        }
        (Kind::Number(range) | Kind::NumberOrAuto(range), _) => Value::Number(number(data, range)?),
        (Kind::CountOrAuto(range), _) => {
            Value::Number(number(data, range).filter(|count| count.fract() == 0.0)?)
        }
        (Kind::Vector(range), Data::List(items)) => {
            let numbers: Vec<_> =
                items.iter().map(|item| number(&item.data, range)).collect::<Option<_>>()?;
            Value::Vector(DVec3::from_array(numbers.try_into().ok()?))
        }
        (Kind::Word(words), _) => Value::Word(words[word_index(data, words)?]),
        (Kind::Axes, Data::List(items)) => {
            let axes: Vec<_> =
                items.iter().map(|item| word_index(&item.data, &AXES)).collect::<Option<_>>()?;
            Value::Axes([0, 1, 2].map(|axis| axes.contains(&axis)))
        }
        (Kind::Axes, _) => {
            let only = word_index(data, &AXES)?;
            Value::Axes([0, 1, 2].map(|axis| axis == only))
        }
        (Kind::Flag, Data::Flag(flag)) => Value::Flag(*flag),
        _ => return None,
    })
}

fn number(data: &Data, range: Range) -> Option<f64> {
    match *data {
        // Adding zero turns −0 into 0.
        Data::Number(number) if range.contains(number) => Some(number + 0.0),
        _ => None,
    }
}

fn word_index(data: &Data, words: &[&str]) -> Option<usize> {
    match data {
        Data::Text(typed) => words.iter().position(|word| word.eq_ignore_ascii_case(typed.trim())),
        _ => None,
    }
}
