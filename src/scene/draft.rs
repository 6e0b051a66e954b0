//! Edits to a scene's objects, made in the text of its file so that comments and layout stay.

use glam::DVec3;
use toml_edit::{DocumentMut, InlineTable, Table, TableLike};

use super::lists::{self, remove, tables};
use super::save::{entry, replace, to_text};
use super::{Content, List, ObjectId, Scene};
use crate::error::{Doing, Result};
use crate::param::Value;
use crate::text;

/// Keys within an object, each with its value as TOML, or `None` to take it out.
pub type Changes = Vec<(String, Option<String>)>;

#[derive(Clone, Debug)]
pub enum Edit {
    Add(List, Changes),
    Change(ObjectId, Changes),
    Move(ObjectId, DVec3),
    Remove(ObjectId),
}

/// The text of `scene`'s file after `edit`. What the scene has from `--set` or by default, and
/// would lose by the edit, is written out first.
pub(super) fn apply(text: &str, scene: &Scene, edit: Option<&Edit>) -> Result<String> {
    let mut document: DocumentMut = text.parse().doing("edit the scene file")?;
    // A `--set` may have given a shorter list than the file's.
    for list in List::ALL {
        let kept = scene.objects.iter().filter(|object| object.id.list == list).count();
        let surplus = kept..lists::count(&document, list);
        surplus.rev().for_each(|index| remove(&mut document, ObjectId { list, index }));
    }
    let stays_default = edit.is_none() && scene.has_default_fill;
    for object in scene.objects.iter().filter(|object| !stays_default || object.id.list != List::Fill) {
        let unwritten = object.properties.iter().filter(|property| property.is_unwritten);
        let changes: Changes =
            unwritten.map(|property| (property.key.clone(), property.content.to_toml())).collect();
        if !changes.is_empty() {
            change(&mut document, object.id, &changes)?;
        }
    }
    match edit {
        None => {}
        Some(Edit::Add(list, changes)) => {
            let index = lists::count(&document, *list);
            change(&mut document, ObjectId { list: *list, index }, changes)?;
        }
        Some(Edit::Change(id, _) | Edit::Move(id, _) | Edit::Remove(id)) if scene.object(*id).is_none() => {}
        Some(Edit::Change(id, changes)) => {
            change(&mut document, *id, changes)?;
            for (_, name) in changes.iter().filter(|(key, _)| id.list == List::Solid && key == "name") {
                repoint(&mut document, scene, id.index, &name.clone().unwrap_or(format!("\"{id}\"")))?;
            }
        }
        Some(Edit::Move(id, by)) => change(&mut document, *id, &moved(scene, *id, *by))?,
        Some(Edit::Remove(id)) if id.list == List::Solid => {
            // A solid with no name of its own goes by its number.
            for later in (id.index + 1..scene.solids.len())
                .filter(|&later| scene.solids[later].name == format!("solid.{later}"))
            {
                repoint(&mut document, scene, later, &format!("\"solid.{}\"", later - 1))?;
            }
            attached_to(scene, id.index).rev().chain([*id]).for_each(|id| remove(&mut document, id));
        }
        Some(Edit::Remove(id)) => remove(&mut document, *id),
    }
    let has_no_liquid = [List::Fill, List::Emitter].iter().all(|list| lists::count(&document, *list) == 0);
    if has_no_liquid && !stays_default {
        lists::write_no_fill(&mut document);
    }
    Ok(to_text(&document, text))
}

/// The probes and springs that name `solid`, by rising number.
fn attached_to(scene: &Scene, solid: usize) -> impl DoubleEndedIterator<Item = ObjectId> {
    let probes = (0..scene.probes.len()).filter(move |&probe| scene.probes[probe].solid == Some(solid));
    let springs = (0..scene.springs.len()).filter(move |&spring| scene.springs[spring].solid == solid);
    let of = |list| move |index| ObjectId { list, index };
    probes.map(of(List::Probe)).chain(springs.map(of(List::Spring)))
}

/// Lets what is attached to `solid` follow it to its new `name`, given as TOML.
fn repoint(document: &mut DocumentMut, scene: &Scene, solid: usize, name: &str) -> Result<()> {
    attached_to(scene, solid)
        .try_for_each(|id| change(document, id, &vec![("solid".into(), Some(name.into()))]))
}

/// The shift is rounded, and not the places, so that the shape stays the same.
fn moved(scene: &Scene, id: ObjectId, by: DVec3) -> Changes {
    let by = text::tidy(by, scene.tank().size());
    let places = scene
        .object(id)
        .into_iter()
        .flat_map(|object| &object.properties)
        .filter(|property| property.is_place);
    let moved = places.filter_map(|property| match property.content {
        Content::Value(_, Value::Vector(at)) => Some((
            property.key.clone(),
            Some(Value::Vector((at + by).map(|coordinate| text::significant(coordinate, 12))).to_string()),
        )),
        _ => None,
    });
    moved.collect()
}

fn change(document: &mut DocumentMut, id: ObjectId, changes: &Changes) -> Result<()> {
    let Some(tables) = tables(document, id.list) else { return Ok(()) };
    if id.index == tables.len() {
        tables.push(Table::new());
    }
    let Some(object) = tables.get_mut(id.index) else { return Ok(()) };
    changes.iter().try_for_each(|(key, value)| set(object, key, value.as_deref()))
}

fn set(table: &mut dyn TableLike, key: &str, value: Option<&str>) -> Result<()> {
    match (key.split_once('.'), value) {
        (Some((inner, rest)), _) => {
            let inner = entry(table, inner).or_insert(toml_edit::value(InlineTable::new()));
            inner.as_table_like_mut().map_or(Ok(()), |inner| set(inner, rest, value))?;
            inner.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
            Ok(())
        }
        (None, Some(value)) => replace(entry(table, key).or_insert(toml_edit::value(0)), value),
        (None, None) => {
            if let toml_edit::Entry::Occupied(entry) = entry(table, key) {
                entry.remove();
            }
            Ok(())
        }
    }
}
