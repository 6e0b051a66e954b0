//! Typed access to a table's values, with an error that tells the way out for each mistake.

use std::cell::RefCell;
use std::path::Path;

use glam::DVec3;

use super::linked::LinkedFile;
use super::node::{Data, Entry, Node};
use super::overrides;
use super::property::{Content, Property, split_names};
use crate::error::{Error, Result};
use crate::param::{COORDINATE, Kind, PARAMS, Param, Range, Stored, Value};
use crate::text;

/// A key of an object.
#[derive(Clone, Copy)]
pub struct Key {
    name: &'static str,
    unit: &'static str,
    kind: Kind,
    help: &'static str,
    is_place: bool,
}

impl Key {
    pub fn new(name: &'static str, unit: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, unit, kind, help, is_place: false }
    }

    /// A point of the scene.
    pub fn place(name: &'static str, help: &'static str) -> Self {
        Self { is_place: true, ..Self::new(name, "m", Kind::Vector(COORDINATE), help) }
    }

    pub fn direction(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "", Kind::Vector(COORDINATE), help)
    }

    pub fn length(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "m", Kind::Number(Range::new(1e-9, COORDINATE.max)), help)
    }
}

/// It notes each key that is asked for. Those are then the keys that the table may have.
pub struct Fields<'a> {
    /// The table's own key, such as `fluid` or `fill.0`; empty for the whole file.
    pub path: String,
    pub node: &'a Node,
    pub entries: &'a [Entry],
    /// What paths count from.
    folder: &'a Path,
    known: RefCell<Vec<&'static str>>,
    properties: RefCell<Vec<Property>>,
}

impl<'a> Fields<'a> {
    pub fn of_file(root: &'a Node, folder: &'a Path) -> Result<Self> {
        Self::new(root, String::new(), folder)
    }

