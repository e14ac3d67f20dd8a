//! A replay's timeline, with its speed and its colours.

use std::ops::RangeInclusive;

use egui::{Align2, Button, Context, Rect, Rgba, Sense, Slider, Ui, WidgetInfo};
use glam::Vec3;

use crate::scene::{Colouring, Legend};

/// What the user has set a replay to.
pub struct Transport {
    /// On the files' own axis.
    pub seconds: f64,
    pub speed: f32,
    pub playing: bool,
    /// Whether the pointer holds the timeline's handle.
    pub held: bool,
    pub colouring: Colouring,
}

impl Transport {
    /// At the end, playing starts again from the beginning.
    pub fn play_or_pause(&mut self, span: &RangeInclusive<f64>) {
        self.playing = !self.playing;
        if self.playing && self.seconds >= *span.end() {
            self.seconds = *span.start();
        }
    }
}

pub fn timeline(
    context: &Context,
    transport: &mut Transport,
    span: &RangeInclusive<f64>,
    people: &str,
    (colourings, legends): (&[(Colouring, String)], &[Legend]),
) {
    super::panel(context, "timeline", Align2::CENTER_BOTTOM, |ui| {
        let width = (context.viewport_rect().width() - 4.0 * super::MARGIN).max(100.0);
        ui.set_width(width);
        ui.spacing_mut().slider_width = width;
        let slider = ui.add(Slider::new(&mut transport.seconds, span.clone()).show_value(false).smart_aim(false));
        slider.widget_info(|| WidgetInfo::slider(true, transport.seconds, "Time"));
        transport.held = slider.is_pointer_button_down_on();
        ui.horizontal_wrapped(|ui| {
            if ui.add_sized([56.0, 20.0], Button::new(if transport.playing { "Pause" } else { "Play" })).clicked() {
                transport.play_or_pause(span);
            }
            ui.monospace(format!(
                "{:7.2} of {:.2} s, {people:>11}, {}x",
                transport.seconds,
                span.end(),
                transport.speed
            ));
            ui.separator();
            for (colouring, name) in colourings {
                ui.selectable_value(&mut transport.colouring, *colouring, name);
            }
            legends.iter().for_each(|it| legend(ui, it));
            ui.separator();
            ui.weak("Space pauses, Left and Right leap, Up and Down set the speed, C colours, K keeps the view");
        });
    });
}

fn legend(ui: &mut Ui, legend: &Legend) {
    let paint = |ui: &mut Ui, colours: &[Vec3], width: f32| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(width * colours.len() as f32, 12.0), Sense::hover());
        for (step, colour) in colours.iter().enumerate() {
            let band = Rect::from_min_size(rect.min + egui::vec2(width * step as f32, 0.0), egui::vec2(width, 12.0));
            ui.painter().rect_filled(band, 0.0, Rgba::from_rgb(colour.x, colour.y, colour.z));
        }
    };
    ui.separator();
    match legend {
        Legend::Scale { name, range: [low, high], colours } => {
            ui.label(format!("{name}: {low}"));
            paint(ui, colours, 2.0);
            ui.label(high.to_string());
        }
        Legend::Swatches { entries, .. } => entries.iter().take(20).for_each(|(word, colour)| {
            paint(ui, &[*colour], 12.0);
            ui.label(word);
        }),
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn the_timeline_scrubs_colours_and_plays_again_from_the_start() {
        let transport = Transport { seconds: 50.0, speed: 1.0, playing: false, held: false, colouring: Colouring::Id };
        // Fonts take effect in the frame after the one that sets them.
        let mut fonts = Some(crate::app::window::interface::fonts());
        let colourings = [(Colouring::Id, "Id".to_owned()), (Colouring::Speed, "Speed".to_owned())];
        let legends = [Legend::Scale { name: "m/s".into(), range: [0.0, 2.5], colours: vec![Vec3::X] }];
        let show = move |ui: &mut Ui, transport: &mut _| match fonts.take() {
            Some(fonts) => ui.ctx().set_fonts(fonts),
            None => timeline(ui.ctx(), transport, &(10.0..=50.0), "7 people", (&colourings, &legends)),
        };
        let mut harness = Harness::new_ui_state(show, transport);
        harness.run();
        harness.get_by_label("Play").click();
        harness.run();
        assert!(harness.state().playing && harness.state().seconds == 10.0);
        harness.get_by_label("Time").click();
        harness.run();
        assert!((harness.state().seconds - 30.0).abs() < 0.1, "its middle is at {}", harness.state().seconds);
        harness.get_by_label("Speed").click();
        harness.run();
        assert!(harness.state().colouring == Colouring::Speed && harness.query_by_label("2.5").is_some());
    }
}
