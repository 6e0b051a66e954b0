//! One row of the panel for a parameter, made from its declaration: name, slider, number, reset.

use std::path::Path;

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, DragValue, Label, Layout, Response, RichText, SliderClamping, TextEdit, Ui, vec2};

use glam::DVec3;

use super::{Action, inventory, theme};
use crate::param::{AXES, Effect, Kind, MATERIAL_PARAMS, Param, Range, Slider, Value, fluid, view};
use crate::runner::Snapshot;
use crate::scene::densities_beside;
use crate::sim::SUPPORT_LIMITS;
use crate::text;

const NAME_WIDTH: f32 = 88.0;
const SLIDER_WIDTH: f32 = 112.0;
const NUMBER_WIDTH: f32 = 62.0;
const UNIT_WIDTH: f32 = 38.0;
const GAP: f32 = 6.0;
pub const CONTROL_WIDTH: f32 = SLIDER_WIDTH + GAP + NUMBER_WIDTH;
const ROW_HEIGHT: f32 = 19.0;

/// The most that fit in one of three boxes in a row.
const BOX_DIGITS: usize = 6;

/// Significant digits that a slider sets.
const DIGITS: usize = 3;

pub fn row(ui: &mut Ui, param: &'static Param, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    let value = snapshot.settings.get(param);
    let is_limited = snapshot.limits.iter().any(|limit| limit.param == param);
    let mut change = |value| actions.push(Action::set(param, value));
    match (param.kind, value, param.default()) {
        (Kind::Vector(range), Value::Vector(vector), Value::Vector(default))
            if param.slider != Slider::None =>
        {
            for (axis, name) in AXES.iter().enumerate() {
                let (mut moved, name) = (vector, format!("{} {name}", param.label));
                let was_reset = line(ui, param, RichText::new(&name), vector[axis] != default[axis], |ui| {
                    number(ui, &name, &mut moved[axis], range, param.slider, false);
                });
                moved[axis] = if was_reset { default[axis] } else { moved[axis] };
                if moved != vector {
                    change(Value::Vector(moved));
                }
            }
        }
        (.., default) => {
            let mut edited = None;
            let was_reset = line(
                ui,
                param,
                RichText::new(param.label).color(if is_limited { theme::WARNING } else { theme::TEXT }),
                value != default,
                |ui| edited = edit(ui, param, value, snapshot),
            );
            was_reset.then_some(default).or(edited).into_iter().for_each(change);
        }
    }
}

/// Lays a row out, and returns whether its reset button was clicked.
fn line(ui: &mut Ui, param: &Param, name: RichText, is_changed: bool, control: impl FnOnce(&mut Ui)) -> bool {
    let restart = if param.effect == Effect::Restart { "\nNeeds a restart." } else { "" };
    let tooltip = format!("{}\n\n{} takes {}.{restart}", param.help(), param.key, param.kind.expected());
    labelled(ui, name.clone(), &tooltip, param.unit, control, |ui| {
        let reset = ui.add_enabled(is_changed, Button::new("⟲").small());
        inventory::name(&reset, format_args!("Reset {}", name.text()));
        reset.on_hover_text(format!("Back to the default, {}", param.default())).clicked()
    })
}

/// A name, a control and a unit in their columns, and what `end` adds after them.
pub fn labelled<R>(
    ui: &mut Ui,
    name: RichText,
    tooltip: &str,
    unit: &str,
    control: impl FnOnce(&mut Ui),
    end: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        cell(ui, NAME_WIDTH, |ui| drop(ui.add(Label::new(name).truncate().show_tooltip_when_elided(false))))
            .on_hover_text(tooltip);
        let control = cell(ui, CONTROL_WIDTH, control);
        if ui.rect_contains_pointer(control.rect) && !ui.input(|input| input.pointer.any_down()) {
            control.on_hover_text(tooltip);
        }
        cell(ui, UNIT_WIDTH, |ui| drop(ui.weak(unit)));
        end(ui)
    });
    row.inner
}

pub fn vector(ui: &mut Ui, name: &str, vector: &mut DVec3, range: Range, speed: f64) {
    let is_long = vector.to_array().iter().any(|part| digits_for(*part, speed) > BOX_DIGITS);
    let mut boxes = |ui: &mut Ui, width| {
        for (axis, letter) in AXES.iter().enumerate() {
            number_box(ui, &format!("{name} {letter}"), width, &mut vector[axis], range, speed, false);
        }
    };
    if is_long {
        ui.vertical(|ui| boxes(ui, CONTROL_WIDTH));
    } else {
        boxes(ui, (CONTROL_WIDTH - 2.0 * GAP) / 3.0);
    }
}

/// Enough to show a drag's step of `speed`, as in map coordinates.
fn digits_for(value: f64, speed: f64) -> usize {
    ((value.abs() / speed).log10() as usize).saturating_add(2).clamp(4, 12)
}

pub fn flag(ui: &mut Ui, name: &str, flag: &mut bool) {
    inventory::name(&ui.checkbox(flag, ""), name);
}

