//! `--set KEY=VALUE`: edits the tree before it is read, so it is checked as the file is.

use std::ops::Range;
use std::sync::Arc;

use super::node::{Data, Entry, Node};
use super::relink::Relink;
use super::{List, Scene};
use crate::error::{Error, Place, Result, Source};
use crate::param::{Effect, Param, RESOLUTIONS, SECTIONS, Value};

/// Stands for the file's name in an error.
pub const SOURCE: &str = "--set";

/// Deeper than any key of a scene.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub struct Override {
    path: Vec<String>,
    key_place: Place,
    value: Node,
}

impl Override {
    pub fn parse(argument: &str) -> Result<Self> {
        let source = Arc::new(Source { name: SOURCE.into(), text: argument.to_owned() });
        let (key, _) = argument.split_once('=').unwrap_or_default();
        let path: Vec<_> = key.split('.').map(|part| part.trim().to_lowercase()).collect();
        if path.iter().any(String::is_empty) || path.len() > MAX_DEPTH {
            return Err(Error::input(format!("cannot read `--set {argument}`"))
                .help("write KEY=VALUE, as in --set fluid.ro0=800"));
        }
        let value = value_at(&source, key.len() + 1..argument.len());
        Ok(Self { path, key_place: Place { source, span: Some(0..key.len()) }, value })
    }

    pub fn is_of_parameter(&self) -> bool {
        (self.path[0] == "liquid" || SECTIONS.iter().any(|(section, _)| *section == self.path[0]))
            && self.path.get(1).is_none_or(|key| key != "motion")
    }

    pub fn is_of_object(&self) -> bool {
        List::ALL.iter().any(|list| list.key() == self.path[0])
    }

    /// The text that the file itself gives for this key.
    pub fn written_in<'a>(&self, root: &'a Node) -> Option<&'a str> {
        self.path.iter().try_fold(root, |node, key| node.child(key)).map(Node::as_written)
    }

    /// Follows the scene to another folder, if it names a file.
    pub(super) fn relink(&mut self, relink: &Relink) {
        fn rename(key: &str, node: &mut Node, relink: &Relink) {
            match &mut node.data {
                Data::Text(name) if key == "file" => *name = relink.name(name).unwrap_or(name.clone()),
                Data::List(items) => items.iter_mut().for_each(|item| rename("", item, relink)),
                Data::Table(entries) => {
                    entries.iter_mut().for_each(|entry| rename(&entry.key, &mut entry.node, relink))
                }
                _ => {}
            }
        }
        rename(self.path.last().map_or("", String::as_str), &mut self.value, relink);
    }

    pub fn apply(&self, root: &mut Node) -> Result<()> {
        let is_resolution = |key: &str| RESOLUTIONS.iter().any(|param| param.key == key);
        if let [table @ .., last] = &self.path[..]
            && last == "preset"
            && (table == ["fluid"] || table.len() == 2 && table[0] == "liquid")
        {
            // It outranks the file's own values.
            for (param, value) in super::liquids::preset_of(&self.value, &self.path.join("."))?.settings(0) {
                let key = if table.len() == 1 {
                    param.key.to_owned()
                } else {
                    format!("{}.{}", table.join("."), param.name)
                };
                Self::parse(&format!("{key}={value}"))?.apply(root)?;
            }
            return Ok(());
        }
        let mut node = root;
        for (depth, key) in self.path.iter().enumerate() {
            if let (1, true, Data::Table(entries)) =
                (depth, is_resolution(&self.path.join(".")), &mut node.data)
            {
                entries.retain(|entry| !is_resolution(&format!("{}.{}", self.path[0], entry.key)));
            }
            node = self.descend(node, depth, key)?;
        }
        *node = self.value.clone();
        Ok(())
    }

    /// The child of `node` that `key` names, made empty if it is not there yet.
    fn descend<'a>(&self, node: &'a mut Node, depth: usize, key: &str) -> Result<&'a mut Node> {
        let is_index = |key: &str| key.parse::<usize>().is_ok();
        let data = if self.path.get(depth + 1).is_some_and(|next| is_index(next)) {
            Data::List(Vec::new())
        } else {
            Data::Table(Vec::new())
        };
        let empty = Node { data, place: self.key_place.clone() };
        let parent = self.path[..depth].join(".");
        let refuse =
            |message: String, help: String| Err(Error::input(message).help(help).at(&self.key_place));
        if depth > 0 && is_index(key) && matches!(node.data, Data::Table(_)) {
            // A lone [fill] is a list of one.
            node.data = Data::List(vec![node.clone()]);
        }
        match &mut node.data {
            Data::Table(entries) => {
                let index = entries.iter().position(|entry| entry.key == key).unwrap_or(entries.len());
                if index == entries.len() {
                    entries.push(Entry { key: key.to_owned(), place: self.key_place.clone(), node: empty });
                }
                Ok(&mut entries[index].node)
            }
            Data::List(items) => match key.parse::<usize>() {
                Ok(index) if index <= items.len() => {
                    if index == items.len() {
                        items.push(empty);
                    }
                    Ok(&mut items[index])
                }
                _ => refuse(
                    format!("`{parent}` is a list of {} and has no `{key}`", items.len()),
                    format!("count from 0, as in `{parent}.0`; `{parent}.{}` adds one", items.len()),
                ),
            },
            _ => refuse(format!("`{parent}` has no `{key}` in it"), format!("set `{parent}` as a whole")),
        }
    }
}

impl Scene {
    /// `KEY=VALUE` for settings that may change in the middle of a run.
    pub fn parse_changes(&self, arguments: &[String]) -> Result<Vec<(&'static Param, Value)>> {
        let is_free = |param: &Param| param.effect != Effect::Restart;
        let mut all = Vec::new();
        for argument in arguments {
            let parsed = Override::parse(argument)?;
            let (key, is_of_object) =
                (parsed.path.join("."), parsed.is_of_object() || parsed.path.contains(&"motion".into()));
            let error = match self.changes_by(&key, &parsed.value)? {
                Some(changes) if changes.iter().all(|(param, _)| is_free(param)) => {
                    all.extend(changes);
                    continue;
                }
                None if !is_of_object => {
                    let keys = self.keys_where(is_free);
                    Error::input(format!("unknown key `{key}`"))
                        .help(crate::text::suggestion(&key, &Vec::from_iter(keys.iter().map(String::as_str))))
                }
                _ => Error::input(format!("`{key}` is fixed for the run, so a checkpoint cannot change it"))
                    .help("run the scene afresh with it"),
            };
            return Err(error.at(&parsed.key_place));
        }
        Ok(all)
    }
}

/// A TOML value; or a word, or a list of words, without its quotes.
fn value_at(source: &Arc<Source>, span: Range<usize>) -> Node {
    let text = &source.text[span.clone()];
    let start = span.start + text.len() - text.trim_start().len();
    let (text, span) = (text.trim(), start..start + text.trim().len());
    Node::parse_value(source, span.clone()).unwrap_or_else(|| {
        let place = Place { source: source.clone(), span: Some(span) };
        let word = |word: &str| Node { data: Data::Text(word.trim().to_owned()), place: place.clone() };
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(words) => {
                Node { data: Data::List(words.split(',').map(word).collect()), place: place.clone() }
            }
            None => word(text),
        }
    })
}
