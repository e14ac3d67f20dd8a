//! The tree of joints, with the morphs after it. The timeline has the same rows.

use egui::{Button, Rect, RichText, ScrollArea, Sense, Shape, Stroke, TextEdit, Ui, vec2};

use super::document::{Document, Part};
use super::fields;
use crate::Character;

pub struct Outline {
    /// Depth first, each with its depth.
    all: Vec<(Part, usize)>,
    /// For each of those, whether what is under it is hidden.
    folded: Vec<bool>,
    search: String,
    /// Indices into `all`.
    shown: Vec<usize>,
    /// The last picked part that has been brought into sight.
    seen: Option<Part>,
}

impl Outline {
    pub fn new(character: &Character) -> Self {
        let joints = &character.skeleton.joints;
        let children = |parent| (0..joints.len()).rev().filter(move |&joint| joints[joint].parent == parent);
        let (mut all, mut waiting) = (Vec::new(), Vec::from_iter(children(None).map(|root| (root, 0))));
        while let Some((joint, depth)) = waiting.pop() {
            all.push((Part::Joint(joint), depth));
            waiting.extend(children(Some(joint)).map(|child| (child, depth + 1)));
        }
        all.extend((0..character.morphs.len()).map(|morph| (Part::Morph(morph), 0)));
        Self { folded: vec![false; all.len()], all, search: String::new(), shown: Vec::new(), seen: None }
    }

    /// Those that aren't folded away, or those that the search finds.
    pub fn rows(&self) -> Vec<Part> {
        self.shown.iter().map(|&row| self.all[row].0).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        fields::heading(ui, "Joints");
        let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY);
        ui.add(search).accessible_name("Search");
        let fresh = self.all.iter().position(|row| Some(row.0) == document.picked && self.seen != document.picked);
        self.unfold_to(fresh.unwrap_or(0));
        self.list(document.character());
        let height = ui.spacing().interact_size.y;
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let deepest = self.all.iter().map(|row| row.1).max().unwrap_or(0);
        let indent =
            if self.search.is_empty() { (0.35 * ui.available_width() / deepest as f32).min(12.0) } else { 0.0 };
        ScrollArea::vertical().id_salt("joints").auto_shrink(false).show_rows(
            ui,
            height,
            self.shown.len(),
            |ui, rows| {
                reveal(ui, self.shown.iter().position(|&row| Some(row) == fresh), rows.start, height);
                for row in rows {
                    ui.horizontal(|ui| self.row(ui, document, self.shown[row], indent));
                }
            },
        );
        self.seen = document.picked;
    }

    fn unfold_to(&mut self, row: usize) {
        let mut depth = self.all.get(row).map_or(0, |row| row.1);
        for above in (0..row).rev() {
            if self.all[above].1 < depth {
                (depth, self.folded[above]) = (self.all[above].1, false);
            }
        }
    }

    fn list(&mut self, character: &Character) {
        let (search, mut fold) = (self.search.trim().to_lowercase(), usize::MAX);
        let is_shown = |&row: &usize| match self.all[row] {
            (part, _) if !search.is_empty() => part.name(character).to_lowercase().contains(&search),
            (_, depth) if depth > fold => false,
            (_, depth) => {
                fold = if self.folded[row] { depth } else { usize::MAX };
                true
            }
        };
        self.shown = (0..self.all.len()).filter(is_shown).collect();
    }

    fn row(&mut self, ui: &mut Ui, document: &mut Document, row: usize, indent: f32) {
        let (part, depth) = self.all[row];
        ui.add_space(indent * depth as f32);
        let (rect, arrow) = ui.allocate_exact_size(vec2(12.0, ui.spacing().interact_size.y), Sense::CLICK);
        if self.search.is_empty() && self.all.get(row + 1).is_some_and(|next| next.1 > depth) {
            self.folded[row] ^= arrow.clicked();
            let turn = |x: f32, y: f32| rect.center() + if self.folded[row] { vec2(y, -x) } else { vec2(x, y) };
            let (corners, colour) = ([turn(-3.5, -2.0), turn(3.5, -2.0), turn(0.0, 3.0)], ui.style().interact(&arrow));
            ui.painter().add(Shape::convex_polygon(corners.into(), colour.fg_stroke.color, Stroke::NONE));
        }
        let name = RichText::new(part.name(document.character()));
        let name = if matches!(part, Part::Morph(_)) { name.italics() } else { name };
        if ui.add(Button::selectable(document.picked == Some(part), name).truncate()).clicked() {
            document.picked = Some(part);
        }
    }
}

/// Scrolls a row into sight, from inside `show_rows`, whose first row is `first`.
pub fn reveal(ui: &Ui, row: Option<usize>, first: usize, height: f32) {
    if let Some(row) = row {
        let top = ui.cursor().top() + (row as f32 - first as f32) * height;
        ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height), None);
    }
}
