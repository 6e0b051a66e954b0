//! The lists of objects in the text of a scene file, changed so that no comment is lost.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Key, RawString, Table};

use super::save::entry;
use super::{List, ObjectId};

/// The comment after `fill = []`.
pub const NO_FILL_REMARK: &str = " # No liquid. Take this line out to write a [[fill]].";

fn written(document: &DocumentMut, list: List) -> Option<(&str, &Item)> {
    document.iter().find(|(key, _)| key.eq_ignore_ascii_case(list.key()))
}

pub fn count(document: &DocumentMut, list: List) -> usize {
    match written(document, list) {
        None => 0,
        Some((_, Item::ArrayOfTables(tables))) => tables.len(),
        Some((_, item)) => item.as_array().map_or(1, Array::len),
    }
}

/// The list as `[[name]]` tables, however it was written.
pub fn tables(document: &mut DocumentMut, list: List) -> Option<&mut ArrayOfTables> {
    let inline = written(document, list).filter(|(_, item)| item.is_value()).map(|(key, _)| key.to_owned());
    let mut comments = String::new();
    if let Some(name) = inline {
        let is_first = document.get_values().first().is_some_and(|(keys, _)| keys[0].get() == name);
        let mut key = document.key_mut(&name)?;
        comments = text(key.leaf_decor().prefix());
        key.leaf_decor_mut().clear();
        if is_first {
            // They are the file's title.
            document.decor_mut().set_prefix(std::mem::take(&mut comments));
        }
    }
    let item = entry(document.as_table_mut(), list.key()).or_insert(Item::None);
    let mut tables = std::mem::take(item)
        .into_array_of_tables()
        .unwrap_or_else(|lone| lone.into_table().into_iter().collect());
    if comments.contains('#') {
        match tables.get_mut(0) {
            Some(first) => first.decor_mut().set_prefix(comments),
            None => document.set_trailing(comments + &text(Some(document.trailing()))),
        }
    }
    let item = entry(document.as_table_mut(), list.key()).or_insert(Item::None);
    *item = Item::ArrayOfTables(tables);
    item.as_array_of_tables_mut()
}

/// The comments above the object stay: they may be the file's title, or belong to the section before.
pub fn remove(document: &mut DocumentMut, id: ObjectId) {
    let Some(tables) = tables(document, id.list) else { return };
    let Some(removed) = tables.get(id.index).cloned() else { return };
    tables.remove(id.index);
    let comments = text(removed.decor().prefix());
    if comments.contains('#') {
        edit_comments_after(document, removed.position(), |next| next.insert_str(0, &comments));
    }
}

/// Writes `fill = []`, below the file's title, into a document that has no fills.
pub fn write_no_fill(document: &mut DocumentMut) {
    if let Some((name, item)) = written(document, List::Fill) {
        if item.is_array() {
            return;
        }
        let name = name.to_owned();
        document.remove(&name);
    }
    let mut key = Key::new(List::Fill.key());
    if document.get_values().is_empty() {
        edit_comments_after(document, None, |comments| {
            let title = comments.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
            let title: String = comments.drain(..title.map(str::len).sum::<usize>()).collect();
            let end = if title.is_empty() || title.ends_with('\n') { "" } else { "\n" };
            key.leaf_decor_mut().set_prefix(title + end);
        });
    }
    let none = toml_edit::Value::from(Array::new()).decorated(" ", NO_FILL_REMARK);
    document.insert_formatted(&key, Item::Value(none));
}

/// Those above the first table after `position`, or else those that end the file.
fn edit_comments_after(document: &mut DocumentMut, position: Option<isize>, edit: impl FnOnce(&mut String)) {
    let later = headed(document).into_iter().filter(|(at, _)| *at > position);
    match later.min_by_key(|(at, _)| *at) {
        Some((_, decor)) => {
            let mut comments = text(decor.prefix());
            edit(&mut comments);
            decor.set_prefix(comments);
        }
        None => {
            let mut comments = text(Some(document.trailing()));
            edit(&mut comments);
            document.set_trailing(comments);
        }
    }
}

/// The position and the comments of each `[header]` at the top level, or under one that is only implied.
fn headed(table: &mut Table) -> Vec<(Option<isize>, &mut toml_edit::Decor)> {
    let tables = table.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    tables
        .flat_map(|table| {
            if table.is_implicit() { headed(table) } else { vec![(table.position(), table.decor_mut())] }
        })
        .collect()
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}
