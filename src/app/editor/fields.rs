//! Fields that report a change only when the user has made one.

use std::ops::RangeInclusive;

use egui::{DragValue, Key, TextEdit, Ui};

/// Gives a new number, and whether it is being dragged. `name` is for screen readers.
pub fn number(
    ui: &mut Ui,
    name: &str,
    value: f32,
    speed: f32,
    decimals: usize,
    range: RangeInclusive<f32>,
) -> Option<(f32, bool)> {
    // Leaving a field reads its text back, which must not round the value that it stands for.
    let shown = format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0;
    let mut new = shown;
    let field = DragValue::new(&mut new).speed(speed).fixed_decimals(decimals).update_while_editing(false);
    let field =
        field.custom_parser(|text| text.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite()));
    let response = ui.add_sized([62.0, ui.spacing().interact_size.y], field).accessible_name(name);
    (new != shown).then(|| (new.clamp(*range.start(), *range.end()), response.dragged()))
}

/// Gives a new name once it has been typed. It can't be blank.
pub fn name(ui: &mut Ui, what: &str, name: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id().with("typed");
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| name.to_owned());
    let response = ui.add(TextEdit::singleline(&mut text).desired_width(width).char_limit(1024)).accessible_name(what);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let entered = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (entered && text != name && !text.trim().is_empty()).then(|| text.trim().to_owned())
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.add(egui::Label::new(egui::RichText::new(text).strong().size(14.0)).truncate());
}
