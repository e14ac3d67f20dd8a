//! The other files that a model names.

use std::{fs, path::PathBuf};

use serde_json::json;

use super::{sample::*, *};
use crate::{ImportError, ImportOptions, load, load_bytes};

/// A temporary folder, with the model in `model/`.
struct Site(tempfile::TempDir);

impl Site {
    fn with(path: &str, bytes: &[u8]) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        fs::create_dir(site.path("model")).unwrap();
        fs::create_dir_all(site.path(path).parent().unwrap()).unwrap();
        fs::write(site.path(path), bytes).unwrap();
        site
    }

    fn path(&self, inside: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(inside)
    }

    fn load_buffer(&self, uri: &str, options: &ImportOptions) -> Result<Character, ImportError> {
        fs::write(self.path("model/hero.gltf"), Sample::triangle().gltf(uri)).unwrap();
        options.load(self.path("model/hero.gltf"))
    }

    fn load_texture(&self, uri: &str) -> Character {
        fs::write(self.path("model/hero.glb"), Sample::textured(json!({"uri": uri})).glb()).unwrap();
        load(self.path("model/hero.glb")).unwrap()
    }
}

#[test]
fn a_texture_is_found_however_its_path_is_written() {
    for (stored, uri) in [
        ("Maps/peau é 1.png", "Maps/peau%20%C3%A9%201.png"),
        ("Maps/peau é 1.png", "./Maps/peau é 1.png"),
        ("Maps/peau é 1.png", "maps\\PEAU É 1.PNG"),
        ("Maps/skin.png", "Maps/../Maps//skin.png"),
        ("Maps/skin.png", "../model/Maps/skin.png"),
        ("Maps/skin.png", "C:\\Users\\Ann\\Maps\\skin.png"),
        ("100%25.png", "100%25.png"),
        ("50% #1.png", "50% #1.png"),
        ("skin.png", "/home/ann/art/skin.png"),
        ("skin.png", "file:///C:/art/skin.png"),
        ("skin.png", "..\\..\\art\\skin.png"),
        ("skin.png", "gone/skin.png"),
        ("Textures/skin.png", "D:/skin.png"),
    ] {
        let character = Site::with(&format!("model/{stored}"), &png(1, 1, 255)).load_texture(uri);
        assert_eq!((character.textures.len(), character.warnings), (1, vec![]), "{uri}");
    }
}

#[test]
fn a_file_outside_the_folder_is_read_only_when_that_is_allowed() {
    let site = Site::with("model-data/hero.bin", &Sample::triangle().binary);
    let absolute = site.path("model-data/hero.bin").to_str().unwrap().to_owned();
    for uri in ["../model-data/hero.bin", "..\\model-data\\hero.bin", "%2e%2e%2fmodel-data/hero.bin", &absolute] {
        assert_refused(site.load_buffer(uri, &ImportOptions::new()), "outside the model's folder");
        let allowed = site.load_buffer(uri, &ImportOptions::new().allow_outside_files(true));
        assert_near(&posed(&allowed.unwrap(), None), &TRIANGLE);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_counts_as_outside() {
    let site = Site::with("elsewhere/hero.bin", &Sample::triangle().binary);
    std::os::unix::fs::symlink(site.path("elsewhere"), site.path("model/data")).unwrap();
    assert_refused(site.load_buffer("data/hero.bin", &ImportOptions::new()), "outside the model's folder");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_instead_of_waited_on() {
    let site = Site::with("unused", &[]);
    assert!(std::process::Command::new("mkfifo").arg(site.path("model/pipe")).status().unwrap().success());
    assert_refused(site.load_buffer("pipe", &ImportOptions::new()), "not a regular file");
    assert_refused(load(site.path("model/pipe")), "not a regular file");
}

#[test]
fn a_url_is_never_opened() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/hero.bin", server.local_addr().unwrap());
    let site = Site::with("model/hero.bin", &Sample::triangle().binary);
    assert_refused(site.load_buffer(&url, &ImportOptions::new().allow_outside_files(true)), "it is a URL");
    assert_warned(&site.load_texture(&url), &["it is a URL"]);
    assert!(server.accept().is_err());
}

#[test]
fn a_missing_short_or_unfetched_buffer_is_named() {
    let load = |bytes: &[u8], uri| Site::with("model/hero.bin", bytes).load_buffer(uri, &ImportOptions::new());
    assert_refused(load(&[], "other.bin"), "it needs \"other.bin\", but there is no such file");
    assert_refused(
        load(&[0; 35], "hero.bin"),
        "\"hero.bin\", but it is cut short: it has 35 bytes, and should have 36",
    );
    assert_refused(load(b"version https://git-lfs.github.com/spec/v1\n", "hero.bin"), "git lfs pull");
}

#[test]
fn bytes_reach_other_files_only_through_a_given_folder() {
    let site = Site::with("model/hero.bin", &Sample::triangle().binary);
    let text = Sample::triangle().gltf("hero.bin");
    let name = site.path("model/hero.gltf");
    assert_refused(load_bytes(name.to_str().unwrap(), text.as_bytes()), "no folder to look in");
    let character = ImportOptions::new().folder(site.path("model")).load_bytes("hero.gltf", text.as_bytes()).unwrap();
    assert_eq!((character.name.as_str(), character.meshes.len()), ("hero", 1));
}

#[test]
fn a_data_uri_may_be_wrapped_unpadded_or_percent_encoded() {
    let mut sample = Sample::triangle();
    sample.binary.push(0);
    let plain = data_uri(&sample.binary);
    let escaped: String = sample.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    let wrapped = format!("{}\r\n{}", &plain[..50], &plain[50..]);
    for uri in [wrapped, plain.replace('=', ""), plain.replace('=', "%3D"), format!("data:,{escaped}")] {
        assert_near(&posed(&load_bytes("a", sample.gltf(&uri).as_bytes()).unwrap(), None), &TRIANGLE);
    }
    assert_refused(load_bytes("a", sample.gltf("data:;base64,!").as_bytes()), "buffers[0]: its data URI is damaged");
}

#[test]
#[cfg(all(unix, feature = "fbx", feature = "collada"))]
fn the_textures_of_fbx_and_collada_stay_inside_the_folder_too() {
    let site = Site::with("elsewhere/secret.png", &png(1, 1, 255));
    let secret = site.path("elsewhere/secret.png");
    std::os::unix::fs::symlink(&secret, site.path("model/link.png")).unwrap();
    for path in [secret.to_str().unwrap(), "../elsewhere/secret.png", "link.png"] {
        let fbx = include_str!("face.fbx").replace("D:\\Art\\Maps\\Skin.PNG", path).replace("..\\Maps\\Skin.PNG", path);
        for text in [fbx, include_str!("arm.dae").replace("file:///C:/Art/Maps/Skin%20Tone.TGA", path)] {
            fs::write(site.path("model/hero"), text).unwrap();
            assert_warned(&load(site.path("model/hero")).unwrap(), &["outside the model's folder"]);
            let allowed = ImportOptions::new().allow_outside_files(true).load(site.path("model/hero"));
            assert_eq!(allowed.unwrap().textures.len(), 1);
        }
    }
}
