//! What the program can't do, it says in one message, with a remedy and no panic.

use std::process::{Command, Stdio};

use crate::program::{Folder, sign, sliding_sign};

#[track_caller]
pub fn assert_refused(command: &mut Command, words: &[&str]) -> Option<i32> {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?}: {}: {message}", output.status);
    assert!(output.stdout.is_empty() && message.matches("error:").count() == 1, "{command:?}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{command:?}: {words:?} aren't all in: {message}");
    output.status.code()
}

#[test]
fn every_command_names_a_missing_truncated_or_wrong_file_and_the_remedy() {
    let folder = Folder::with(&sliding_sign());
    let whole = std::fs::read(folder.path("model.glb")).unwrap();
    std::fs::write(folder.path("half.glb"), &whole[..whole.len() / 2]).unwrap();
    image::RgbImage::new(2, 2).save_with_format(folder.path("photo.glb"), image::ImageFormat::Png).unwrap();
    for command in ["", "render --out crowd.png", "inspect", "pose", "bench"] {
        for words in [
            ["absent.glb", "no such file", "Check the path"],
            ["half.glb", "cut short", "export it again"],
            ["photo.glb", "PNG image", ".glb"],
        ] {
            assert_eq!(assert_refused(&mut folder.command(&format!("{command} {}", words[0])), &words), Some(1));
        }
    }
    assert_eq!(folder.files(), ["half.glb", "model.glb", "photo.glb"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_with_no_adapter_is_told_what_to_install_and_can_still_inspect() {
    let folder = Folder::with(&sliding_sign());
    let driverless = |arguments: &str| {
        let mut command = folder.command(arguments);
        let lists = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
        command.envs(lists.map(|list| (list, folder.path("none.json")))).env_remove("WGPU_BACKEND");
        command
    };
    for command in ["", "render --out crowd.png", "pose", "bench"] {
        assert_refused(
            &mut driverless(&format!("{command} model.glb")),
            &["no graphics adapter", "mesa-vulkan-drivers"],
        );
    }
    assert_refused(driverless("pose model.glb").env("WGPU_BACKEND", "glide"), &["WGPU_BACKEND=\"glide\"", "Unset it"]);
    assert!(driverless("inspect model.glb").output().unwrap().status.success());
}

#[test]
fn a_bad_output_is_refused_before_any_model_is_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("folder.png")).unwrap();
    for (out, remedy) in [
        ("crowd.avi", ".gif or .mp4"),
        ("crowd", "ends in .png"),
        ("nowhere/crowd.png", "Make that folder"),
        ("folder.png", "is a folder"),
    ] {
        assert_refused(&mut folder.command(&format!("render absent.glb --out {out}")), &[out, remedy]);
    }
    assert_eq!(folder.files(), ["folder.png"]);
}

#[test]
fn a_bad_value_is_refused_with_what_would_do() {
    let folder = Folder::with(&sliding_sign());
    std::fs::write(folder.path("graph.toml"), "version = 1\n\nstaets = 3\n").unwrap();
    for (flags, words) in [
        ("--actors 1.5", ["--actors", "from 0 to"]),
        ("--actors 4000001", ["--actors", "4000000"]),
        ("--size 0x10", ["--size", "1920x1080"]),
        ("--size 999999x10", ["999999x10", "smaller --size"]),
        ("--time nan", ["--time", "from 0 to"]),
        ("--scale 1e30", ["model.glb", "Leave --scale out"]),
        ("--fps 10", ["required", "--seconds"]),
        ("--seconds 1 --frames 20..31", ["20..31", "only 0..30"]),
        ("--seconds 1e9", ["frames", "fewer --seconds"]),
        ("--play eats:2", ["\"eats\"", "Nearest: \"east\""]),
        ("--graph absent.toml", ["absent.toml", "no such file"]),
        ("--graph graph.toml", ["graph.toml", "line 3"]),
    ] {
        let code = assert_refused(&mut folder.command(&format!("render model.glb --out crowd.png {flags}")), &words);
        assert_eq!(code, Some(if flags.starts_with("--graph") { 1 } else { 2 }), "{flags}");
    }
    for (arguments, words) in [
        ("rendr model.glb", &["rendr", "nor a command"][..]),
        ("render model.glb --out crowd.avi", &["crowd.avi"]),
        ("render model.glb --out crowd.png --yaw 1,2", &["--yaw has 2 values"]),
        ("render model.glb --out crowd.png --retarget", &["--anim"]),
        ("bench model.glb --lod ultra", &["--lod", "off, low, medium, high"]),
        ("bench model.glb --clips 0,2", &["model.glb", "--clips", "\"west\""]),
        ("pose model.glb --clip east --blend west 2", &["--blend", "from 0 to 1"]),
        ("convert model.glb --out new.obj", &[".glb or .dae"]),
        ("convert model.glb --keep north --out new.glb", &["--keep"]),
    ] {
        assert_eq!(assert_refused(&mut folder.command(arguments), words), Some(2), "{arguments}");
    }
    assert_eq!(folder.files(), ["graph.toml", "model.glb"]);
}

#[test]
fn a_buffer_outside_the_models_folder_is_read_only_with_the_flag_that_the_message_names() {
    let folder = Folder::new();
    let corners: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    std::fs::write(folder.path("outside.bin"), bytemuck::bytes_of(&corners)).unwrap();
    let model = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "../outside.bin", "byteLength": 36}],
    });
    std::fs::create_dir(folder.path("inner")).unwrap();
    std::fs::write(folder.path("inner/model.gltf"), model.to_string()).unwrap();
    assert_refused(&mut folder.command("inspect inner/model.gltf"), &["outside.bin", "--allow-outside-files"]);
    assert_eq!(folder.json("inspect inner/model.gltf --allow-outside-files")["triangles"], 1);
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    let folder = Folder::with(&sign(1.0));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("inspect model.glb").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_slip_in_the_command_is_named() {
    let folder = Folder::new();
    assert_refused(&mut folder.command("rendr"), &["rendr"]);
    assert_refused(&mut folder.command("--profile inspect model.glb"), &["inspect", "Put the command first"]);
    assert_refused(&mut folder.command("inspect model.glb --profile"), &["--profile"]);
}

#[test]
fn too_many_models_or_files_of_clips_are_refused_before_any_is_read() {
    let folder = Folder::with(&sliding_sign());
    assert_refused(
        &mut folder.command(&format!("render {} --out crowd.png", "absent.glb ".repeat(257))),
        &["257", "256"],
    );
    std::fs::create_dir(folder.path("clips")).unwrap();
    (0..4097).for_each(|number| folder.write(&format!("clips/{number}.bvh"), ""));
    assert_refused(&mut folder.command("inspect model.glb --anim clips"), &["4097 files", "4096"]);
}
