//! Works the editor as a user does, with the pointer and the keyboard.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{EulerRot, Quat, Vec3};
use tempfile::TempDir;

use super::document::{Document, Part};
use super::layout::Layout;
use super::stage::Stage;
use super::timeline::MARGIN;
use crate::app::window::{interface, overlay};
use crate::asset::{Channel, Target};
use crate::creature::{Plan, generate};
use crate::offscreen::{Gpu, Picture};
use crate::scene::{Body, Camera};
use crate::{Character, corpus};

struct User {
    harness: Harness<'static, (Layout, Option<Camera>)>,
    folder: TempDir,
}

impl User {
    fn open(name: &str, bytes: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        let character = crate::load(&path).unwrap();
        let body = Body::of(&character, None).unwrap();
        let state = (Layout::new(&path, character, body).unwrap(), None);
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).with_context_setup(interface::dress);
        let mut harness = builder.build_ui_state(|ui, (layout, camera)| *camera = Some(layout.show(ui, 0.05)), state);
        harness.run_steps(2);
        Self { harness, folder }
    }

    /// On a model that loses nothing by being saved.
    fn with_a_person() -> Self {
        let first = crate::to_glb(&generate(Plan::Person, 1)).unwrap();
        Self::open("person.glb", &crate::to_glb(&crate::load_bytes("person.glb", &first).unwrap()).unwrap())
    }

    fn layout(&self) -> &Layout {
        &self.harness.state().0
    }

    fn document(&self) -> &Document {
        &self.layout().document
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn sees(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, label: &str) -> &mut Self {
        let starts = |node: &egui_kittest::kittest::AccessKitNode| {
            node.role() == egui::Role::Button
                && node.label().is_some_and(|it| it == label || it.starts_with(&format!("{label} ")))
        };
        let button = self.harness.query_all_by(starts).next().unwrap_or_else(|| panic!("no button {label:?}"));
        button.click();
        self.harness.run_steps(3);
        self
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
        self
    }

    fn enter(&mut self, field: &str, text: &str) -> &mut Self {
        let is_field = |node: &egui_kittest::kittest::AccessKitNode| {
            node.role() != egui::Role::Label && node.label().as_deref() == Some(field)
        };
        self.harness.query_all_by(is_field).last().unwrap_or_else(|| panic!("no field {field:?}")).click();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A).harness.event(egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter)
    }

    fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        [0.3, 0.6, 1.0].into_iter().for_each(|share| self.harness.hover_at(from.lerp(to, share)));
        self.harness.drop_at(to);
        self.harness.run_steps(3);
        self
    }

    /// Where a time is in a row of the timeline.
    fn place(&self, row: &str, time: f32) -> Pos2 {
        let (rect, clip) =
            (self.harness.get_by_label(&format!("{row} on the timeline")).rect(), self.document().clip().unwrap());
        egui::pos2(egui::remap(time, clip.start..=clip.end, rect.x_range().shrink(MARGIN)), rect.center().y)
    }

    fn save_as(&mut self, name: &str) -> &mut Self {
        let path = self.path(name);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S).enter("File name", path.to_str().unwrap())
    }

    fn files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        std::collections::BTreeSet::from_iter(names).into_iter().collect()
    }
}

/// Every clip, with every number exact, and with joints by name.
fn describe(character: &Character) -> Vec<String> {
    let mut lines = Vec::new();
    for clip in &character.clips {
        lines.push(format!("{} {} {} {:?}", clip.name, clip.start, clip.end, clip.events));
        lines.extend(clip.channels.iter().map(|Channel { target, interpolation, times, values }| {
            let joint = &character.skeleton.joints[target.joint().unwrap()].name;
            format!("{joint} {} {interpolation:?} {times:?} {values:?}", super::inspector::kind(*target))
        }));
    }
    lines
}

