//! Writes settings back into the user's own file, keeping its comments and layout.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::fields::Fields;
use super::node::Node;
use super::read;
use crate::error::{Doing, Result, Source};
use crate::param::Settings;

/// The text of `source` with the values that differ from `settings` changed.
pub(super) fn with_settings(source: &Arc<Source>, settings: &Settings) -> Result<String> {
    // A further liquid takes what it leaves out from `[fluid]`, so a change there may call for another.
    let text = write_differences(source, settings)?;
    write_differences(&Arc::new(Source { name: source.name.clone(), text }), settings)
}

fn write_differences(source: &Arc<Source>, settings: &Settings) -> Result<String> {
    let root = Node::parse_document(source)?;
    let (on_file, liquids) = read::settings(&Fields::of_file(&root, Path::new(""))?, &mut HashMap::new())?;
    let mut document: DocumentMut = source.text.parse().doing("edit the scene file")?;
    for param in
        on_file.differences(settings).filter(|param| param.liquid.is_none_or(|number| number < liquids.len()))
    {
        let mut path = [param.section].into_iter().chain(param.liquid.map(|number| liquids[number].as_str()));
        let table = path.try_fold(document.as_table_mut() as &mut dyn TableLike, |table, name| {
            entry(table, name).or_insert(Item::Table(Table::new())).as_table_like_mut()
        });
        if let Some(table) = table {
            replace(entry(table, param.name).or_insert(Item::None), &settings.get(param).to_string())?;
        }
    }
    Ok(to_text(&document, &source.text))
}

/// With the byte order mark and the line ends of `text`, which `toml_edit` does not keep.
pub(super) fn to_text(document: &DocumentMut, text: &str) -> String {
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    mark.to_owned() + &document.to_string().replace("\r\n", "\n").replace('\n', line_end)
}

/// The entry for `name`, in whatever letter case the user typed it.
pub(super) fn entry<'a>(table: &'a mut dyn TableLike, name: &str) -> toml_edit::Entry<'a> {
    let typed = table
        .iter()
        .map(|(key, _)| key)
        .find(|key| key.eq_ignore_ascii_case(name))
        .unwrap_or(name)
        .to_owned();
    table.entry(&typed)
}

/// Keeps the comment after the value, in its column.
pub(super) fn replace(item: &mut Item, text: &str) -> Result<()> {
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
