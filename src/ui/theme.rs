//! Colours and spacing.

use egui::{Color32, Context, CornerRadius, Theme, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(74, 158, 226);
pub const WARNING: Color32 = Color32::from_rgb(240, 184, 84);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 118);
pub const TEXT: Color32 = Color32::from_rgb(214, 220, 230);
pub const FAINT: Color32 = Color32::from_rgb(146, 155, 170);
pub const PANEL: Color32 = Color32::from_rgb(24, 27, 35);

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.tooltip_width = 330.0;
        // A menu that is higher than this scrolls.
        style.spacing.default_area_size.y = 640.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = ACCENT.gamma_multiply(0.6);
        visuals.weak_text_color = Some(FAINT);
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(54, 60, 75);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(44, 49, 62);
        for widget in
            [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active]
        {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}
