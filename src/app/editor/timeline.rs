//! A ruler, the events, the picked joint's channels, and a row of keys for each joint.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Response, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::document::{Document, Part};
use super::{clips, inspector, outline, transport};
use crate::app::console::plain;
use crate::app::window::interface::ACTIVE;
use crate::asset::Target;
use crate::prepare::edit::{self, SAME_TIME};

const ROW: f32 = 17.0;
const NAMES: f32 = 150.0;
/// Between the ends of a row and the times that it shows.
pub const MARGIN: f32 = 16.0;
/// How near the pointer must be to a key.
const REACH: f32 = 6.0;
const EVENT: Color32 = Color32::from_rgb(110, 220, 150);

#[derive(Default)]
pub struct Timeline {
    /// The shares of the clip that lie out of sight, before and after.
    hidden: [f32; 2],
    drag: Option<Drag>,
    /// The clip that is zoomed into, and the last picked part that has been brought into sight.
    seen: (usize, Option<Part>),
}

enum Drag {
    Playhead,
    Event(usize),
    /// The selection as it was, the time of the key that is held, and how far they have been moved.
    Keys(Vec<(Target, f32)>, f32, f32),
    /// A box from this corner, which adds to these keys.
    Select(Pos2, Vec<(Target, f32)>),
}

/// Ties times to places.
#[derive(Clone, Copy)]
struct Axis {
    times: Rangef,
    places: Rangef,
}

impl Axis {
    fn x(self, time: f32) -> f32 {
        egui::remap(time, self.times, self.places)
    }

    fn time(self, x: f32) -> f32 {
        egui::remap(x, self.places, self.times)
    }

