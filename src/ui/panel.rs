//! The side panel: the scene menu, the run's buttons, the sliders and the time of each stage.

use egui::{Button, CollapsingHeader, Context, Frame, Margin, RichText, ScrollArea, SidePanel, Ui};

use super::{Action, Page, State, View, controls, inventory, look, objects, scenes, status, theme};
use crate::param::{MATERIAL_PARAMS, Material, PRESETS, Param, domain, fluid, solver, view};
use crate::runner::{Request, Snapshot};
use crate::scene::Location;

const WIDTH: f32 = 376.0;

const MAIN: [&Param; 4] = [&fluid::ro0, &fluid::viscosity, &fluid::surface_tension, &fluid::h];

/// Each with whether it starts open.
const FURTHER: [(&str, bool, &[&Param]); 4] = [
    ("Gravity and walls", true, &[&domain::gravity, &domain::friction, &domain::speed_loss]),
    ("Stiffness and suction", false, &[&solver::compression, &fluid::k, &domain::air_pressure]),
    ("Wetting and dye", false, &[&fluid::wetting, &fluid::dye_diffusion]),
    ("Time", false, &[&view::time_scale, &view::rewind_memory]),
];

const ON_RESTART: [&Param; 7] = [
    &solver::method,
    &fluid::particles,
    &fluid::spacing,
    &domain::min,
    &domain::max,
    &domain::periodic,
    &domain::open,
];

pub fn show(context: &Context, view: &View, state: &mut State, actions: &mut Vec<Action>) {
    let frame =
        Frame::new().fill(theme::PANEL).inner_margin(Margin { left: 12, right: 2, top: 10, bottom: 4 });
    SidePanel::left("panel").frame(frame).resizable(false).exact_width(WIDTH).show(context, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Undine").size(19.0).color(theme::ACCENT));
            ui.add_space(8.0);
            scenes::menu(ui, view, actions);
        });
        let Some(snapshot) = view.snapshot else { return };
        ui.add_space(2.0);
        ui.horizontal(|ui| buttons(ui, view, snapshot, actions));
        ui.horizontal(|ui| {
            for (page, title) in [
                (Page::Settings, "Settings"),
                (Page::Objects, "Objects"),
                (Page::Plots, "Plots"),
                (Page::Look, "Look"),
            ] {
                if ui
                    .add_sized(
                        [82.0, 20.0],
                        Button::selectable(state.page == page, title).frame_when_inactive(true),
                    )
                    .clicked()
                {
                    state.page = page;
                }
            }
        });
        ui.add_space(2.0);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match state.page {
                Page::Objects => return objects::show(ui, view, state, actions),
                Page::Plots => return state.plots.show(ui, snapshot, !view.scene.probes.is_empty(), actions),
                Page::Look => return look::show(ui, snapshot, actions),
                Page::Settings => {}
            }
            let rows = |ui: &mut Ui, params: &[&'static Param], actions: &mut Vec<Action>| {
                params.iter().for_each(|param| controls::row(ui, param, snapshot, actions))
            };
            let further = view
                .scene
                .liquids
                .iter()
                .zip(&MATERIAL_PARAMS[1..])
                .map(|(name, params)| (format!("Liquid: {name}"), params));
            for (number, (title, params)) in
                [("Liquid".to_owned(), &MAIN)].into_iter().chain(further).enumerate()
            {
                section(ui, &title, number == 0, |ui| {
                    ui.horizontal(|ui| presets(ui, number, actions));
                    rows(ui, params, actions);
                });
            }
            for (title, is_open, params) in FURTHER {
                section(ui, title, is_open, |ui| rows(ui, params, actions));
            }
            section(ui, "Method and size (needs a restart)", false, |ui| on_restart(ui, snapshot, actions));
            section(ui, "Performance", true, |ui| status::performance(ui, view, snapshot));
        });
    });
}

pub fn section(ui: &mut Ui, title: &str, open: bool, content: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show_unindented(ui, content);
    ui.add_space(2.0);
}

fn buttons(ui: &mut Ui, view: &View, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    let save = match view.location {
        Location::File(path) => {
            format!("Write these values to {}, keeping its comments (Ctrl+S)", path.display())
        }
        other if other.needs_name() => "Name a file for this scene (Ctrl+S)".into(),
        _ => "Write this scene, with these values, to a new file in the working folder (Ctrl+S)".into(),
    };
    let can_run = snapshot.fault.is_none();
    for (name, label, tooltip, enabled, action) in [
        (
            if snapshot.paused { "Run" } else { "Pause" },
            if snapshot.paused { "▶ Run" } else { "⏸ Pause" },
            "Pause or go on (Space)",
            can_run,
            Action::Send(Request::Pause(!snapshot.paused)),
        ),
        ("Step", "⏭ Step", "Take one time step (.)", can_run, Action::Send(Request::Step)),
        ("Reset", "⟲ Reset", "Start again, with these values (R)", true, Action::RESET),
        ("Save", if view.has_unsaved_edits { "💾 Save •" } else { "💾 Save" }, &save, true, Action::Save),
    ] {
        let button = ui.add_enabled(enabled, Button::new(label).min_size([82.0, 26.0].into()));
        inventory::name(&button, name);
        actions.extend(button.on_hover_text(tooltip).clicked().then_some(action));
    }
}

/// For liquid `number`: 0 is the first.
fn presets(ui: &mut Ui, number: usize, actions: &mut Vec<Action>) {
    for (name, material) in PRESETS.iter().filter_map(|name| Some((name, Material::named(name)?))) {
        if ui.button(*name).on_hover_text("Sets the density, viscosity, surface tension and colour").clicked()
        {
            actions.extend(material.settings(number).map(|(param, value)| Action::set(param, value)));
        }
    }
}

fn on_restart(ui: &mut Ui, snapshot: &Snapshot, actions: &mut Vec<Action>) {
    ON_RESTART.iter().for_each(|param| controls::row(ui, param, snapshot, actions));
    ui.horizontal(|ui| {
        let is_waiting = !snapshot.awaiting_restart.is_empty();
        if ui.add_enabled(is_waiting, Button::new("Apply").min_size([82.0, 22.0].into())).clicked() {
            actions.push(Action::RESET);
        }
        if is_waiting {
            ui.colored_label(theme::WARNING, "Not in effect yet: Apply restarts the run.");
        }
    });
}
