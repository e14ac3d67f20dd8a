//! Lays out the panels, and turns the toolbar and the keyboard into actions.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::{Button, Context, Event, Frame, Key, Modifiers, Panel, ScrollArea, Ui};

use super::dialogs::{Dialogs, free_name};
use super::document::Document;
use super::gizmo::Tool;
use super::inspector::Inspector;
use super::outline::Outline;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::{clips, fields};
use crate::Character;
use crate::app::window::interface::ACTIVE;
use crate::files::ModelFile;
use crate::prepare::edit::{History, SAME_TIME};
use crate::scene::{Body, Camera};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Save,
    SaveAs,
    Undo,
    Redo,
    Close,
    Play,
    Reverse,
    PreviousKey,
    NextKey,
    AddKey,
    DeleteKeys,
    Use(Tool),
    Focus,
    Skeleton,
    Crowd,
}

/// The first that fits counts, and the first for an action is the one that its button names.
pub const KEYS: [(Modifiers, Key, Action); 19] = [
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S, Action::SaveAs),
    (Modifiers::COMMAND, Key::S, Action::Save),
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Action::Redo),
    (Modifiers::COMMAND, Key::Y, Action::Redo),
    (Modifiers::COMMAND, Key::Z, Action::Undo),
    (Modifiers::COMMAND, Key::Q, Action::Close),
    (Modifiers::SHIFT, Key::Space, Action::Reverse),
    (Modifiers::NONE, Key::Space, Action::Play),
    (Modifiers::NONE, Key::ArrowLeft, Action::PreviousKey),
    (Modifiers::NONE, Key::ArrowRight, Action::NextKey),
    (Modifiers::NONE, Key::K, Action::AddKey),
    (Modifiers::NONE, Key::Delete, Action::DeleteKeys),
    (Modifiers::NONE, Key::Backspace, Action::DeleteKeys),
    (Modifiers::NONE, Key::W, Action::Use(Tool::Move)),
    (Modifiers::NONE, Key::E, Action::Use(Tool::Turn)),
    (Modifiers::NONE, Key::R, Action::Use(Tool::Scale)),
    (Modifiers::NONE, Key::F, Action::Focus),
    (Modifiers::NONE, Key::B, Action::Skeleton),
    (Modifiers::NONE, Key::C, Action::Crowd),
];

pub struct Layout {
    pub document: Document,
    pub dialogs: Dialogs,
    pub viewport: Viewport,
    outline: Outline,
    inspector: Inspector,
    timeline: Timeline,
    /// They wait for the end of the frame, when a field that was being typed in has made its edit.
    actions: Vec<Action>,
    /// Whether a field had the keyboard in the last frame.
    typing: bool,
}

impl Layout {
    pub fn new(path: &Path, character: Character, body: Body) -> Result<Self> {
        let (outline, viewport) = (Outline::new(&character), Viewport::new(&character, body));
        let (dialogs, inspector, timeline, actions, typing) = Default::default();
        Ok(Self {
            document: Document::new(path, character)?,
            dialogs,
            viewport,
            outline,
            inspector,
            timeline,
            actions,
            typing,
        })
    }

