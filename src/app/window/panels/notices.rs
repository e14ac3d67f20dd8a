//! Tells the user what couldn't be done.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align2, Context};

use crate::app::window::interface::CAUTION;

const LIFE: Duration = Duration::from_secs(8);
const MOST: usize = 5;

#[derive(Default)]
pub struct Notices(VecDeque<(String, Instant)>);

impl Notices {
    pub fn add(&mut self, notice: String) {
        self.0.retain(|(other, _)| *other != notice);
        self.0.push_back((notice, Instant::now()));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub fn report(&mut self, result: anyhow::Result<()>) {
        if let Err(error) = result {
            self.add(crate::app::misuse::message(&error));
        }
    }

    pub fn show(&mut self, context: &Context) {
        self.0.retain(|(_, since)| since.elapsed() < LIFE);
        if !self.0.is_empty() {
            super::panel(context, "notices", Align2::CENTER_BOTTOM, |ui| {
                ui.set_max_width(0.5 * context.viewport_rect().width());
                for (notice, _) in &self.0 {
                    ui.colored_label(CAUTION, notice);
                }
            });
        }
    }
}
