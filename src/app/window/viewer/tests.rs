//! Drives the window's keys and panels, with no window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use egui::Key;
use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Show, Viewer};
use crate::creature::{Plan, generate};
use crate::offscreen::{Gpu, Picture};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn save(folder: &Path, name: &str, plan: Plan) -> PathBuf {
    std::fs::write(folder.join(name), crate::to_glb(&generate(plan, 1)).unwrap()).unwrap();
    folder.join(name)
}

/// A window on five people.
fn open(folder: &Path) -> Harness<'static, Viewer> {
    let model = save(folder, "person.glb", Plan::Person);
    let arguments = crate::app::cli::Cli::parse_from(["throng", model.to_str().unwrap(), "--actors", "5"]).scene;
    let gpu = Gpu::headless().unwrap();
    let viewer = Viewer::new(&gpu, Picture::FORMAT, &arguments.load().unwrap(), &arguments).unwrap();
    let picture = Picture::new(&gpu, [160, 90]).unwrap();
    let mut fonts = Some(crate::app::window::interface::fonts());
    let frame = move |ui: &mut egui::Ui, viewer: &mut Viewer| match fonts.take() {
        Some(fonts) => ui.ctx().set_fonts(fonts),
        None => viewer.frame(&gpu, ui, &picture.view).unwrap(),
    };
    let mut harness = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(frame, viewer);
    press(&mut harness, Key::F2);
    harness
}

fn press(harness: &mut Harness<Viewer>, key: Key) {
    harness.key_press(key);
    harness.run_steps(2);
}

fn wait_for(harness: &mut Harness<Viewer>, words: &str) {
    let found = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        harness.step();
        harness.query_all_by_label_contains(words).next().is_some()
    });
    assert!(found, "no label says {words:?}");
}

#[test]
fn the_panels_list_the_keys_resize_the_crowd_enter_states_and_count_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open(folder.path());
    press(&mut harness, Key::F1);
    assert!(harness.query_by_label("Orbit").is_some() && harness.query_by_label("Packed clips").is_none());
    harness.get_by_label("More keys").click();
    harness.run_steps(5);
    for (.., meaning) in super::keys::KEYS {
        assert!(harness.ctx.viewport_rect().contains_rect(harness.get_by_label(meaning).rect()), "{meaning}");
    }
    press(&mut harness, Key::F1);

    let on_slider = harness.get_by_role(Role::Slider).rect().lerp_inside(egui::vec2(0.25, 0.5));
    harness.drag_at(on_slider);
    harness.drop_at(on_slider);
    harness.run_steps(3);
    let actors = harness.state().scene.crowd.len();
    assert!(actors > 5 && harness.state().title().contains(&format!("{actors} actors")));

    press(&mut harness, Key::F11);
    harness.get_by_label("Detail: off");
    press(&mut harness, Key::P);
    wait_for(&mut harness, "triangles");

    let misses = harness.state().scene.crowd.cache_counts().misses;
    (0..12).for_each(|_| press(&mut harness, Key::T));
    assert!(harness.state().scene.crowd.cache_counts().misses > misses);

    let state =
        |viewer: &Viewer| viewer.scene.crowd.status(viewer.pilot.member(&viewer.scene).unwrap().actor).unwrap().state;
    let first = harness.state().scene.roles[0].graph.states().next().unwrap().to_owned();
    press(&mut harness, Key::F4);
    assert_eq!(state(harness.state()), None);
    harness.get_by_role_and_label(Role::Button, &first).click();
    harness.run_steps(3);
    assert_eq!(state(harness.state()), Some(first));
}

#[test]
fn a_pause_stops_the_clock_and_a_step_moves_it_by_one_frame() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open(folder.path());
    press(&mut harness, Key::Space);
    let paused = harness.state().clock.seconds;
    harness.get_by_label("On: pause");
    press(&mut harness, Key::Period);
    assert!((harness.state().clock.seconds - paused - 1.0 / 60.0).abs() < 1e-6);
    press(&mut harness, Key::Space);
    assert!(harness.state().clock.seconds > paused + 1.0 / 60.0 + 1e-6);
}

#[test]
fn a_dropped_model_replaces_the_crowd_and_a_broken_one_is_reported_in_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open(folder.path());
    std::fs::write(folder.path().join("broken.glb"), "glTF").unwrap();
    harness.input_mut().dropped_files.push(Arc::new(Dropped(folder.path().join("broken.glb"))));
    wait_for(&mut harness, "broken.glb");
    assert_eq!(harness.state().scene.name(0), "person");

    press(&mut harness, Key::Num2);
    harness.input_mut().dropped_files.push(Arc::new(Dropped(save(folder.path(), "beetle.glb", Plan::Hexapod))));
    wait_for(&mut harness, "Loaded beetle");
    assert_eq!((harness.state().scene.name(0), harness.state().pilot.picked()), ("beetle", None));
}

#[test]
fn no_key_builds_a_pipeline() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open(folder.path());
    let built = harness.state().scene.crowd.pipelines().built();
    for (key, times) in
        [(Key::F12, 3), (Key::F11, 4), (Key::F7, 1), (Key::F8, 1), (Key::F5, 1), (Key::F2, 2), (Key::F11, 4)]
    {
        (0..times).for_each(|_| press(&mut harness, key));
        assert_eq!(harness.state().scene.crowd.pipelines().built(), built, "{key:?}");
    }
    assert!(harness.state().effects.is_on(super::Effect::Ik));
}

#[test]
fn a_crowd_that_would_stall_the_gpu_in_full_detail_keeps_its_levels() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = open(folder.path());
    press(&mut harness, Key::F11);
    harness.get_by_label("Detail: off");
    harness.state_mut().scene.roles[0].triangles = super::MOST_FULL_TRIANGLES / 5;
    harness.state_mut().resize(6).unwrap();
    assert_eq!(harness.state().posing.detail_name(), "low");
    (0..3).for_each(|_| press(&mut harness, Key::F11));
    harness.get_by_label("Detail: low");
    wait_for(&mut harness, "could stall the GPU");
}

#[test]
fn a_viewer_that_moves_to_the_stand_in_holds_nothing_of_its_old_device() {
    let folder = tempfile::tempdir().unwrap();
    let model = save(folder.path(), "person.glb", Plan::Person);
    let arguments = crate::app::cli::Cli::parse_from(["throng", model.to_str().unwrap(), "--actors", "5"]).scene;
    let connect =
        |backends| Some((Gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle(), backends), None));
    let (gpu, instance, _) = Gpu::open(connect).unwrap();
    let mut viewer = Viewer::new(&gpu, Picture::FORMAT, &arguments.load().unwrap(), &arguments).unwrap();
    let (context, picture) = (egui::Context::default(), Picture::new(&gpu, [160, 90]).unwrap());
    crate::app::window::interface::dress(&context);
    viewer.shown.insert(super::Panel::Profile);
    viewer.posing.cycle(&mut viewer.scene.crowd);
    viewer.posing.cycle(&mut viewer.scene.crowd);
    context.run_ui(Default::default(), |ui| viewer.frame(&gpu, ui, &picture.view).unwrap()).textures_delta.clear();

    // wgpu drops a device's handler with the device.
    let alive = Arc::new(());
    let held = Arc::clone(&alive);
    gpu.device.on_uncaptured_error(Arc::new(move |_| _ = &held));
    gpu.lose();
    drop((gpu, picture, instance));
    assert_eq!(Arc::strong_count(&alive), 2);
    viewer.rebuild(&Gpu::stand_in().unwrap(), Picture::FORMAT).unwrap();
    assert_eq!(Arc::strong_count(&alive), 1);
}