/// A button for each word, which is on if its bit of `chosen` is.
pub fn set(ui: &mut Ui, words: &[&str], chosen: &mut u8) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (bit, word) in words.iter().enumerate() {
        let button = Button::selectable(*chosen >> bit & 1 != 0, *word).frame_when_inactive(true);
        *chosen ^= u8::from(ui.add_sized([28.0, ROW_HEIGHT], button).clicked()) << bit;
    }
}

pub fn color(ui: &mut Ui, name: &str, color: &mut DVec3) {
    let before = (*color * 255.0).round().as_u8vec3().to_array();
    let mut picked = before;
    inventory::name(&ui.color_edit_button_srgb(&mut picked), name);
    if picked != before {
        *color = text::tidy(DVec3::from(picked.map(f64::from)) / 255.0, DVec3::ONE);
    }
}

/// Shows the file's name, and the whole path while that is being typed, which it returns.
pub fn path(ui: &mut Ui, name: &str, path: &mut String) -> bool {
    let (id, end) = (ui.id().with("path"), CCursor::new(path.chars().count()));
    let had_focus = ui.memory(|memory| memory.has_focus(id));
    let mut file_name = Path::new(path).file_name().unwrap_or_default().display().to_string();
    let text = if had_focus { &mut *path } else { &mut file_name };
    let mut shown = TextEdit::singleline(text).id(id).desired_width(CONTROL_WIDTH - 8.0).show(ui);
    if !had_focus && shown.response.has_focus() {
        shown.state.cursor.set_char_range(Some(CCursorRange::one(end)));
        shown.state.store(ui.ctx(), id);
    }
    inventory::name(&shown.response, name);
    shown.response.on_hover_text(path.as_str()).has_focus()
}

pub fn plain_number(ui: &mut Ui, name: &str, value: &mut f64, range: Range, speed: f64) {
    number_box(ui, name, NUMBER_WIDTH, value, range, speed, false);
}

fn cell(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui)) -> Response {
    let cell =
        ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(width);
            content(ui);
        });
    cell.response
}

/// The new value, if the user changed it.
fn edit(ui: &mut Ui, param: &Param, value: Value, snapshot: &Snapshot) -> Option<Value> {
    let shown = if value == Value::Auto { worked_out(param, snapshot)? } else { value };
    let (mut edited, name) = (shown, param.label);
    match (param.kind, &mut edited) {
        (Kind::Number(range), Value::Number(edited))
            if param.name == fluid::ro0.name && snapshot.live.liquids.len() > 1 =>
        {
            let range = densities_left(param, range, snapshot);
            number(ui, name, edited, range, Slider::Logarithmic(range.min, range.max), false)
        }
        (Kind::Number(range) | Kind::NumberOrAuto(range), Value::Number(edited)) => {
            number(ui, name, edited, range, slider(param, snapshot), value == Value::Auto)
        }
        (Kind::CountOrAuto(range), Value::Number(edited)) => {
            number(ui, name, edited, range, slider(param, snapshot), value == Value::Auto);
            *edited = edited.round();
        }
        (_, Value::Vector(edited)) if param.name.ends_with("color") => color(ui, name, edited),
        (Kind::Vector(range), Value::Vector(edited)) => {
            vector(ui, name, edited, range, snapshot.spacing / 2.0)
        }
        (Kind::Word(words), Value::Word(chosen)) => {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) =
                (1.0, if words.len() > 3 { 2.0 } else { 7.0 });
            words.iter().for_each(|word| drop(ui.selectable_value(chosen, word, *word)));
        }
        (_, Value::Flag(edited)) => flag(ui, name, edited),
        (_, Value::Set(words, chosen)) => set(ui, words, chosen),
        _ => {}
    }
    (edited != shown).then_some(edited)
}

/// What `"auto"` has come to.
fn worked_out(param: &Param, snapshot: &Snapshot) -> Option<Value> {
    match param {
        _ if *param == fluid::spacing => Some(Value::Number(snapshot.spacing)),
        _ if *param == fluid::particles => Some(Value::Number(snapshot.particles as f64)),
        _ if *param == view::quality => Some(Value::Number(1.0)),
        _ => snapshot.live.derived(param),
    }
}

/// The span of a slider that follows the scene's scale, else the declared one.
fn slider(param: &Param, snapshot: &Snapshot) -> Slider {
    let (live, spacing) = (&snapshot.live, snapshot.spacing);
    match param {
        _ if *param == fluid::h => {
            Slider::Linear(0.75 * SUPPORT_LIMITS.start() * live.spacing, SUPPORT_LIMITS.end() * live.spacing)
        }
        _ if *param == fluid::k => {
            Slider::Logarithmic(0.1 * live.expected_energy, 3000.0 * live.expected_energy)
        }
        _ if *param == fluid::spacing => Slider::Logarithmic(spacing / 4.0, spacing * 2.0),
        _ => param.slider,
    }
}

