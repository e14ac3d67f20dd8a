//! The picked actor's graph: its states, its parameters, its blend space and its tracks.

use anyhow::Result;
use egui::{Align2, Color32, Context, DragValue, FontId, ProgressBar, Sense, Ui};
use glam::Vec2;

use crate::Character;
use crate::app::console::plain;
use crate::app::window::interface::ACTIVE;
use crate::app::window::pilot::Pilot;
use crate::graph::{Status, Value};
use crate::scene::{Role, Scene};

const WIDTH: f32 = 310.0;

/// What the user has changed.
enum Edit {
    Enter(String),
    Set(String, Value),
}

pub fn graph(context: &Context, scene: &mut Scene, pilot: &mut Pilot) -> Result<()> {
    let Some((index, member)) = pilot.picked().zip(pilot.member(scene)) else { return Ok(()) };
    let (role, status) = (&scene.roles[member.role], scene.crowd.status(member.actor)?);
    let character = scene.crowd.character(role.kind)?;
    let edit = super::panel(context, "graph", Align2::RIGHT_TOP, |ui| {
        ui.set_width(WIDTH);
        ui.strong(format!("Actor {index}: {}", plain(&character.name)));
        let edit = [states(ui, role, &status), parameters(ui, role, &status)].into_iter().flatten().next();
        blend_space(ui, role, character, &status);
        tracks(ui, &status);
        edit
    });
    let Some(edit) = edit else { return Ok(()) };
    pilot.take_charge(scene)?;
    let (graph, mut actor) = (&scene.roles[member.role].graph, scene.crowd.actor(member.actor)?);
    match edit {
        Edit::Enter(state) => actor.enter(graph.state(&state)?, 0.2),
        Edit::Set(name, Value::Float(value)) => actor.set(graph.float(&name)?, value),
        Edit::Set(name, Value::Bool(value)) => actor.set(graph.bool(&name)?, value),
        Edit::Set(name, Value::Trigger(_)) => actor.trigger(graph.trigger(&name)?),
    }?;
    Ok(())
}

fn states(ui: &mut Ui, role: &Role, status: &Status) -> Option<Edit> {
    let mut edit = None;
    ui.horizontal_wrapped(|ui| {
        ui.label("State");
        for state in role.graph.states() {
            if ui.selectable_label(status.state.as_deref() == Some(state), plain(state)).clicked() {
                edit = Some(Edit::Enter(state.to_owned()));
            }
        }
        if status.state.is_none() {
            ui.weak("(it plays a clip outside the graph)");
        }
    });
    edit
}

fn parameters(ui: &mut Ui, role: &Role, status: &Status) -> Option<Edit> {
    let (mut edit, pace) = (None, if role.speeds.top > 0.0 { role.speeds.top / 200.0 } else { 0.01 });
    ui.horizontal_wrapped(|ui| {
        for (name, mut value) in status.parameters.iter().cloned() {
            let changed = match &mut value {
                Value::Float(value) => {
                    ui.add(DragValue::new(value).speed(pace).fixed_decimals(2).prefix(plain(&name) + " ")).changed()
                }
                Value::Bool(value) => ui.checkbox(value, plain(&name)).changed(),
                Value::Trigger(_) => ui.button(plain(&name)).clicked(),
            };
            if changed {
                edit = Some(Edit::Set(name, value));
            }
        }
    });
    edit
}

/// The starting state's samples, each as large as its weight. Forward is up.
fn blend_space(ui: &mut Ui, role: &Role, character: &Character, status: &Status) {
    let places = role.graph.samples().map(|(_, at)| at);
    let (low, high) = places.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
    if (high - low).max_element() <= 0.0 {
        return;
    }
    let (response, painter) = ui.allocate_painter(egui::vec2(WIDTH, 200.0), Sense::hover());
    painter.rect_filled(response.rect, 2.0, Color32::from_black_alpha(110));
    let points_a_unit = (Vec2::new(WIDTH - 120.0, 160.0) / (high - low)).min_element();
    let plot = |at: Vec2| (at - low.midpoint(high)) * points_a_unit;
    for (clip, at) in role.graph.samples() {
        let (name, at) = (&character.clips[clip].name, plot(at));
        let playing = status.tracks.iter().filter(|track| track.layer.is_none() && track.clip.as_ref() == Some(name));
        let weight: f32 = playing.map(|track| track.weight).sum();
        let (point, colour) =
            (response.rect.center() + egui::vec2(at.x, -at.y), Color32::GRAY.lerp_to_gamma(ACTIVE, weight));
        painter.circle_filled(point, 2.5 + 4.5 * weight, colour);
        let name = painter.layout_no_wrap(plain(name), FontId::proportional(11.0), Color32::LIGHT_GRAY);
        let half = name.size() / 2.0;
        // A name goes under a strafe, and beside a dot on the forward axis, unless a strafe is in the way there.
        let abreast = |other: Vec2| other.x > 1.0 && (other.y - at.y).abs() < 10.0;
        let centre = match at.x.abs() < 1.0 {
            false => point + egui::vec2(at.x.signum() * half.x, half.y + 7.0),
            true if role.graph.samples().map(|(_, other)| plot(other)).any(abreast) => {
                point - egui::vec2(0.0, half.y + 7.0)
            }
            true => point + egui::vec2(half.x + 10.0, 0.0),
        };
        painter.galley(response.rect.shrink2(half).clamp(centre) - half, name, Color32::LIGHT_GRAY);
    }
}

fn tracks(ui: &mut Ui, status: &Status) {
    for track in &status.tracks {
        let clip = track.clip.as_deref().map_or("rest pose".to_owned(), plain);
        let layer = track.layer.map_or(String::new(), |layer| format!("layer {layer}: "));
        let text = format!("{layer}{clip}  {:.0}%, phase {:.2}, ×{:.2}", 100.0 * track.weight, track.phase, track.rate);
        ui.add(ProgressBar::new(track.weight).corner_radius(2).text(text));
    }
}
