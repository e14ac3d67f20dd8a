//! Saving and closing, and the questions that they ask.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::{Color32, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::document::Document;
use crate::app::console::plain;
use crate::files::{Format, ModelFile};

#[derive(Default)]
pub struct Dialogs {
    pub quitting: bool,
    open: Option<Dialog>,
    /// Whether the window closes once the edits are saved.
    closing: bool,
    /// Why the last attempt failed.
    failure: Option<String>,
}

enum Dialog {
    Name(String),
    /// With a line for each reason not to.
    Overwrite(ModelFile, Vec<String>),
    Close,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn close(&mut self, document: &Document) {
        self.quitting = document.is_saved();
        (self.open, self.failure) = ((!self.quitting).then_some(Dialog::Close), None);
    }

    pub fn ask_for_name(&mut self, beside: &Path) {
        self.open = Some(Dialog::Name(free_name(beside).to_string_lossy().into_owned()));
    }

    /// To the document's own file, if that is of a format that is written.
    pub fn save(&mut self, document: &mut Document) {
        match Format::of(&document.path) {
            Ok(_) => self.save_to(document.path.clone(), document),
            Err(_) => self.ask_for_name(&document.path),
        }
    }

    fn save_to(&mut self, path: PathBuf, document: &mut Document) {
        let saved = ModelFile::new(&path, document.character()).map_err(anyhow::Error::from).and_then(|file| {
            let reasons = reasons_not_to(&file, document);
            if reasons.is_empty() {
                return self.write(&file, document);
            }
            self.open = Some(Dialog::Overwrite(file, reasons));
            Ok(())
        });
        self.report(&path, saved);
    }

    fn write(&mut self, file: &ModelFile, document: &mut Document) -> Result<()> {
        document.save(file)?;
        *self = Self { quitting: self.closing, ..Self::default() };
        Ok(())
    }

    /// A save that fails leads to the question of where else.
    fn report(&mut self, path: &Path, result: Result<()>) {
        self.failure = result.err().map(|error| format!("Nothing was saved. {error:#}").replace("\n  ", ". "));
        if self.failure.is_some() {
            self.open = Some(Dialog::Name(path.to_string_lossy().into_owned()));
        }
    }

    pub fn show(&mut self, context: &Context, document: &mut Document) {
        if !self.is_open() {
            return;
        }
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(480.0_f32.min(context.viewport_rect().width() - 40.0).max(100.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            match self.open.take() {
                Some(Dialog::Name(name)) => self.name(ui, name, document),
                Some(Dialog::Overwrite(file, reasons)) => self.overwrite(ui, file, reasons, document),
                _ => self.unsaved(ui, document),
            }
        });
        if modal.inner.is_none() || modal.should_close() {
            *self = Self::default();
        }
    }

    /// This and the other questions give `None` if they are cancelled.
    fn name(&mut self, ui: &mut Ui, mut name: String, document: &mut Document) -> Option<()> {
        ui.heading("Save the model");
        ui.label("A name that ends in .glb is saved as glTF, and one that ends in .dae as Collada.");
        let field = ui.add(TextEdit::singleline(&mut name).desired_width(f32::INFINITY)).accessible_name("File name");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !entered {
            field.request_focus();
        }
        self.failure.iter().for_each(|failure| drop(ui.colored_label(Color32::LIGHT_RED, failure)));
        let [save] = buttons(ui, ["Save here"])?;
        let path = PathBuf::from(name.trim());
        self.open = Some(Dialog::Name(name));
        if save || entered {
            self.save_to(path, document);
        }
        Some(())
    }

    fn overwrite(&mut self, ui: &mut Ui, file: ModelFile, reasons: Vec<String>, document: &mut Document) -> Option<()> {
        let name = |path: &Path| plain(&path.file_name().unwrap_or_default().to_string_lossy());
        let other = free_name(&file.path);
        ui.heading(format!("Overwrite {}?", name(&file.path)));
        ui.label("This would be lost:");
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            reasons.iter().for_each(|reason| drop(ui.label(format!("•  {}", plain(reason)))));
        });
        match buttons(ui, [&format!("Save as {}", name(&other)), "Another name", "Overwrite"])? {
            [true, ..] => self.save_to(other, document),
            [_, true, _] => self.ask_for_name(&file.path),
            [.., true] => {
                let written = self.write(&file, document);
                self.report(&file.path, written);
            }
            _ => self.open = Some(Dialog::Overwrite(file, reasons)),
        }
        Some(())
    }

    fn unsaved(&mut self, ui: &mut Ui, document: &mut Document) -> Option<()> {
        ui.heading(format!("{} has edits that aren't saved", document.file_name()));
        [self.closing, self.quitting] = buttons(ui, ["Save and close", "Close without saving"])?;
        self.open = Some(Dialog::Close);
        if self.closing {
            self.save(document);
        }
        Some(())
    }
}

/// Which were clicked, or `None` if it was the one that cancels.
fn buttons<const N: usize>(ui: &mut Ui, names: [&str; N]) -> Option<[bool; N]> {
    let row =
        |ui: &mut Ui| Some(names.map(|name| ui.button(name).clicked())).filter(|_| !ui.button("Cancel").clicked());
    ui.horizontal_wrapped(row).inner
}

fn reasons_not_to(file: &ModelFile, document: &Document) -> Vec<String> {
    let Ok(real) = file.path.canonicalize() else { return Vec::new() };
    if document.path.canonicalize().ok() != Some(real) {
        return vec!["All that it holds: it is not the file that is being edited".into()];
    }
    if document.changed_on_disk() {
        return vec!["The changes that another program has made to it since it was opened or saved".into()];
    }
    let warnings =
        document.character().warnings.iter().map(|warning| format!("What the importer repaired or ignored: {warning}"));
    if document.is_original { file.lost_by_replacing().into_iter().chain(warnings).collect() } else { Vec::new() }
}

/// A name like this one, of a format that is written, that no file has.
pub fn free_name(path: &Path) -> PathBuf {
    let path = if Format::of(path).is_ok() { path.to_owned() } else { path.with_extension("glb") };
    let [stem, extension] = [path.file_stem(), path.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
    let stem = stem
        .rsplit_once("-edited")
        .filter(|(_, rest)| rest.chars().all(|it| it.is_ascii_digit()))
        .map_or(&*stem, |it| it.0);
    let numbers = std::iter::once(String::new()).chain((2..1000).map(|number| number.to_string()));
    let others = numbers.map(|number| path.with_file_name(format!("{stem}-edited{number}.{extension}")));
    std::iter::once(path.clone()).chain(others).find(|name| !name.exists()).unwrap_or(path.clone())
}