/// The part of `range` that the other liquids leave to the density `param`, so that a restart accepts it.
fn densities_left(param: &Param, range: Range, snapshot: &Snapshot) -> Range {
    let all = MATERIAL_PARAMS.map(|params| params[0]).into_iter().take(snapshot.live.liquids.len());
    let others = all.filter(|other| *other != param).filter_map(|other| match snapshot.settings.get(other) {
        Value::Number(density) => Some(density),
        _ => None,
    });
    let left = densities_beside(others);
    let left = Range::new(
        text::significant(left.min, DIGITS).max(range.min),
        text::significant(left.max, DIGITS).min(range.max),
    );
    if left.min < left.max { left } else { range }
}

/// The box takes any number in `range`; the slider covers the usual ones.
fn number(ui: &mut Ui, name: &str, value: &mut f64, range: Range, slider: Slider, is_auto: bool) {
    let mut speed = value.abs() / 100.0;
    if let Slider::Linear(low, high) | Slider::Logarithmic(low, high) = slider {
        let is_logarithmic = matches!(slider, Slider::Logarithmic(..));
        speed = if is_logarithmic { speed.max(low / 100.0) } else { (high - low) / 300.0 };
        let mut slid = *value;
        ui.spacing_mut().slider_width = SLIDER_WIDTH;
        let slider = egui::Slider::new(&mut slid, low..=high)
            .logarithmic(is_logarithmic)
            .clamping(SliderClamping::Never)
            .show_value(false);
        let slider = ui.add(slider);
        inventory::name(&slider, format_args!("{name} slider"));
        if slider.changed() && slid != *value {
            *value = text::significant(slid, DIGITS).clamp(range.min, range.max);
        }
    }
    number_box(ui, name, NUMBER_WIDTH, value, range, speed, is_auto);
}

fn number_box(ui: &mut Ui, name: &str, width: f32, value: &mut f64, range: Range, speed: f64, is_auto: bool) {
    let (before, digits) = (*value, digits_for(*value, speed));
    // Leaving the box with its text unchanged must not round the value, nor fix an "auto".
    let parse = |typed: &str| typed_number(typed).filter(|_| typed.trim() != shown(before, digits));
    let drag = DragValue::new(value)
        .range(range.min..=range.max)
        .clamp_existing_to_range(false)
        .speed(speed)
        .max_decimals(15);
    let is_dragged = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        if is_auto {
            ui.visuals_mut().widgets.inactive.fg_stroke.color = theme::ACCENT;
        }
        let response = ui.add_sized(
            [width, ROW_HEIGHT],
            drag.update_while_editing(false)
                .custom_formatter(|value, _| shown(value, digits))
                .custom_parser(parse),
        );
        inventory::name(&response, name);
        let is_dragged = response.dragged();
        if is_auto {
            response.on_hover_text("Blue is \"auto\": it follows from the scene until you set it.");
        }
        is_dragged
    });
    // A drag moves by steps that would show as long decimals in the file.
    if is_dragged.inner && *value != before {
        *value = text::significant(*value, digits);
    }
}

/// Short enough for its box.
fn shown(value: f64, digits: usize) -> String {
    match text::significant(value, digits) {
        fine if digits > BOX_DIGITS => text::exact(fine),
        large if large.abs() >= 1e7 => format!("{:e}", text::significant(value, 3)),
        large if large.abs() >= 1e4 => {
            format!("{}{}", if large < 0.0 { "-" } else { "" }, text::count(large.abs() as u64))
        }
        small if small != 0.0 && small.abs() < 1e-4 => format!("{:e}", text::significant(value, 3)),
        usual => text::exact(usual),
    }
}

/// Takes `0,5`, `100,000`, `50%` and a unit after the number.
fn typed_number(typed: &str) -> Option<f64> {
    let digits = typed
        .split_whitespace()
        .take_while(|word| !word.starts_with(char::is_alphabetic))
        .collect::<String>();
    let (digits, scale) = digits.strip_suffix('%').map_or((digits.as_str(), 1.0), |digits| (digits, 0.01));
    let has_decimal_comma = digits
        .split_once(',')
        .is_some_and(|(whole, rest)| whole.trim_start_matches('-') == "0" || rest.len() % 4 != 3);
    let number: f64 =
        if has_decimal_comma { digits.replace(',', ".") } else { digits.replace([',', '_'], "") }
            .parse()
            .ok()?;
    number.is_finite().then_some(scale * number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_reads_what_people_type_and_what_it_shows() {
        for (typed, number) in [
            ("0,5", 0.5),
            ("0,125", 0.125),
            ("1,000,000", 1e6),
            ("50%", 0.5),
            ("5 Pa s", 5.0),
            ("100 000", 1e5),
            ("-9,81", -9.81),
        ] {
            assert_eq!(typed_number(typed), Some(number));
        }
        assert!(
            [1e9, -25_000.0, 4940.0, 1.5e-6, 0.0]
                .into_iter()
                .all(|number| typed_number(&shown(number, 4)) == Some(number))
        );
        assert_eq!((typed_number("nan"), typed_number("")), (None, None));
    }
}
