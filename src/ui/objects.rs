//! The panel's page for fills, solids, emitters, drains and probes: a list, and the selected one's keys.

use egui::{Button, ComboBox, RichText, ScrollArea, TextEdit, Ui};
use glam::DVec3;

use super::controls::{self, CONTROL_WIDTH};
use super::{Action, Page, Purpose, State, View, inventory};
use crate::geometry::Bounds;
use crate::param::{Kind, Value};
use crate::scene::{Changes, Content, Edit, List, Measure, Object, ObjectId, Property, Solid};
use crate::text;

const SHAPES: [&str; 4] = ["box", "sphere", "cylinder", "terrain"];

/// Rows of the list that show at once.
const LISTED: f32 = 7.0;

/// A value that is being dragged or typed. The scene changes, and restarts, when that ends.
pub type Pending = Option<(ObjectId, String, Content)>;

pub fn show(ui: &mut Ui, view: &View, state: &mut State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        // Closer than other buttons, so that all fit in one row.
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 4.0);
        List::ALL.into_iter().for_each(|list| add_menu(ui, list, view, state, actions));
    });
    let objects = &view.scene.objects;
    let (row_height, gap) = (ui.spacing().interact_size.y, ui.spacing().item_spacing.y);
    let height = LISTED * (row_height + gap);
    let mut list = ScrollArea::vertical().id_salt("objects");
    // What has been added, or picked in the picture, comes into view.
    if std::mem::replace(&mut state.listed, state.selection.id) != state.selection.id
        && let Some(row) = objects.iter().position(|object| Some(object.id) == state.selection.id)
    {
        list = list.vertical_scroll_offset(((row as f32 + 1.0) * (row_height + gap) - height).max(0.0));
    }
    list.max_height(height).min_scrolled_height(height).auto_shrink(false).show_rows(
        ui,
        row_height,
        objects.len(),
        |ui, rows| {
            objects[rows].iter().for_each(|object| {
                drop(ui.selectable_value(&mut state.selection.id, Some(object.id), title(object)))
            });
        },
    );
    state.listed = state.selection.id;
    let selected = state.selection.id.and_then(|id| view.scene.object(id));
    ui.horizontal(|ui| {
        for (label, tooltip, enabled, action) in [
            ("Undo", "Take back the last edit (Ctrl+Z)", view.can_undo, Action::Undo),
            ("Redo", "Make it again (Ctrl+Y)", view.can_redo, Action::Redo),
            ("Delete", "Delete the selected object (Del)", selected.is_some(), Action::Delete),
            ("Add mesh…", "Add an STL, OBJ or PLY file to the scene", true, Action::Browse(Purpose::Mesh)),
        ] {
            if ui
                .add_enabled(enabled, Button::new(label).min_size([82.0, 22.0].into()))
                .on_hover_text(tooltip)
                .clicked()
            {
                actions.push(action);
            }
        }
    });
    ui.separator();
    let Some(object) = selected else {
        ui.weak("Select an object here or in the picture.\nEach edit restarts the run.");
        return;
    };
    if object.id.list == List::Solid {
        let table = ui
            .button("Motion table…")
            .on_hover_text("Move this solid by a CSV file: a column t, then any of x, y, z, rx, ry, rz");
        actions.extend(table.clicked().then_some(Action::Browse(Purpose::MotionTable(object.id))));
    }
    object
        .properties
        .iter()
        .for_each(|property| row(ui, object.id, property, view, &mut state.pending, actions));
}

fn title(object: &Object) -> String {
    let word = |key| match object.get(key) {
        Some(Content::Value(_, Value::Word(word))) => format!("   {word}"),
        Some(Content::Text(text)) if !text.is_empty() => format!("   “{text}”"),
        _ => String::new(),
    };
    format!(
        "{}{}{}",
        object.id,
        word(if object.id.list == List::Probe { "kind" } else { "shape" }),
        word("name")
    )
}

