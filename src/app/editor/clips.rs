//! The list of clips, and the chosen clip's name, range, events and fade.

use egui::{Button, ComboBox, ScrollArea, TextWrapMode, Ui};

use super::document::Document;
use super::fields;
use crate::app::console::plain;
use crate::asset::Clip;
use crate::prepare::edit;

pub fn list(ui: &mut Ui, document: &mut Document) {
    fields::heading(ui, "Clips");
    ui.horizontal(|ui| {
        if ui.button("New").on_hover_text("Add a second of the rest pose").clicked() {
            let mut clip = Clip::new("clip", Vec::new());
            clip.end = 1.0;
            document.add_clip("New clip", clip);
        }
        let [copy, delete] = ["Copy", "Delete"].map(|it| ui.add_enabled(document.clip().is_some(), Button::new(it)));
        if let Some(clip) = document.clip().filter(|_| copy.clicked()) {
            document.add_clip("Copy clip", clip.clone());
        }
        if delete.clicked() {
            document.remove_clip();
        }
    });
    let (count, height) = (document.character().clips.len(), ui.spacing().interact_size.y);
    let mut area = ScrollArea::vertical().id_salt("clips").max_height(0.3 * ui.available_height());
    // A clip that was chosen in some other way than by a click here may be out of sight.
    let id = ui.make_persistent_id("shown clip");
    if ui.data(|data| data.get_temp(id)) != Some(document.index) {
        let pitch = height + ui.spacing().item_spacing.y;
        area = area.vertical_scroll_offset(document.index.saturating_sub(4) as f32 * pitch);
    }
    area.auto_shrink([false, true]).show_rows(ui, height, count, |ui, rows| {
        for index in rows {
            let clip = &document.character().clips[index];
            let row = Button::selectable(index == document.index, plain(&clip.name)).truncate();
            let row = row.right_text(egui::RichText::new(format!("{:.2} s", clip.seconds())).weak());
            if ui.add_sized([ui.available_width(), height], row).clicked() {
                document.choose(index);
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, document.index));
    ui.separator();
}

pub fn details(ui: &mut Ui, document: &mut Document) {
    let Some(clip) = document.clip() else { return };
    ui.separator();
    fields::heading(ui, "Clip");
    if let Some(name) = fields::name(ui, "Clip name", &clip.name, f32::INFINITY) {
        document.edit("Rename clip", false, |clip| {
            clip.name = name;
            Ok(())
        });
    }
    range(ui, document);
    ui.separator();
    fade(ui, document);
    ui.separator();
    events(ui, document);
}

fn range(ui: &mut Ui, document: &mut Document) {
    let Some(&Clip { start, end, .. }) = document.clip() else { return };
    let (time, mut trim) = (document.transport.time, None);
    ui.horizontal(|ui| {
        ui.label("Length");
        let longest = crate::asset::limits::CLIP_SECONDS as f32;
        if let Some((seconds, drags)) = fields::number(ui, "Length", end - start, 0.005, 3, 0.0..=longest) {
            trim = Some((start, start + seconds, drags));
        }
        ui.weak("seconds");
    });
    ui.horizontal(|ui| {
        ui.label("Trim");
        for (name, from, to) in [("Before playhead", time, end), ("After", start, time)] {
            if ui.add_enabled(start < time && time < end, Button::new(name)).clicked() {
                trim = Some((from, to, false));
            }
        }
    });
    if let Some((from, to, drags)) = trim {
        document.edit("Trim clip", drags, |clip| edit::trim(clip, from, to));
        document.transport.time -= from - start;
        document.choose(document.index);
    }
}

fn fade(ui: &mut Ui, document: &mut Document) {
    fields::heading(ui, "Fade");
    let (clips, (other, seconds)) = (&document.character().clips, document.transport.fade);
    let mut other =
        if other == document.index || other >= clips.len() { (document.index + 1) % clips.len() } else { other };
    ui.horizontal(|ui| {
        let label = ui.label("To and from");
        let choice = ComboBox::from_id_salt("fade").width(140.0).wrap_mode(TextWrapMode::Truncate);
        choice.show_index(ui, &mut other, clips.len(), |index| plain(&clips[index].name)).labelled_by(label.id);
    });
    let transport = &mut document.transport;
    ui.horizontal(|ui| {
        let entered = fields::number(ui, "Fade seconds", seconds, 0.005, 2, 0.0..=10.0);
        transport.fade = (other, entered.map_or(seconds, |(seconds, _)| seconds));
        ui.weak("seconds");
        if ui.add(Button::new("Preview").selected(transport.previewed.is_some())).clicked() {
            transport.previewed = transport.previewed.xor(Some(0.0));
        }
    });
}

fn events(ui: &mut Ui, document: &mut Document) {
    let Some(clip) = document.clip() else { return };
    let (events, range) = (clip.events.clone(), clip.start..=clip.end);
    fields::heading(ui, "Events");
    for (index, event) in events.iter().enumerate() {
        let row = ui.horizontal(|ui| {
            let name = fields::name(ui, "Event name", &event.name, 110.0);
            (name, fields::number(ui, "Event time", event.time, 0.005, 3, range.clone()), ui.button("×").clicked())
        });
        match row.inner {
            (_, _, true) => {
                document.edit("Delete event", false, |clip| {
                    clip.events.remove(index);
                    Ok(())
                });
                return;
            }
            (Some(name), ..) => drop(document.edit("Rename event", false, |clip| {
                clip.events[index].name = name;
                Ok(())
            })),
            (_, Some((time, drags)), _) => move_event(document, index, time, drags),
            _ => {}
        }
    }
    if ui.button("Add event").on_hover_text("At the playhead").clicked() {
        let (name, time) = (events.last().map_or("event", |last| &last.name), document.transport.time);
        document.edit("Add event", false, |clip| edit::add_event(clip, name, time));
    }
}

pub fn move_event(document: &mut Document, index: usize, time: f32, drags: bool) {
    document.edit("Move event", drags, |clip| {
        clip.events.get_mut(index).into_iter().for_each(|event| event.time = time);
        Ok(())
    });
}