    /// The nearest of some times that is within reach of a place.
    fn nearest(self, x: f32, times: impl Iterator<Item = f32>) -> Option<f32> {
        let distance = |time: &f32| (self.x(*time) - x).abs();
        times.filter(|time| distance(time) <= REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, rows: Vec<Part>) {
        let whole = ui.available_rect_before_wrap();
        let Some(clip) = document.clip().filter(|_| whole.width() > NAMES + 4.0 * MARGIN) else {
            return ui.take_available_space();
        };
        if self.seen.0 != document.index {
            self.hidden = [0.0; 2];
        }
        let (places, seconds) =
            (Rangef::new(whole.left() + NAMES, whole.right()).shrink(MARGIN), clip.seconds().max(0.01));
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(whole)) {
            self.zoom(ui, egui::remap_clamp(pointer.x, places, 0.0..=1.0), places.span(), seconds);
        }
        let [from, to] = [self.hidden[0], 1.0 - self.hidden[1]].map(|share| clip.start + share * seconds);
        let axis = Axis { times: Rangef::new(from, to.max(from.next_up())), places };

        ui.spacing_mut().item_spacing.y = 0.0;
        self.ruler(ui, document, axis);
        self.events(ui, document, axis);
        let (mut lanes, own) = (Vec::new(), document.picked.map(Part::targets).unwrap_or_default());
        for &target in &own {
            lanes.push(self.keys(ui, document, axis, (inspector::kind(target), None), vec![target]));
        }
        ui.add_space(ROW * (3 - own.len()) as f32);
        ui.add(egui::Separator::default().spacing(5.0));
        let fresh = rows.iter().position(|&row| Some(row) == document.picked && self.seen.1 != document.picked);
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW);
        area.show_rows(ui, ROW, rows.len(), |ui, shown| {
            outline::reveal(ui, fresh, shown.start, ROW);
            for &part in &rows[shown] {
                let name = part.name(document.character());
                lanes.push(self.keys(ui, document, axis, (&name, Some(part)), part.targets()));
            }
        });
        self.seen = (document.index, document.picked);
        self.go_on_dragging(ui, document, axis, &lanes);
        let x = axis.x(document.transport.time);
        if places.expand(MARGIN).contains(x) {
            ui.painter().vline(x, whole.y_range(), Stroke::new(1.5, Color32::from_rgb(90, 170, 255)));
        }
    }

    /// `at` is the pointer's share of the way across.
    fn zoom(&mut self, ui: &Ui, at: f32, width: f32, seconds: f32) {
        let (zoom, pan) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
        let before = 1.0 - self.hidden[0] - self.hidden[1];
        let shown = (before / zoom).max(0.05 / seconds).clamp(1e-5, 1.0);
        let first = (self.hidden[0] + at * (before - shown) - pan / width * shown).clamp(0.0, 1.0 - shown);
        self.hidden = [first, 1.0 - shown - first];
    }

    fn ruler(&mut self, ui: &mut Ui, document: &Document, axis: Axis) {
        let (response, painter, _) = row(ui, &format!("{} keys selected", document.selection.len()), false, 40);
        let least = 60.0 * axis.times.span() / axis.places.span();
        let decade = 10_f32.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|it| it * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
        let decimals = (-step.log10() - 0.01).ceil().max(0.0) as usize;
        for tick in (axis.times.min / step).floor() as i64..=(axis.times.max / step).ceil() as i64 {
            let (time, y) = (tick as f32 * step, response.rect.y_range());
            painter.vline(axis.x(time), y, Stroke::new(1.0, Color32::from_gray(90)));
            label(&painter, pos2(axis.x(time) + 3.0, y.center()), format!("{time:.decimals$}"), Color32::LIGHT_GRAY);
        }
        if pressed(&response).is_some() {
            self.drag = Some(Drag::Playhead);
        }
    }

    fn events(&mut self, ui: &mut Ui, document: &Document, axis: Axis) {
        let (response, painter, _) = row(ui, "Events", false, 20);
        let events = document.clip().map_or(&[][..], |clip| &clip.events);
        for event in events {
            let at = pos2(axis.x(event.time), response.rect.center().y);
            diamond(&painter, at, EVENT);
            label(&painter, at + vec2(7.0, 0.0), plain(&event.name), EVENT);
        }
        if let Some(pointer) = pressed(&response) {
            let held = axis.nearest(pointer.x, events.iter().map(|event| event.time));
            self.drag = Some(events.iter().position(|it| Some(it.time) == held).map_or(Drag::Playhead, Drag::Event));
        }
    }

    /// A row for some targets, which picks any part that it has. Gives it back with its place.
    fn keys(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        axis: Axis,
        (name, part): (&str, Option<Part>),
        targets: Vec<Target>,
    ) -> (Rect, Vec<Target>) {
        let (response, painter, named) = row(ui, name, part.is_none() || part == document.picked, 20);
        let y = response.rect.center().y;
        for &target in &targets {
            // One for each few points is enough, however many there are.
            let (mut times, mut next) = (document.times(target), axis.time(response.rect.left()));
            while let [time, later @ ..] = &times[times.partition_point(|&time| time < next)..]
                && axis.x(*time) < response.rect.right()
            {
                diamond(&painter, pos2(axis.x(*time), y), Color32::from_gray(190));
                (times, next) = (later, axis.time(axis.x(*time) + 3.0));
            }
        }
        for (_, time) in document.selection.iter().filter(|(target, _)| targets.contains(target)) {
            diamond(&painter, pos2(axis.x(*time), y), ACTIVE);
        }
        if let Some(pointer) = pressed(&response) {
            self.drag = Some(grab(document, axis, pointer, &targets, ui.input(|input| input.modifiers.shift)));
        }
        if named.clicked() || pressed(&response).is_some() {
            document.picked = part.or(document.picked);
        }
        (response.rect.intersect(ui.clip_rect()), targets)
    }

    fn go_on_dragging(&mut self, ui: &Ui, document: &mut Document, axis: Axis, lanes: &[(Rect, Vec<Target>)]) {
        let pointer = ui.input(|input| input.pointer.clone());
        let (Some(at), Some(clip)) = (pointer.latest_pos(), document.clip()) else { return self.drag = None };
        let (start, end) = (clip.start, clip.end);
        let pulled = pointer.press_origin().filter(|_| pointer.is_decidedly_dragging()).map(|origin| at.x - origin.x);
        let stop = |x: f32| transport::rounded(axis.time(x)).clamp(start, end);
        match (&mut self.drag, pulled) {
            (Some(Drag::Playhead), _) => {
                let key = axis.nearest(at.x, document.picked_times());
                document.transport.go_to(key.unwrap_or(stop(at.x)));
            }
            (Some(Drag::Event(index)), Some(_)) => clips::move_event(document, *index, stop(at.x), true),
            (Some(Drag::Keys(keys, held, moved)), Some(pulled)) => {
                let times = keys.iter().map(|&(_, time)| time);
                let (first, last) = (times.clone().fold(end, f32::min), times.fold(start, f32::max));
                let by = (stop(axis.x(*held) + pulled) - *held).max(start - first).min(end - last);
                if by != *moved && document.edit("Move keys", true, |clip| edit::move_keys(clip, keys, by)) {
                    *moved = by;
                    document.selection = keys.iter().map(|&(target, time)| (target, time + by)).collect();
                    document.transport.go_to(*held + by);
                }
            }
            (Some(Drag::Select(corner, kept)), Some(_)) => {
                let frame = Rect::from_two_pos(*corner, at);
                ui.painter().rect_filled(frame, 0.0, ACTIVE.gamma_multiply(0.15));
                let targets = lanes.iter().filter(|(lane, _)| lane.is_positive() && lane.intersects(frame));
                let keys = targets.flat_map(|(_, targets)| targets).flat_map(|&target| {
                    let inside = document.times(target).iter().filter(|&&time| frame.x_range().contains(axis.x(time)));
                    inside.map(move |&time| (target, time))
                });
                let mut keys: Vec<_> = keys.chain(kept.iter().copied()).collect();
                keys.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
                keys.dedup();
                document.selection = keys;
            }
            (Some(Drag::Select(..)), None) if pointer.primary_clicked() => document.transport.go_to(stop(at.x)),
            _ => {}
        }
        if !pointer.primary_down() {
            self.drag = None;
        }
    }
}