fn add_menu(ui: &mut Ui, list: List, view: &View, state: &mut State, actions: &mut Vec<Action>) {
    let (label, tank) =
        (format!("+ {}", list.key()), view.snapshot.map_or(view.scene.tank(), |snapshot| snapshot.tank()));
    if list == List::Emitter {
        actions.extend(
            ui.button(label)
                .clicked()
                .then(|| Action::Edit(Edit::Add(list, vec![("speed".into(), Some("2".into()))]))),
        );
        return;
    }
    ui.menu_button(label, |ui| {
        if list == List::Spring {
            let mut bodies = view.scene.solids.iter().filter(|solid| solid.body.is_some()).peekable();
            if bodies.peek().is_none() {
                ui.label("First give a solid a density or a mass.");
            }
            let name = |solid: &Solid| Some(toml_edit::Value::from(&solid.name).to_string());
            let add = |solid| Action::Edit(Edit::Add(list, vec![("solid".into(), name(solid))]));
            return actions.extend(bodies.filter(|solid| ui.button(&solid.name).clicked()).map(add));
        }
        if list == List::Probe {
            let add =
                |kind| Action::Edit(Edit::Add(list, vec![("kind".into(), Some(format!("\"{kind}\"")))]));
            return actions.extend(Measure::KINDS.iter().filter(|kind| ui.button(**kind).clicked()).map(add));
        }
        for shape in SHAPES {
            actions.extend(
                ui.button(shape)
                    .clicked()
                    .then(|| Action::Edit(Edit::Add(list, new_shape(list, shape, tank)))),
            );
        }
        if ui.button("mesh…").clicked() {
            state.import.open(list, None);
        }
    });
}

/// Of a size to suit the tank: a fill in the air, a solid or a drain on the floor.
fn new_shape(list: List, shape: &str, tank: Bounds) -> Changes {
    let half = text::significant(tank.size().min_element() / 6.0, 2);
    let center =
        tank.center().with_y(if list == List::Fill { tank.max.y - 2.0 * half } else { tank.min.y + half });
    let point = |offset: DVec3| Value::Vector(text::tidy(center + half * offset, tank.size()));
    let keys = match shape {
        "box" => vec![("min", point(DVec3::NEG_ONE)), ("max", point(DVec3::ONE))],
        "sphere" => vec![("center", point(DVec3::ZERO)), ("radius", Value::Number(half))],
        "cylinder" => {
            vec![("from", point(DVec3::NEG_Y)), ("to", point(DVec3::Y)), ("radius", Value::Number(half))]
        }
        _ => Vec::new(),
    };
    let keys = keys.into_iter().map(|(key, value)| (key.to_owned(), Some(value.to_string())));
    [("shape".to_owned(), Some(format!("\"{shape}\"")))].into_iter().chain(keys).collect()
}

fn row(
    ui: &mut Ui,
    id: ObjectId,
    property: &Property,
    view: &View,
    pending: &mut Pending,
    actions: &mut Vec<Action>,
) {
    let key = property.key.as_str();
    let is_mine =
        |(object, pending_key, _): &(ObjectId, String, Content)| *object == id && pending_key == key;
    let mut content = pending
        .take_if(|pending| is_mine(pending))
        .map_or_else(|| property.content.clone(), |(.., content)| content);
    let mut is_typing = false;
    ui.push_id((id, key), |ui| {
        controls::labelled(
            ui,
            RichText::new(key.split_once('.').filter(|(table, _)| *table == "motion").map_or(
                key.replace('.', " "),
                |(table, inner)| {
                    if inner == "kind" { table.into() } else { format!("    {inner}") }
                },
            )),
            property.help,
            property.unit,
            |ui| match &mut content {
                Content::Text(path) if key.ends_with("file") => is_typing = controls::path(ui, key, path),
                Content::Text(text) | Content::Names(text) => {
                    let text_box = ui.add(
                        TextEdit::singleline(text)
                            .hint_text(match key {
                                "liquid" => "the first",
                                "solid" => "the tank",
                                _ => "",
                            })
                            .desired_width(CONTROL_WIDTH - 8.0),
                    );
                    inventory::name(&text_box, key);
                    is_typing = text_box.has_focus();
                }
                // Another shape or kind has other keys: that is a new object.
                Content::Value(_, Value::Word(word)) if ["shape", "kind"].contains(&key) => {
                    drop(ui.label(*word))
                }
                Content::Value(kind, value) => edit(ui, key, *kind, value, view.scene.tank()),
            },
            |_| (),
        );
    });
    if content == property.content {
        return;
    }
    // On the way from one axis to another, a direction is all zeros.
    let points_nowhere = matches!(
        (key, &content),
        ("direction" | "motion.axis", Content::Value(_, Value::Vector(DVec3::ZERO)))
    );
    if is_typing || points_nowhere || ui.input(|input| input.pointer.any_down()) {
        *pending = Some((id, key.to_owned(), content));
    } else {
        commit(id, key, &content, actions);
    }
}

