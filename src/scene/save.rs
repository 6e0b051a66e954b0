//! Writes settings back into the user's own file, keeping its comments and layout.

use std::collections::HashMap;
use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::node::Node;
use super::{Location, read};
use crate::error::{Doing, Result};
use crate::files;
use crate::param::{Settings, Value};

impl Location {
    /// Changes only the values that differ, and returns the file. A built-in scene becomes a new
    /// file in the working folder.
    pub fn save(&self, settings: &Settings) -> Result<PathBuf> {
        let source = self.read()?;
        let on_file = read::settings(&Node::parse_document(&source)?, &mut HashMap::new())?;
        let path = match self {
            Self::File(path) => path.clone(),
            Self::BuiltIn(scene) => unused_name(scene.name),
        };
        files::write_text(&path, &edit(&source.text, &on_file, settings)?)?;
        Ok(path)
    }
}

fn unused_name(stem: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.toml"));
    let names = [Location::DEFAULT_FILE.to_owned(), format!("{stem}.toml")].into_iter().chain(numbered);
    names.map(PathBuf::from).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

fn edit(text: &str, on_file: &Settings, settings: &Settings) -> Result<String> {
    let mut document: DocumentMut = text.parse().doing("edit the scene file")?;
    for param in on_file.differences(settings) {
        let section = entry(document.as_table_mut(), param.section).or_insert(Item::Table(Table::new()));
        if let Some(section) = section.as_table_like_mut() {
            replace(entry(section, param.name).or_insert(Item::None), settings.get(param))?;
        }
    }
    // `toml_edit` drops a byte order mark and writes line feeds.
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(mark.to_owned() + &document.to_string().replace("\r\n", "\n").replace('\n', line_end))
}

/// The entry for `name`, in whatever letter case the user typed it.
fn entry<'a>(table: &'a mut dyn TableLike, name: &str) -> toml_edit::Entry<'a> {
    let typed = table
        .iter()
        .map(|(key, _)| key)
        .find(|key| key.eq_ignore_ascii_case(name))
        .unwrap_or(name)
        .to_owned();
    table.entry(&typed)
}

/// Keeps the comment after the value, in its column.
fn replace(item: &mut Item, value: Value) -> Result<()> {
    let text = value.to_string();
    let mut new: toml_edit::Value = text.parse().doing("write a value as TOML")?;
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
        let suffix = old.decor().suffix().and_then(|suffix| suffix.as_str()).unwrap_or_default();
        let comment = suffix.trim_start_matches(' ');
        if comment.starts_with('#') {
            let column = old.clone().decorated("", "").to_string().len() + suffix.len() - comment.len();
            new.decor_mut().set_suffix(" ".repeat(column.saturating_sub(text.len()).max(1)) + comment);
        }
    }
    *item = Item::Value(new);
    Ok(())
}
