//! Makes a click land where it was made, however long a frame takes.
//!
//! egui gives all of a frame's clicks to the control under the pointer's last position. After a slow
//! frame the pointer has moved on, so what follows a click is held back for the next frame.

use egui::{Context, Event, Plugin, RawInput};

pub fn install(context: &Context) {
    context.add_plugin(HeldBack::default());
    // egui times a click by frames, so a slow one would make it a long press, which no button takes.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
}

#[derive(Default)]
struct HeldBack(Vec<Event>);

impl Plugin for HeldBack {
    fn debug_name(&self) -> &'static str {
        "one click a frame"
    }

    fn input_hook(&mut self, input: &mut RawInput) {
        self.0.append(&mut input.events);
        input.events.extend(self.0.drain(..due(&self.0)));
    }

    fn on_begin_pass(&mut self, context: &Context) {
        if !self.0.is_empty() {
            context.request_repaint();
        }
    }
}

/// How many of `events` a frame takes: up to a button's release, or to a move after its press.
fn due(events: &[Event]) -> usize {
    let mut is_pressed = false;
    for (place, event) in events.iter().enumerate() {
        match event {
            Event::PointerButton { pressed: false, .. } => return place + 1,
            Event::PointerButton { pressed: true, .. } => is_pressed = true,
            Event::PointerMoved(_) | Event::PointerGone if is_pressed => return place,
            _ => {}
        }
    }
    events.len()
}

#[cfg(test)]
mod tests {
    use egui::{Button, CentralPanel, PointerButton, Pos2, Rect, pos2, vec2};

    use super::*;

    const BUTTONS: [Pos2; 2] = [pos2(50.0, 50.0), pos2(50.0, 150.0)];

    fn button(place: usize, pressed: bool) -> Event {
        let (pos, modifiers) = (BUTTONS[place], Default::default());
        Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }
    }

    fn click(place: usize) -> Vec<Event> {
        vec![Event::PointerMoved(BUTTONS[place]), button(place, true), button(place, false)]
    }

    /// The buttons that are clicked by `frames` of events, which come two seconds apart.
    fn clicked(frames: &[Vec<Event>]) -> Vec<usize> {
        let (context, mut clicked) = (Context::default(), Vec::new());
        install(&context);
        let idle = [vec![], vec![]];
        for (frame, events) in idle.iter().chain(frames).chain(&idle).enumerate() {
            let input =
                RawInput { events: events.clone(), time: Some(2.0 * frame as f64), ..Default::default() };
            drop(context.run(input, |context| {
                CentralPanel::default().show(context, |ui| {
                    let area = |place: usize| Rect::from_center_size(BUTTONS[place], vec2(60.0, 20.0));
                    clicked.extend((0..2).filter(|&place| ui.put(area(place), Button::new("")).clicked()));
                });
            }));
        }
        clicked
    }

    #[test]
    fn a_click_lands_where_it_was_made_though_the_pointer_moves_on_within_the_frame() {
        assert_eq!(clicked(&[[click(0), vec![Event::PointerMoved(BUTTONS[1])]].concat()]), [0]);
    }

    #[test]
    fn two_clicks_in_one_frame_both_count() {
        assert_eq!(clicked(&[[click(0), click(1)].concat()]), [0, 1]);
    }

    #[test]
    fn a_click_counts_though_a_slow_frame_parts_its_press_and_release() {
        assert_eq!(clicked(&[click(0)[..2].to_vec(), vec![button(0, false)]]), [0]);
    }
}