/// A value that was being typed when its row went out of sight.
pub fn finish_hidden_edit(state: &mut State, actions: &mut Vec<Action>) {
    if let Some((id, key, content)) =
        state.pending.take_if(|(id, ..)| state.page != Page::Objects || state.selection.id != Some(*id))
    {
        commit(id, &key, &content, actions);
    }
}

/// Before whatever else the click that ended it does, which may renumber the objects.
fn commit(id: ObjectId, key: &str, content: &Content, actions: &mut Vec<Action>) {
    actions.insert(0, Action::Edit(Edit::Change(id, changes(key, content))));
}

/// Some keys rule others out, which then go too.
fn changes(key: &str, content: &Content) -> Changes {
    let value = content.to_toml();
    let gone = match key {
        "motion.kind" => Some("motion"),
        "density" if value.is_some() => Some("motion"),
        "density" => Some("hinge"),
        _ => None,
    };
    gone.map(|key| (key.to_owned(), None)).into_iter().chain([(key.to_owned(), value)]).collect()
}

fn edit(ui: &mut Ui, key: &str, kind: Kind, value: &mut Value, tank: Bounds) {
    if let Kind::NumberOrAuto(_) = kind {
        let mut is_given = *value != Value::Auto;
        let given = ui.checkbox(&mut is_given, if *value == Value::Auto { "not set" } else { "" });
        inventory::name(&given, format_args!("Set {key}"));
        if given.changed() {
            let usual = [("density", 500.0), ("stop", 5.0)]
                .into_iter()
                .find(|(name, _)| *name == key)
                .map_or(0.5, |(_, usual)| usual);
            *value = if is_given { Value::Number(usual) } else { Value::Auto };
        }
    }
    match (kind, value) {
        (_, Value::Vector(color)) if key == "color" => controls::color(ui, key, color),
        (Kind::Vector(range), Value::Vector(vector)) => {
            let speed = if key == "rotation" { 1.0 } else { tank.size().min_element() / 200.0 };
            controls::vector(ui, key, vector, range, speed);
        }
        (Kind::Number(range) | Kind::NumberOrAuto(range), Value::Number(number)) => {
            controls::plain_number(ui, key, number, range, (number.abs() / 100.0).max(1e-3))
        }
        (Kind::Count(range), Value::Number(number)) => {
            controls::plain_number(ui, key, number, range, 0.1);
            *number = number.round();
        }
        (Kind::Word(words), Value::Word(chosen)) => {
            let menu = ComboBox::from_id_salt(key).selected_text(*chosen).show_ui(ui, |ui| {
                words
                    .iter()
                    .filter(|word| **word != "table")
                    .for_each(|word| drop(ui.selectable_value(chosen, word, *word)));
                ui.weak("For a table, use\nMotion table… above.");
            });
            inventory::name(&menu.response, key);
        }
        (_, Value::Flag(flag)) => controls::flag(ui, key, flag),
        (_, Value::Set(words, chosen)) => controls::set(ui, words, chosen),
        _ => {}
    }
}