fn assert_holds(path: &Path, expected: &Character) {
    let (found, expected) = (describe(&crate::load(path).unwrap()), describe(expected));
    assert_eq!(found.len(), expected.len(), "{path:?}");
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected, "{path:?}"));
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn the_fox_is_saved_with_exactly_the_key_that_was_moved_and_the_one_that_was_added() {
    let fox = corpus::path("models/khronos/Fox/Fox.glb");
    let (mut user, original) = (User::open("Fox.glb", &fs::read(&fox).unwrap()), crate::load(&fox).unwrap());
    let (walk, head) = (original.find_clip("Walk").unwrap(), Target::Rotation(original.find_joint("Head").unwrap()));
    let channel = original.clips[walk].channels.iter().position(|channel| channel.target == head).unwrap();
    let keys = &original.clips[walk].channels[channel];

    user.click("Walk").click("b_Head_05");
    // The keys are at 24 a second. The fourth goes to between the eighth and the ninth.
    let (from, to) = (user.place("Rotation", keys.times[3]), user.place("Rotation", 0.3));
    user.drag(from, to);
    let mut moved = original.clone();
    let edited = &mut moved.clips[walk].channels[channel];
    edited.times[3] += 0.3 - keys.times[3];
    edited.times[3..8].rotate_left(1);
    edited.values[3..8].rotate_left(1);
    assert_eq!(describe(user.document().character()), describe(&moved));

    user.enter("Time", "0.52")
        .click("Add key")
        .enter("Rotation X", "0")
        .enter("Rotation Y", "0")
        .enter("Rotation Z", "40");
    let mut added = moved.clone();
    let (edited, turn) = (&mut added.clips[walk].channels[channel], user.document().value(head).unwrap());
    let degrees = Vec3::from(Quat::from_vec4(turn).to_euler(EulerRot::XYZEx)).map(f32::to_degrees);
    assert!(degrees.abs_diff_eq(Vec3::Z * 40.0, 0.06), "{degrees}");
    edited.times.insert(13, 0.52);
    edited.values.insert(13, user.document().clip().unwrap().channels[channel].values[13]);
    assert_eq!(describe(user.document().character()), describe(&added));

    let mut undone = 0;
    while user.document().character() != &moved {
        user.press(Modifiers::COMMAND, Key::Z);
        undone += 1;
        assert!(undone <= 4);
    }
    user.click("Undo");
    assert!(user.document().character() == &original && user.document().is_saved());
    for _ in 0..=undone {
        user.click("Redo");
    }

    assert!(user.click("Save").sees("Saved Fox.glb"));
    assert_holds(&user.path("Fox.glb"), &added);
    assert!(crate::load(user.path("Fox.glb")).unwrap().copyright.contains("PixelMannen"));
    if cfg!(feature = "collada") {
        user.save_as("Fox.dae");
        assert_holds(&user.path("Fox.dae"), &added);
    }
}

#[test]
fn clips_are_copied_renamed_trimmed_and_given_events_and_both_formats_keep_that() {
    let mut user = User::with_a_person();
    let count = user.document().character().clips.len();
    user.click("Copy").enter("Clip name", "<a & b>").enter("Time", "0.25").click("Before playhead");
    user.enter("Length", "1").enter("Time", "0.5").click("Add event").enter("Event name", "blink");
    let (from, to) = (user.place("Events", 0.5), user.place("Events", 0.75));
    user.drag(from, to).click("New").click("Delete");
    let expected = user.document().character().clone();
    let (clip, event) = (&expected.clips[count], expected.clips[count].events.last().unwrap());
    assert_eq!((&*clip.name, clip.seconds(), &*event.name, event.time), ("<a & b>", 1.0, "blink", 0.75));
    assert_eq!(expected.clips.len(), count + 1);
    user.press(Modifiers::COMMAND, Key::S);
    assert_holds(&user.path("person.glb"), &expected);
    if cfg!(feature = "collada") {
        user.save_as("person.dae");
        assert_holds(&user.path("person.dae"), &expected);
    }
}

#[test]
fn a_box_selects_keys_to_delete_and_a_field_that_is_only_visited_changes_nothing() {
    let mut user = User::with_a_person();
    user.click("walk").click("Hips").enter("Time", "0.31");
    user.harness.get_by_label("Rotation Y").click();
    user.harness.run_steps(2);
    assert!(user.press(Modifiers::NONE, Key::Enter).document().is_saved());

    let turn = Target::Rotation(user.document().character().find_joint("Hips").unwrap());
    let (before, end) = (user.document().times(turn).to_vec(), user.document().clip().unwrap().end);
    let (from, to) =
        (user.place("Rotation", end) + vec2(12.0, 0.0), user.place("Rotation", before[4].midpoint(before[5])));
    user.drag(from, to).press(Modifiers::NONE, Key::Delete);
    assert_eq!(user.document().times(turn), &before[..5]);
}

