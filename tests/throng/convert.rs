//! `throng convert`, and `--anim` on the other commands.

use serde_json::Value;
use throng::asset::Target;

use crate::corpus;
use crate::program::{Folder, sliding_sign};
use crate::refusals::assert_refused;

fn clip_names(report: &Value) -> Vec<&str> {
    report["clips"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap()).collect()
}

/// `hero.glb` has no clips. `clips/` has one file for each, and a file that is no model.
fn hero_and_clips() -> Folder {
    let (folder, mut hero) = (Folder::new(), sliding_sign());
    std::fs::create_dir(folder.path("clips")).unwrap();
    std::fs::write(folder.path("clips/notes.txt"), "").unwrap();
    for (clip, name) in std::mem::take(&mut hero.clips).into_iter().zip(["clips/Going East.GLB", "clips/west.glb"]) {
        let mut file = hero.clone();
        (file.clips, file.meshes) = (vec![clip], Vec::new());
        folder.save(name, &file);
    }
    folder.save("hero.glb", &hero);
    folder
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_skeleton_and_two_clips_become_one_valid_file_that_keeps_their_travel_or_their_speed() {
    let models = corpus::path("models/fbx/ozz_pab");
    let folder = Folder::new();
    for name in ["skeleton.fbx", "walk.fbx", "run.fbx"] {
        std::fs::copy(models.join(name), folder.path(name)).unwrap();
    }
    for (flags, share) in [("", 1.0), ("--in-place --simplify 0.5", 0.0)] {
        let printed = folder.run(&format!("convert skeleton.fbx walk.fbx run.fbx {flags} --out hero.glb")).0;
        let (report, hero) = (folder.json("inspect hero.glb"), throng::load(folder.path("hero.glb")).unwrap());
        assert_eq!(clip_names(&report), ["walk", "run"]);
        assert_eq!(report["triangles"].as_u64().unwrap() < 1420, share == 0.0);
        for (index, metres) in [1.425, 3.346].into_iter().enumerate() {
            let (clip, hips) = (&hero.clips[index], Target::Translation(hero.find_joint("Hips").unwrap()));
            let path = &clip.channels.iter().find(|channel| channel.target == hips).unwrap().values;
            assert!((path[0].distance(path[path.len() - 1]) - share * metres).abs() < 0.002);
            let speed = metres / clip.seconds();
            assert!((report["clips"][index]["speed"].as_f64().unwrap() - f64::from(speed)).abs() < 0.002);
            assert!(printed.contains(&format!("{speed:.3} /s  {}", clip.name)), "{printed}");
        }
        folder.validate("hero.glb");
    }
}

#[test]
fn anim_adds_a_folder_of_clips_wherever_a_model_is_loaded() {
    let folder = hero_and_clips();
    assert_eq!(clip_names(&folder.json("inspect hero.glb --anim clips")), ["Going East", "west"]);
    let pose = folder.json("pose hero.glb --anim clips/west.glb --clip west --time 12");
    assert_eq!(pose["joints"][1]["position"][0], -1.0);
}

#[test]
fn clips_and_channels_are_chosen_in_either_format() {
    let folder = hero_and_clips();
    for out in ["kept.glb", "kept.DAE"] {
        for (flags, moves) in [
            ("", true),
            ("--keep-channels foot+:translation", true),
            ("--keep-channels foot,rotation", false),
            ("--drop-channels top:scale", true),
            ("--drop-channels translation", false),
        ] {
            folder.run(&format!("convert hero.glb clips --keep east {flags} --out {out}"));
            let kept = throng::load(folder.path(out)).unwrap();
            assert_eq!(
                Vec::from_iter(kept.clips.iter().map(|it| (it.name.as_str(), it.moves()))),
                [("Going East", moves)]
            );
        }
    }
}

#[test]
fn a_skeleton_with_no_mesh_is_drawn_as_bones() {
    let folder = Folder::new();
    let text =
        "HIERARCHY ROOT a { CHANNELS 1 Xposition\nEnd Site { OFFSET 0 1 0 } } MOTION\nFrames: 1\nFrame Time: 1\n0";
    std::fs::write(folder.path("bone.bvh"), text).unwrap();
    let picture = folder.render("bone.bvh --actors 1");
    assert!(picture.pixels().filter(|pixel| u16::from(pixel[0]) > u16::from(pixel[2]) + 30).count() > 50);
    assert_eq!(folder.json("inspect bone.bvh")["vertices"], 0);
}

#[test]
fn what_cannot_be_converted_is_refused_and_the_old_file_stays() {
    let folder = hero_and_clips();
    let mut other = sliding_sign();
    other.skeleton.joints[1].name = "tail".into();
    folder.save("other.glb", &other);
    std::fs::write(folder.path("map.txt"), "tail top").unwrap();
    std::fs::write(folder.path("out.glb"), "old").unwrap();
    for (flags, words) in [
        ("other.glb", ["\"other.glb\": 1 of its 1 bones are not in \"hero.glb\" (tail)", "--retarget"]),
        ("other.glb --retarget", ["LeftUpLeg", "--bone-map"]),
        ("other.glb --bone-map map.txt", ["map.txt", "line 1"]),
        ("--retarget", ["--retarget", "--anim"]),
        ("clips --keep north", ["--keep", "\"west\""]),
        ("clips --drop-channels tpo:scale", ["--drop-channels", "\"top\""]),
        ("--simplify 0", ["--simplify", "above 0"]),
    ] {
        assert_refused(&mut folder.command(&format!("convert hero.glb {flags} --out out.glb")), &words);
    }
    assert_refused(&mut folder.command("convert hero.glb --out hero.fbx"), &["hero.fbx", ".glb or .dae"]);
    assert_eq!(std::fs::read(folder.path("out.glb")).unwrap(), b"old");
    std::fs::write(folder.path("map.txt"), "tail = top").unwrap();
    assert_eq!(clip_names(&folder.json("inspect hero.glb --anim other.glb --bone-map map.txt")), ["east", "west"]);
}
