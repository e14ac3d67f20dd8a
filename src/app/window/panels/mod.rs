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
pub use timeline::{Transport, timeline};

use super::keys::{FIRST, KEYS, MOUSE};
use crate::offscreen::Profile;

const MARGIN: f32 = 10.0;

/// Shows a panel at a corner or an edge of the window, or in its middle.
pub fn panel<R>(context: &Context, name: &str, place: Align2, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(place, -MARGIN * place.to_sign());
    area.show(context, |ui| Frame::window(ui.style()).inner_margin(MARGIN).show(ui, contents).inner).inner
}

pub fn help(context: &Context) {
    panel(context, "help", Align2::CENTER_CENTER, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let rows: Vec<_> = KEYS.iter().map(|&(key, _, meaning)| (key.name(), meaning)).chain(MOUSE).collect();
        let first = FIRST.iter().filter_map(|name| rows.iter().find(|row| row.0 == *name));
        controls(ui, "first", &Vec::from_iter(first.copied()), 1);
        ui.add_space(6.0);
        let others = Vec::from_iter(rows.iter().copied().filter(|row| !FIRST.contains(&row.0)));
        ui.collapsing("More keys", |ui| controls(ui, "others", &others, 2));
    });
}

fn controls(ui: &mut Ui, name: &str, rows: &[(&str, &str)], columns: usize) {
    let length = rows.len().div_ceil(columns);
    Grid::new(name).spacing([16.0, 0.0]).show(ui, |ui| {
        for first in 0..length {
            for &(key, meaning) in rows.iter().skip(first).step_by(length) {
                ui.strong(key);
                ui.label(meaning);
            }
            ui.end_row();
        }
    });
}

pub fn profile(context: &Context, profile: Option<&Profile>) {
    panel(context, "profile", Align2::LEFT_BOTTOM, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        Grid::new("figures").spacing([12.0, 0.0]).show(ui, |ui| {
            for (name, value) in profile.into_iter().flat_map(Profile::rows) {
                ui.strong(name);
                ui.label(value);
                ui.end_row();
            }
        });
    });
}