#[test]
fn the_playhead_plays_at_its_rate_either_way_and_loops() {
    let mut user = User::with_a_person();
    let seconds = user.enter("Rate", "2").press(Modifiers::NONE, Key::Space).document().clip().unwrap().seconds();
    for expected in [1.0, seconds - 1.0] {
        let before = user.document().transport.time;
        user.harness.run_steps(10);
        assert!(((user.document().transport.time - before).rem_euclid(seconds) - expected).abs() < 1e-4);
        user.click("Reverse");
    }
}

#[test]
fn a_joint_is_picked_and_turned_in_the_picture_and_the_running_crowd_follows() {
    let (mut user, gpu) = (User::with_a_person(), Gpu::headless().unwrap());
    let (picture, character) = (Picture::new(&gpu, [64, 36]).unwrap(), user.document().character().clone());
    let mut stage = Stage::new(&gpu, Picture::FORMAT, (Path::new("person.glb"), &character), Some(3)).unwrap();
    let joint = character.find_joint("Head").unwrap();
    // The head's turn in the last of the crowd.
    let mut run = |user: &User, step: f32| {
        stage.direct(user.layout()).unwrap();
        stage.draw(&gpu, &picture.view, user.harness.state().1.unwrap(), step).unwrap();
        let last = *stage.extras.last().unwrap();
        (stage.crowd.pose(last).unwrap()[joint].rotation, stage.crowd.status(last).unwrap().tracks)
    };
    let (before, tracks) = run(user.click("Crowd").click("Focus"), 0.0);

    let body = Body::of(&character, None).unwrap();
    let head = Vec3::from(character.skeleton.to_model_space(&user.document().pose())[joint].translation);
    let (screen, view) = (user.harness.ctx.viewport_rect(), user.harness.state().1.unwrap().view([1280, 720]));
    let at = overlay::project(&view, screen, ((head + body.offset) * body.scale).into()).unwrap();
    assert_eq!(user.drag(at, at).document().picked, Some(Part::Joint(joint)));

    // The top of the rings.
    user.enter("Spread", "60").drag(at - vec2(0.0, 74.0), at + vec2(60.0, -74.0));
    let turned = user.document().pose()[joint].rotation;
    let angle =
        turned.angle_between(crate::prepare::edit::pose_at(&character, &character.clips[0], 0.0)[joint].rotation);
    let (after, later_tracks) = run(&user, 0.0);
    assert!(angle > 0.4 && (after.angle_between(before) - angle).abs() < 0.02, "{angle} {before} {after}");
    assert_eq!(tracks, later_tracks, "the crowd plays on");
    assert!(run(user.click("Undo"), 0.0).0.angle_between(before) < 2e-3 && user.document().is_saved());

    run(user.enter("Fade seconds", "1").click("Preview"), 0.0);
    user.harness.run_steps(30);
    run(&user, 0.0);
    let weights = Vec::from_iter(run(&user, 0.5).1.into_iter().map(|track| (track.clip.unwrap(), track.weight)));
    let halves = character.clips[..2].iter().map(|clip| weights.iter().find(|(name, _)| *name == clip.name).unwrap().1);
    assert!(halves.into_iter().all(|weight| (weight - 0.5).abs() < 0.01), "{weights:?}");
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut user = User::with_a_person();
    user.click("Copy").press(Modifiers::COMMAND, Key::Q);
    assert!(user.sees("aren't saved") && !user.click("Cancel").layout().dialogs.quitting);
    assert!(user.press(Modifiers::COMMAND, Key::Q).click("Save and close").layout().dialogs.quitting);
    assert_holds(&user.path("person.glb"), user.document().character());
}

