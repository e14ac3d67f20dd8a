//! Loading, changing and dropping models.

use std::path::{Path, PathBuf};

use bevy::asset::LoadState;
use bevy::prelude::*;
use throng_bevy::throng::people;
use throng_bevy::{Actor, InCrowd, Model, ModelSettings, Throng, ThrongPlugin};

use crate::stage::{self, PERSON, Stage};

/// With a person in a folder of its own, and some files beside it.
fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(root.join("cast")).unwrap();
    std::fs::copy(stage::people().join(PERSON), root.join("cast").join(PERSON)).unwrap();
    files.iter().for_each(|(file, bytes)| std::fs::write(root.join("cast").join(file), bytes).unwrap());
    root
}

/// In an app with no renderer, as a server is.
fn load(root: &Path, file: &str, graph: Option<&'static str>) -> Result<Model, String> {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: root.display().to_string(), ..default() };
    app.add_plugins((MinimalPlugins, assets, ThrongPlugin::default()));
    app.finish();
    let server = app.world().resource::<AssetServer>().clone();
    let with_graph = move |settings: &mut ModelSettings| settings.graph = graph.map(Into::into);
    let model: Handle<Model> = server.load_builder().with_settings(with_graph).load(format!("cast/{file}"));
    app.world_mut().spawn(Actor(model.clone()));
    for _ in 0..30_000 {
        app.update();
        match server.load_state(&model) {
            LoadState::Loaded => return Ok(app.world().resource::<Assets<Model>>().get(&model).unwrap().clone()),
            LoadState::Failed(error) => return Err(error.to_string()),
            _ => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    }
    panic!("{file} neither loaded nor failed");
}

#[test]
fn a_graph_is_read_from_beside_the_model() {
    let root = folder("graph", &[("fan.toml", b"version = 1\n[[state]]\nname = \"glad\"\nclip = \"cheer\"\n")]);
    let model = load(&root, PERSON, Some("fan.toml")).unwrap();
    assert_eq!(Vec::from_iter(model.graph().unwrap().states()), ["glad"]);
}

#[test]
fn bad_files_fail_to_load_and_say_why() {
    let person = std::fs::read(stage::people().join(PERSON)).unwrap();
    let graph = b"version = 1\n[[state]]\nname = \"a\"\nclip = \"somersault\"\n";
    let root = folder("bad", &[("cut.glb", &person[..1000]), ("empty.glb", b""), ("wrong.toml", graph)]);
    for (file, graph, words) in [
        ("cut.glb", None, "cut.glb"),
        ("empty.glb", None, "empty"),
        (PERSON, Some("wrong.toml"), "somersault"),
        (PERSON, Some("absent.toml"), "absent.toml"),
    ] {
        let error = load(&root, file, graph).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_changed_model_shows_on_its_actors() {
    let mut stage = Stage::new();
    let [model, other] = [PERSON, "person-4.glb"].map(|file| stage.load(file));
    let entity = stage.spawn(&other, Transform::from_xyz(0.5, 0.0, 0.0));
    let expected = stage.picture();
    stage.insert(entity, Actor(model.clone()));
    assert!(stage.picture().changes(&expected).len() > 500);

    let mut models = stage.world().resource_mut::<Assets<Model>>();
    let replacement = models.get(&other).unwrap().clone();
    models.insert(&model, replacement).unwrap();
    let former = stage.id(entity);
    stage.wait_until(|world| world.get::<InCrowd>(entity).unwrap().id() != former);
    assert_eq!(stage.picture().changes(&expected), []);
    assert_eq!((stage.throng().len(), stage.errors()), (1, vec![]));
}

#[test]
fn a_model_leaves_the_gpu_with_its_last_handle() {
    let mut stage = Stage::new();
    let model = stage.world().add_asset(Model::new(&people()[0]).unwrap());
    let (id, entity) = (model.id(), stage.spawn(&model, ()));
    drop(model);
    stage.settle();
    let (kind, held) = (stage.world().get::<InCrowd>(entity).unwrap().kind(), stage.throng().gpu_bytes());
    stage.world().despawn(entity);
    stage.wait_until(|world| world.resource::<Throng>().kind(id).is_none());
    stage.settle();
    assert!(stage.throng().character(kind).is_err() && stage.throng().gpu_bytes() < held);
    assert_eq!(stage.errors(), []);
}