    /// Runs a frame of `step` seconds, and gives the camera for the whole window.
    pub fn show(&mut self, ui: &mut Ui, step: f32) -> Camera {
        let context = ui.ctx().clone();
        self.document.advance(step);
        self.hear_keys(&context);
        Panel::top("toolbar").show(ui, |ui| ui.horizontal_wrapped(|ui| self.toolbar(ui)));
        // The fields come before all that changes what they are about.
        Panel::right("fields").resizable(false).exact_size(250.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.inspector.show(ui, &mut self.document);
                clips::details(ui, &mut self.document);
            });
        });
        Panel::left("lists").default_size(220.0).size_range(190.0..=420.0).show(ui, |ui| {
            clips::list(ui, &mut self.document);
            self.outline.show(ui, &mut self.document);
        });
        let heights = 150.0..=(0.7 * ui.available_height()).max(150.0);
        Panel::bottom("timeline").resizable(true).default_size(260.0).size_range(heights).show(ui, |ui| {
            Frame::NONE.inner_margin(2).show(ui, |ui| ui.horizontal_wrapped(|ui| self.transport(ui)));
            self.timeline.show(ui, &mut self.document, self.outline.rows());
        });
        let camera = self.viewport.show(ui, &mut self.document);
        std::mem::take(&mut self.actions).into_iter().for_each(|action| self.act(action));
        self.dialogs.show(&context, &mut self.document);
        self.document.notices.show(&context);
        self.document.dragging &= context.input(|input| input.pointer.any_down() && !input.pointer.any_released());
        self.typing = context.egui_wants_keyboard_input();
        self.document.advance(0.0);
        camera
    }

    /// As the key does. A field that is being typed in holds an edit, which only the next frame can take.
    pub fn close(&mut self) {
        if self.typing && !self.dialogs.is_open() {
            self.actions.push(Action::Close)
        } else {
            self.dialogs.close(&self.document)
        }
    }

    /// Writes edits that the user has neither saved nor given up to a new file, and gives its path.
    pub fn rescue(&self) -> Result<Option<PathBuf>> {
        if self.document.is_saved() || self.dialogs.quitting {
            return Ok(None);
        }
        let path = free_name(&self.document.path);
        ModelFile::new(&path, self.document.character())?.write()?;
        Ok(Some(path))
    }

    fn hear_keys(&mut self, context: &Context) {
        if self.dialogs.is_open() || self.document.dragging || context.dragged_id().is_some() {
            return;
        }
        let action = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, repeat, .. } = event else { return None };
            let &(.., action) = KEYS.iter().find(|bound| bound.1 == key && modifiers.matches_logically(bound.0))?;
            let repeats = matches!(action, Action::Undo | Action::Redo | Action::PreviousKey | Action::NextKey);
            (repeats || !repeat).then_some(action)
        };
        context.input(|input| self.actions.extend(input.events.iter().filter_map(action)));
        if context.egui_wants_keyboard_input() {
            self.actions.retain(|action| matches!(action, Action::Save | Action::SaveAs | Action::Close));
            if !self.actions.is_empty() {
                context.memory_mut(|memory| memory.stop_text_input());
            }
        }
    }

    /// `about` is for the tip, which names the key too.
    fn button(&mut self, ui: &mut Ui, action: Action, button: Button, enabled: bool, about: &str) {
        let key =
            KEYS.iter().find(|bound| bound.2 == action).map(|bound| egui::KeyboardShortcut::new(bound.0, bound.1));
        let key = key.map(|key| key.format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos")));
        if ui.add_enabled(enabled, button).on_hover_text(format!("{about} ({})", key.unwrap_or_default())).clicked() {
            self.actions.push(action);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        self.button(ui, Action::Save, Button::new("Save"), true, "Save the model with all its clips");
        self.button(ui, Action::SaveAs, Button::new("Save as"), true, "Save as GLB or Collada");
        ui.separator();
        let history = self.document.history();
        let labels = [history.undo_label(), history.redo_label()].map(|label| label.map(str::to_owned));
        for ((action, name), label) in [(Action::Undo, "Undo"), (Action::Redo, "Redo")].into_iter().zip(labels) {
            self.button(ui, action, Button::new(name), label.is_some(), &label.unwrap_or_default());
        }
        ui.separator();
        for (tool, name) in [(Tool::Move, "Move"), (Tool::Turn, "Turn"), (Tool::Scale, "Scale")] {
            let button = Button::new(name).selected(self.viewport.gizmo.tool == tool);
            self.button(ui, Action::Use(tool), button, true, "What the picked joint's handles do");
        }
        ui.separator();
        let [skeleton, crowd] = [("Skeleton", self.viewport.shows_skeleton), ("Crowd", self.viewport.shows_crowd)]
            .map(|(name, is_on)| Button::new(name).selected(is_on));
        self.button(ui, Action::Skeleton, skeleton, true, "Show the joints");
        self.button(ui, Action::Crowd, crowd, true, "Show a crowd that plays this clip");
        self.button(ui, Action::Focus, Button::new("Focus"), true, "Look at the picked joint, and then at the body");
        ui.separator();
        ui.label(self.document.file_name());
        if !self.document.is_saved() {
            ui.colored_label(ACTIVE, "edited");
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        let range = self.document.clip().map(|clip| clip.start..=clip.end);
        let Some(range) = range else { return drop(ui.label("There are no clips. \"New\" makes one.")) };
        let (transport, picked) = (&self.document.transport, self.document.picked.is_some());
        let play = if transport.playing || transport.previewed.is_some() { "Pause" } else { "Play" };
        let reverse = Button::new("Reverse").selected(transport.reversed);
        self.button(ui, Action::Play, Button::new(play).min_size(egui::vec2(50.0, 0.0)), true, "Play or pause");
        self.button(ui, Action::Reverse, reverse, true, "Play backwards");
        let transport = &mut self.document.transport;
        ui.label("Rate");
        if let Some((rate, _)) = fields::number(ui, "Rate", transport.rate, 0.01, 2, 0.01..=8.0) {
            transport.rate = rate;
        }
        ui.label("Time");
        if let Some((time, _)) = fields::number(ui, "Time", transport.time, 0.005, 3, range) {
            // The field shows a key's time rounded.
            let key = self.document.picked_times().find(|key| (key - time).abs() < 6e-4);
            self.document.transport.go_to(key.unwrap_or(time));
        }
        ui.separator();
        self.button(ui, Action::PreviousKey, Button::new("<"), picked, "To the picked joint's previous key");
        self.button(ui, Action::NextKey, Button::new(">"), picked, "To its next key");
        self.button(ui, Action::AddKey, Button::new("Add key"), picked, "Key the picked joint as it stands");
        let selected = !self.document.selection.is_empty();
        self.button(ui, Action::DeleteKeys, Button::new("Delete keys"), selected, "Delete the selected keys");
    }

    fn act(&mut self, action: Action) {
        let document = &mut self.document;
        match action {
            Action::Save => self.dialogs.save(document),
            Action::SaveAs => self.dialogs.ask_for_name(&document.path),
            Action::Close => self.dialogs.close(document),
            Action::Undo => document.travel(History::undo),
            Action::Redo => document.travel(History::redo),
            Action::Play => document.transport.switch(),
            Action::Reverse => document.transport.reversed ^= true,
            Action::PreviousKey | Action::NextKey => {
                let (now, way) = (document.transport.time, if action == Action::NextKey { 1.0 } else { -1.0 });
                let ahead = document.picked_times().map(|key| way * key).filter(|key| *key > way * now + SAME_TIME);
                let time = ahead.reduce(f32::min).map_or(now, |key| way * key);
                document.transport.go_to(time);
            }
            Action::AddKey => document.add_key(),
            Action::DeleteKeys => document.delete_keys(),
            Action::Use(tool) => self.viewport.gizmo.tool = tool,
            Action::Focus => self.viewport.focus(document),
            Action::Skeleton => self.viewport.shows_skeleton ^= true,
            Action::Crowd => self.viewport.switch_crowd(),
        }
    }
}
