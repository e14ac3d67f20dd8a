//! The panel that is always there: frame times, the mode, and the number of actors.

use std::collections::VecDeque;

use egui::{Align2, Color32, Context, Sense, Slider, SliderClamping, Stroke, Ui};

use crate::app::window::posing::Posing;
use crate::offscreen::Gpu;
use crate::scene::Scene;

const WIDTH: f32 = 240.0;
/// How many frames are plotted, and how many of the latest give the medians.
const PLOTTED: usize = 120;
const LATEST: usize = 20;

pub struct Overview {
    adapter: String,
    /// Milliseconds from one frame to the next, and those that the host spent on the crowd.
    times: VecDeque<[f32; 2]>,
    /// Where the slider is while it is held.
    wanted: Option<usize>,
    /// The slider's end. A larger number can be typed.
    most: usize,
}

impl Overview {
    /// `affordable` is the most actors that the adapter gets by default.
    pub fn new(gpu: &Gpu, actors: usize, affordable: usize) -> Self {
        let adapter = format!("{}{}", gpu.name(), if gpu.is_software() { " (software)" } else { "" });
        let most = (10 * actors.max(affordable)).min(crate::limits::ACTORS);
        Self { adapter, times: VecDeque::new(), wanted: None, most }
    }

    /// In seconds. The first frame has no length.
    pub fn record(&mut self, frame: Option<f32>, host: f32) {
        self.times.extend(frame.map(|frame| [1e3 * frame, 1e3 * host]));
        self.times.drain(..self.times.len().saturating_sub(PLOTTED));
    }

    /// Gives the number of actors that the user has just asked for, if any.
    pub fn show(&mut self, context: &Context, scene: &Scene, posing: &Posing, switches: &[&str]) -> Option<usize> {
        super::panel(context, "overview", Align2::LEFT_TOP, |ui| {
            ui.set_width(WIDTH);
            self.frame_times(ui);
            let asked = self.slider(ui, scene.members.len());
            ui.label(format!("Poses: {}", posing.name()));
            ui.label(format!("Detail: {}", posing.detail_name()));
            if let Some((now, worst)) = posing.comparison.as_ref().and_then(|comparison| comparison.error) {
                ui.strong(format!("Off its CPU twin by {now:.1e}, at most {worst:.1e}"));
            }
            if !switches.is_empty() {
                ui.label(format!("On: {}", switches.join(", ")));
            }
            ui.small(&self.adapter);
            ui.label("F1 lists the keys");
            asked
        })
    }

    fn frame_times(&self, ui: &mut Ui) {
        let [frame, host] = [0, 1].map(|which| {
            let mut latest: Vec<f32> = self.times.iter().rev().take(LATEST).map(|times| times[which]).collect();
            latest.sort_by(f32::total_cmp);
            latest.get(latest.len() / 2).copied().unwrap_or_default()
        });
        ui.strong(match self.times.is_empty() {
            true => "Starting".to_owned(),
            false => format!("{frame:.1} ms a frame ({:.0} fps), host {host:.2} ms", 1e3 / frame),
        });
        let (response, painter) = ui.allocate_painter(egui::vec2(WIDTH, 28.0), Sense::hover());
        painter.rect_filled(response.rect, 2.0, Color32::from_black_alpha(110));
        for (which, colour) in [Color32::LIGHT_GREEN, Color32::LIGHT_BLUE].into_iter().enumerate() {
            let point = |(age, times): (usize, &[f32; 2])| {
                let height = (times[which] / (2.0 * frame)).min(1.0);
                response.rect.lerp_inside(egui::vec2(1.0 - age as f32 / PLOTTED as f32, 0.95 - 0.9 * height))
            };
            painter.line(self.times.iter().rev().enumerate().map(point).collect(), Stroke::new(1.0, colour));
        }
    }

    /// The crowd changes when the slider is let go, so that a slip of the hand costs nothing.
    fn slider(&mut self, ui: &mut Ui, actors: usize) -> Option<usize> {
        let mut wanted = self.wanted.unwrap_or(actors);
        ui.spacing_mut().slider_width = 130.0;
        let slider = Slider::new(&mut wanted, 1..=self.most).logarithmic(true).clamping(SliderClamping::Never);
        let held = ui.add(slider.update_while_editing(false).text("actors")).dragged();
        self.wanted = held.then_some(wanted);
        (!held && wanted != actors).then_some(wanted.max(1))
    }
}