#[test]
fn a_save_that_fails_leaves_the_old_file_whole_and_the_window_open() {
    let mut user = User::with_a_person();
    let (path, before) = (user.path("person.glb"), fs::read(user.path("person.glb")).unwrap());
    // A file that is open only for writing can't be read, so this fails once a part has been written.
    let elsewhere = tempfile::tempdir().unwrap();
    let broken = std::io::Read::chain(&b"glTF"[..], fs::File::create(elsewhere.path().join("unreadable")).unwrap());
    assert!(crate::files::replace(&path, broken).is_err());

    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    user.click("Copy").press(Modifiers::COMMAND, Key::Q).click("Save and close");
    assert!(user.sees("is read-only") && !user.layout().dialogs.quitting && !user.document().is_saved());
    for (name, words) in [("absent/person.glb", "there is no folder"), ("person.fbx", "ends in .glb or .dae")] {
        let other = user.path(name);
        assert!(user.enter("File name", other.to_str().unwrap()).sees(words));
    }
    assert!(fs::read(&path).unwrap() == before && user.files() == ["person.glb"]);
}

#[test]
fn an_overwrite_names_what_it_would_lose() {
    let plain = crate::to_glb(&generate(Plan::Quadruped, 1)).unwrap();
    let length = u32::from_le_bytes(plain[12..16].try_into().unwrap()) as usize;
    let mut json: serde_json::Value = serde_json::from_slice(&plain[20..20 + length]).unwrap();
    json["cameras"] = serde_json::json!([{"name": "Close-up", "type": "perspective"}]);
    json["nodes"][0]["extras"] = serde_json::json!({"health": 3});
    json["nodes"].as_array_mut().unwrap().push(serde_json::json!({"name": "Tripod", "camera": 0}));
    let json = format!("{json:<0$}", json.to_string().len().next_multiple_of(4), json = json.to_string());
    let glb = [&plain[..12], &(json.len() as u32).to_le_bytes(), b"JSON", json.as_bytes(), &plain[20 + length..]];
    let mut user = User::open("dog.glb", &glb.concat());
    user.click("Save");
    for words in ["Cameras: Close-up", "Custom properties: health", "Nodes that move nothing: Tripod"] {
        assert!(user.sees(words), "{words}");
    }
    assert!(user.click("Save as dog-edited.glb").sees("Saved dog-edited.glb"));
    assert!(fs::read(user.path("dog.glb")).unwrap() == glb.concat());
    let mut user = User::open("dog.glb", &glb.concat());
    assert!(user.click("Save").click("Overwrite").click("Save").sees("Saved dog.glb") && !user.sees("would be lost"));

    fs::File::options().write(true).open(user.path("dog.glb")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(user.click("Save").sees("another program"));
    fs::write(user.path("cat.glb"), "a cat").unwrap();
    assert!(user.click("Cancel").save_as("cat.glb").sees("All that it holds"));

    if cfg!(feature = "collada") {
        let text = crate::to_collada(&generate(Plan::Quadruped, 1)).unwrap().document;
        let lamp = r#"<library_lights><light id="l" name="Sun"/></library_lights><scene>"#;
        assert!(!User::open("dog.dae", text.as_bytes()).click("Save").sees("would be lost"));
        assert!(User::open("dog.dae", text.replace("<scene>", lamp).as_bytes()).click("Save").sees("Lights: Sun"));
        let notice = "<library_nodes><asset><contributor><author>CC BY</author></contributor></asset></library_nodes>";
        let credited = text.replace("<scene>", &format!("{notice}<scene>"));
        assert!(User::open("dog.dae", credited.as_bytes()).click("Save").sees("Credits: CC BY"));
    }
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../../docs/editor.md");
    for (_, key, _) in super::layout::KEYS {
        assert!(manual.contains(&format!("{}`", key.name())), "{key:?}");
    }
}

#[test]
fn edits_outlive_a_window_that_has_to_close() {
    let mut user = User::with_a_person();
    assert_eq!(user.layout().rescue().unwrap(), None);
    user.click("Copy");
    assert_eq!(user.layout().rescue().unwrap(), Some(user.path("person-edited.glb")));
    assert_holds(&user.path("person-edited.glb"), user.document().character());
}