/// Selects the keys under the pointer, or starts a box where there are none.
fn grab(document: &mut Document, axis: Axis, pointer: Pos2, targets: &[Target], adds: bool) -> Drag {
    let all = targets.iter().flat_map(|&target| document.times(target).iter().map(move |&time| (target, time)));
    let held = axis.nearest(pointer.x, all.clone().map(|(_, time)| time));
    let is_held = |time: f32| held.is_some_and(|held| (time - held).abs() <= SAME_TIME);
    let keys: Vec<_> = all.filter(|&(_, time)| is_held(time)).collect();
    let is_selected = |key: &(Target, f32)| document.selection.iter().any(|it| it.0 == key.0 && is_held(it.1));
    let new: Vec<_> = keys.iter().copied().filter(|key| !is_selected(key)).collect();
    if adds {
        document.selection.extend(new);
    } else if !new.is_empty() || keys.is_empty() {
        document.selection = keys;
    }
    let Some(held) = held else { return Drag::Select(pointer, document.selection.clone()) };
    document.transport.go_to(held);
    Drag::Keys(document.selection.clone(), held, 0.0)
}

/// Gives its track, a painter for that, and its name's cell.
fn row(ui: &mut Ui, name: &str, is_picked: bool, grey: u8) -> (Response, Painter, Response) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (cell, track) = rect.split_left_right_at_x(rect.left() + NAMES);
    let colour = if is_picked { ACTIVE } else { ui.visuals().text_color() };
    label(&ui.painter_at(cell.shrink2(vec2(4.0, 0.0))), cell.left_center() + vec2(4.0, 0.0), name.to_owned(), colour);
    let fill = if is_picked { Color32::from_rgb(52, 44, 30) } else { Color32::from_gray(grey) };
    ui.painter().rect_filled(track.shrink2(vec2(0.0, 0.5)), 0.0, fill);
    let response = ui.interact(track, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Row, true, format!("{name} on the timeline")));
    (response, ui.painter_at(track), ui.interact(cell, id.with("name"), Sense::CLICK))
}

/// Where the button went down on a row, if it did in this frame.
fn pressed(response: &Response) -> Option<Pos2> {
    let (now, origin) = response.ctx.input(|input| (input.pointer.primary_pressed(), input.pointer.press_origin()));
    let is_its = now && (response.is_pointer_button_down_on() || response.clicked());
    origin.or(response.interact_pointer_pos()).filter(|_| is_its)
}

fn diamond(painter: &Painter, at: Pos2, colour: Color32) {
    let corners = [vec2(0.0, -5.0), vec2(4.5, 0.0), vec2(0.0, 5.0), vec2(-4.5, 0.0)].map(|corner| at + corner);
    painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, Color32::from_gray(15))));
}

fn label(painter: &Painter, at: Pos2, text: String, colour: Color32) {
    painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(12.0), colour);
}
