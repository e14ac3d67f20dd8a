//! The panels over the crowd.

mod events;
mod graph;
mod notices;
mod overview;
#[cfg(feature = "replay")]
mod timeline;

use egui::{Align2, Context, Frame, Grid, Ui};
pub use events::EventLog;
pub use graph::graph;
pub use notices::Notices;
pub use overview::Overview;
#[cfg(feature = "replay")]
pub use timeline::{Transport, people, timeline};

use super::keys::{KEYS, MOUSE};

const MARGIN: f32 = 10.0;

/// Shows a panel at a corner or an edge of the window, or in its middle.
pub fn panel<R>(context: &Context, name: &str, place: Align2, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(place, -MARGIN * place.to_sign());
    area.show(context, |ui| Frame::window(ui.style()).inner_margin(MARGIN).show(ui, contents).inner).inner
}

pub fn help(context: &Context) {
    panel(context, "help", Align2::CENTER_CENTER, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        Grid::new("keys").spacing([16.0, 0.0]).show(ui, |ui| {
            for (key, meaning) in KEYS.iter().map(|&(key, _, meaning)| (key.name(), meaning)).chain(MOUSE) {
                ui.strong(key);
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