    /// Another table of the same file.
    pub fn table<'b>(&self, node: &'b Node, path: String) -> Result<Fields<'b>>
    where
        'a: 'b,
    {
        Fields::new(node, path, self.folder)
    }

    fn new(node: &'a Node, path: String, folder: &'a Path) -> Result<Self> {
        let Data::Table(entries) = &node.data else {
            return Err(Error::input(format!("`{path}` must be a table"))
                .help(table_example(&path))
                .at(&node.place));
        };
        Ok(Self { path, node, entries, folder, known: RefCell::default(), properties: RefCell::default() })
    }

    /// Refuses the keys that were not asked for, and returns those that were.
    pub fn finish(self) -> Result<Vec<Property>> {
        self.allow(&self.known.borrow())?;
        Ok(self.properties.into_inner())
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
            (None, Some(param)) if !self.path.contains('.') => {
                format!("`{key}` belongs under [{}]", param.section)
            }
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

    pub fn has(&self, name: &str) -> bool {
        self.node.child(name).is_some()
    }

    /// Lets a key stand that has no effect as things are.
    pub fn ignore(&self, name: &'static str) {
        let mut known = self.known.borrow_mut();
        if !known.contains(&name) {
            known.push(name);
        }
    }

    /// A number that may be left out, or be `"auto"`.
    pub fn optional(
        &self,
        name: &'static str,
        unit: &'static str,
        range: Range,
        help: &'static str,
    ) -> Result<Option<f64>> {
        self.get(Key::new(name, unit, Kind::NumberOrAuto(range), help), None)
    }

    pub fn get<T: Stored>(&self, key: Key, mut default: T) -> Result<T> {
        default.assign(self.value(key, default.to_value())?);
        Ok(default)
    }

    pub fn word(
        &self,
        name: &'static str,
        words: &'static [&'static str],
        default: &'static str,
        help: &'static str,
    ) -> Result<&'static str> {
        let value = self.value(Key::new(name, "", Kind::Word(words), help), Value::Word(default))?;
        Ok(if let Value::Word(word) = value { word } else { default })
    }

    /// Tells by its place whether each of `words` is in the list.
    pub fn set(
        &self,
        name: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Result<impl Fn(usize) -> bool> {
        let value = self.value(Key::new(name, "", Kind::Set(words), help), Value::Set(words, 0))?;
        Ok(move |place: usize| matches!(value, Value::Set(_, bits) if bits >> place & 1 == 1))
    }

    pub fn unit_vector(&self, key: Key, default: DVec3) -> Result<DVec3> {
        let refusal = || {
            self.refuse(
                key.name,
                &format!("`{}` points nowhere", key.name),
                "give a direction such as [1, 0, 0]",
            )
        };
        self.get(key, default)?.try_normalize().ok_or_else(refusal)
    }

    pub fn text(&self, name: &'static str, help: &'static str) -> Result<Option<String>> {
        let text = match self.node.child(name).map(|node| &node.data) {
            None => None,
            Some(Data::Text(text)) => Some(text.clone()),
            Some(_) => {
                return Err(self.refuse(name, &format!("`{name}` must be text"), "put it in \"quotes\""));
            }
        };
        self.note(Key::new(name, "", Kind::Flag, help), Content::Text(text.clone().unwrap_or_default()));
        Ok(text)
    }

    /// A list of texts, or one text with commas. It is empty if the key is not there.
    pub fn names(&self, name: &'static str, help: &'static str) -> Result<Vec<String>> {
        let nodes = self.node.child(name).map_or(&[][..], Node::as_list);
        let texts = nodes.iter().map(|node| match &node.data {
            Data::Text(text) => Ok(text.as_str()),
            _ => {
                Err(self.refuse(name, &format!("`{name}` must be a list of names"), "put each in \"quotes\""))
            }
        });
        let names = texts.collect::<Result<Vec<_>>>()?.join(", ");
        self.note(Key::new(name, "", Kind::Flag, help), Content::Names(names.clone()));
        Ok(split_names(&names))
    }

    /// The key `file`, which must be there. It is noted as a whole path, which holds from any folder.
    pub fn file(&self, help: &'static str) -> Result<LinkedFile> {
        let name = self.text("file", help)?.ok_or_else(|| self.refuse("file", "it needs a `file`", help))?;
        let file = LinkedFile::new(self.folder, &name);
        self.properties
            .borrow_mut()
            .last_mut()
            .into_iter()
            .for_each(|noted| noted.content = Content::Text(file.0.to_string_lossy().into_owned()));
        Ok(file)
    }

    /// Reads the table under `name`, or an empty one.
    pub fn within<T>(&self, name: &'static str, read: impl FnOnce(&Fields) -> Result<T>) -> Result<T> {
        let empty = Node { data: Data::Table(Vec::new()), place: self.node.place.clone() };
        let inner = self.table(self.node.child(name).unwrap_or(&empty), self.key(name))?;
        let result = read(&inner)?;
        let nested = inner
            .finish()?
            .into_iter()
            .map(|property| Property { key: format!("{name}.{}", property.key), ..property });
        self.properties.borrow_mut().extend(nested);
        self.ignore(name);
        Ok(result)
    }

    /// An error at that key, or at the table if it has none.
    pub fn refuse(&self, name: &str, message: &str, help: &str) -> Error {
        Error::input(format!("{}: {message}", self.path)).help(help).at(&self
            .node
            .child(name)
            .unwrap_or(self.node)
            .place)
    }

    fn value(&self, key: Key, default: Value) -> Result<Value> {
        let value = self
            .node
            .child(key.name)
            .map_or(Ok(default), |node| read_value(node, &self.key(key.name), key.kind))?;
        self.note(key, Content::Value(key.kind, value));
        Ok(value)
    }

    fn note(&self, Key { name, unit, help, is_place, .. }: Key, content: Content) {
        let is_unwritten =
            self.node.child(name).is_some_and(|node| node.place.source.name == overrides::SOURCE);
        self.ignore(name);
        self.properties.borrow_mut().push(Property {
            key: name.to_owned(),
            unit,
            help,
            content,
            is_place,
            is_unwritten,
        });
    }

    /// The tables of a `[[name]]` list. A lone `[name]` is a list of one.
    pub fn objects(&self, name: &str, most: usize) -> Result<Vec<Fields<'a>>> {
        let nodes = self.node.child(name).map_or(&[][..], Node::as_list);
        if let Some(extra) = nodes.get(most) {
            return Err(Error::input(format!(
                "the scene has {} of [[{name}]]",
                text::count(nodes.len() as u64)
            ))
            .help(format!("use at most {}", text::count(most as u64)))
            .at(&extra.place));
        }
        nodes.iter().enumerate().map(|(index, node)| self.table(node, format!("{name}.{index}"))).collect()
    }
}

fn table_example(path: &str) -> String {
    match path.split('.').collect::<Vec<_>>()[..] {
        [section] => format!("write [{section}] on a line of its own, and its keys below it"),
        [list, index] if index.parse::<usize>().is_ok() => {
            format!("write [[{list}]] on a line of its own, and its keys below it")
        }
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
        (Kind::Count(range) | Kind::CountOrAuto(range), _) => {
            Value::Number(number(data, range).filter(|count| count.fract() == 0.0)?)
        }
        (Kind::Vector(range), Data::List(items)) => {
            let numbers: Vec<_> =
                items.iter().map(|item| number(&item.data, range)).collect::<Option<_>>()?;
            Value::Vector(DVec3::from_array(numbers.try_into().ok()?))
        }
        (Kind::Word(words), _) => Value::Word(words[word_index(data, words)?]),
        (Kind::Set(words), Data::List(items)) => Value::Set(
            words,
            items.iter().try_fold(0, |bits, item| Some(bits | 1 << word_index(&item.data, words)?))?,
        ),
        (Kind::Set(words), _) => Value::Set(words, 1 << word_index(data, words)?),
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
