//! Names over the players, and the marker over your own.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Rgba, Stroke, StrokeKind};
use glam::DVec3;

use crate::View;
use crate::app::window::overlay;
use crate::drive::net::{Client, Player};
use crate::scene::colour_of;

const FILL: Color32 = Color32::from_black_alpha(215);
/// Metres above the ground.
const NAME: f64 = 2.35;
const MARKER: f64 = 2.05;
/// Of the players in sight, so many have their names shown: those who are nearest to you.
const MOST: usize = 48;

pub fn draw(painter: &Painter, view: &View, rect: Rect, client: &Client) {
    let above = |player: &Player, height| DVec3::new(player.x.into(), height, player.z.into());
    let place = |player, height| overlay::project(view, rect, above(player, height)).filter(|&at| rect.contains(at));
    let own = client.players().iter().find(|player| Some(player.id) == client.you());
    let others = client.players().iter().filter(|&player| Some(player) != own);
    let mut seen: Vec<_> = others.filter_map(|player| Some((player, place(player, NAME)?))).collect();
    let sort = |seen: &mut [(&Player, Pos2)], from: DVec3| {
        let distance = |player| above(player, NAME).distance_squared(from);
        seen.sort_unstable_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    };
    sort(&mut seen, own.map_or(view.eye(), |own| above(own, NAME)));
    seen.truncate(MOST);
    sort(&mut seen, view.eye());
    seen.into_iter().rev().for_each(|(player, at)| plate(painter, player, at));

    if let Some((own, tip)) = own.and_then(|own| Some((own, place(own, MARKER)?))) {
        // From far away the two heights are closer than the marker is tall.
        let lowest = overlay::arrowhead(painter, tip).top() - 4.0;
        place(own, NAME).into_iter().for_each(|at| plate(painter, own, egui::pos2(at.x, at.y.min(lowest))));
    }
}

fn plate(painter: &Painter, player: &Player, bottom: Pos2) {
    if player.name.is_empty() {
        return;
    }
    let name = painter.layout_no_wrap(player.name.clone(), FontId::proportional(13.0), Color32::WHITE);
    let text = Align2::CENTER_BOTTOM.anchor_size(bottom, name.size());
    let [red, green, blue] = colour_of(player.id.into()).to_array();
    let border = Stroke::new(1.5, Rgba::from_rgb(red, green, blue));
    painter.rect(text.expand2(egui::vec2(5.0, 2.0)), 4.0, FILL, border, StrokeKind::Inside);
    painter.galley(text.min, name, Color32::WHITE);
}
