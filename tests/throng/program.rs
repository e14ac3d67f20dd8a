//! Runs the program in a folder of its own, on models that are simple enough to check a picture against.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::RgbImage;
use tempfile::TempDir;
use throng::Character;
use throng::asset::{Binding, Channel, Clip, Influences, Interpolation, Joint, Material, Mesh, Target, Transform};
use throng::glam::{Affine3A, Vec2, Vec3, Vec4};

/// A working folder. If its test fails it is kept, with the pictures in it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// With a model in it as `model.glb`.
    pub fn with(model: &Character) -> Self {
        let folder = Self::new();
        folder.save("model.glb", model);
        folder
    }

    pub fn save(&self, name: &str, model: &Character) {
        std::fs::write(self.path(name), throng::to_glb(model).unwrap()).unwrap();
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, with no display and with arguments that are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// What a run that succeeds prints to standard output, and to standard error.
    pub fn run(&self, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{arguments}: {status}: {stderr}");
        (stdout, stderr)
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).0).unwrap()
    }

    /// What one of the Python scripts beside this file prints, as JSON.
    pub fn peer(&self, script: &str, arguments: &[&str]) -> serde_json::Value {
        let (root, mut python) = (Path::new(env!("CARGO_MANIFEST_DIR")), Command::new("python3"));
        python.current_dir(self.0.path()).env("PYTHONPATH", root.join("target/python"));
        let output = python.arg(root.join("tests/throng").join(script)).args(arguments).output().unwrap();
        assert!(output.status.success(), "it needs scripts/install-peers: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Has the Khronos validator check a file.
    pub fn validate(&self, name: &str) {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/validate-gltf.js");
        let validator = Command::new("node").arg(script).arg(self.path(name)).output().unwrap();
        assert!(validator.status.success(), "{validator:?}");
    }

    /// A small picture.
    pub fn render(&self, arguments: &str) -> RgbImage {
        let name = format!("{}.png", self.files().len());
        self.run(&format!("render {arguments} --size 240x160 --out {name}"));
        self.picture(&name)
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.disable_cleanup(true);
            eprintln!("the test's files are in {}", self.0.path().display());
        }
    }
}

/// A red square and a blue one, which face +Z. They are modelled in one place, and the rest pose puts blue on top.
pub fn sign(side: f32) -> Character {
    let mut sign = Character::default();
    let lifted = Transform { translation: Vec3::Y * side, ..Transform::IDENTITY };
    sign.skeleton.joints = vec![Joint::new("foot", None, Transform::IDENTITY), Joint::new("top", Some(0), lifted)];
    for (joint, colour) in [Vec3::X, Vec3::Z].into_iter().enumerate() {
        let (mut material, mut mesh) = (Material::default(), Mesh::default());
        (material.base_colour, material.unlit) = (colour.extend(1.0), true);
        mesh.positions =
            [[-0.5, 0.0], [0.5, 0.0], [0.5, 1.0], [-0.5, 1.0]].map(|[x, y]| Vec3::new(x, y, 0.0) * side).into();
        (mesh.material, mesh.indices) = (joint, vec![0, 1, 2, 0, 2, 3]);
        mesh.influences = vec![Influences::rigid(joint as u16); 4];
        sign.bindings.push(Binding { joint, inverse_bind: Affine3A::IDENTITY });
        sign.materials.push(material);
        sign.meshes.push(mesh);
    }
    sign
}

/// A [`sign`] of 1 m squares. From 10 s to 12 s, `east` slides the blue one from x = 0.5 to 1. `west` mirrors that.
pub fn sliding_sign() -> Character {
    let mut sign = sign(1.0);
    for (name, x) in [("east", 1.0), ("west", -1.0)] {
        let values = vec![Vec4::new(0.5 * x, 1.0, 0.0, 0.0), Vec4::new(x, 1.0, 0.0, 0.0)];
        let (target, interpolation) = (Target::Translation(1), Interpolation::Linear);
        sign.clips.push(Clip::new(name, vec![Channel { target, interpolation, times: vec![10.0, 12.0], values }]));
    }
    sign
}

pub const RED: usize = 0;
pub const BLUE: usize = 2;

/// How many pixels are strongly of one channel's colour, and their middle, from the top left.
pub fn patch(picture: &RgbImage, channel: usize) -> (usize, Vec2) {
    let stands_out = |pixel: [u8; 3]| (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 2);
    let found = picture.enumerate_pixels().filter(|(.., pixel)| pixel[channel] > 150 && stands_out(pixel.0));
    let places: Vec<Vec2> = found.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect();
    (places.len(), places.iter().sum::<Vec2>() / places.len() as f32)
}
