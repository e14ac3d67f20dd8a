//! The picked joint or morph at the playhead, in numbers.

use egui::Ui;
use glam::{EulerRot, Quat, Vec3, Vec4};

use super::document::{Document, Part};
use super::fields;
use crate::asset::Target;

#[derive(Default)]
pub struct Inspector {
    /// The degrees that were last entered. Many angles make one rotation, and these should stay as they were typed.
    entered: Vec3,
}

pub fn kind(target: Target) -> &'static str {
    match target {
        Target::Translation(_) => "Translation",
        Target::Rotation(_) => "Rotation",
        Target::Scale(_) => "Scale",
        Target::Morph(_) => "Weight",
    }
}

fn rotation(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZEx, radians.x, radians.y, radians.z)
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        ui.vertical(|ui| {
            // What lies below stays in place, whatever is picked.
            ui.set_min_height(176.0);
            let Some(part) = document.picked else {
                fields::heading(ui, "No joint is picked");
                return drop(ui.weak("Click one in the picture, the tree or the timeline."));
            };
            fields::heading(ui, &part.name(document.character()));
            for target in Part::targets(part) {
                self.numbers(ui, document, target);
            }
            ui.horizontal(|ui| {
                ui.label("Spread").on_hover_text("Keys within this many seconds follow a change, less and less");
                let spread = fields::number(ui, "Spread", document.spread, 0.005, 2, 0.0..=60.0);
                document.spread = spread.map_or(document.spread, |(spread, _)| spread);
                ui.weak("seconds each way");
            });
        });
    }

    fn numbers(&mut self, ui: &mut Ui, document: &mut Document, target: Target) {
        let Some(value) = document.value(target) else { return };
        let (mut numbers, speed, decimals) = match target {
            Target::Rotation(_) => (self.degrees(Quat::from_vec4(value)), 0.5, 1),
            Target::Translation(joint) => {
                let length = document.character().skeleton.joints[joint].rest.translation.length();
                let speed = 0.01 * if length > 1e-4 { length } else { 1.0 };
                (value.truncate(), speed, (1.0 - speed.log10()).clamp(2.0, 6.0) as usize)
            }
            _ => (value.truncate(), 0.005, 3),
        };
        ui.label(kind(target));
        ui.horizontal(|ui| {
            for axis in 0..if target.joint().is_some() { 3 } else { 1 } {
                let name = format!("{} {}", kind(target), ["X", "Y", "Z"][axis]);
                let Some((number, drags)) = fields::number(ui, &name, numbers[axis], speed, decimals, -1e9..=1e9)
                else {
                    continue;
                };
                numbers[axis] = number;
                let value: Vec4 = match target {
                    Target::Rotation(_) => {
                        self.entered = numbers;
                        rotation(numbers).into()
                    }
                    _ => numbers.extend(0.0),
                };
                document.set(target, value, drags);
            }
        });
    }

    fn degrees(&self, turn: Quat) -> Vec3 {
        let entered = rotation(self.entered);
        match entered.abs_diff_eq(turn, 1e-6) || entered.abs_diff_eq(-turn, 1e-6) {
            true => self.entered,
            false => Vec3::from(turn.to_euler(EulerRot::XYZEx)).map(f32::to_degrees),
        }
    }
}
