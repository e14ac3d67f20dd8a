//! Cal3D.

use std::{f32::consts::FRAC_1_SQRT_2 as HALF, fs};

use tempfile::TempDir;

use super::{others::*, sample::png, *};
use crate::fuzz::{self, damage};
use crate::load;

/// The child comes first. Both rest 1 up from their parents, along the file's z.
const SKELETON: &str = r#"<?xml version="1.0"?>
<HEADER MAGIC="XSF" VERSION="1000"/>
<SKELETON NUMBONES="9">
  <BONE ID="0" NAME="tip"><PARENTID>1</PARENTID><TRANSLATION>0 0 1</TRANSLATION><ROTATION>0 0 0 1</ROTATION>
    <LOCALTRANSLATION>0 0 -2</LOCALTRANSLATION><LOCALROTATION>0 0 0 1</LOCALROTATION></BONE>
  <BONE ID="1" NAME="base"><PARENTID>-1</PARENTID><TRANSLATION>0 0 1</TRANSLATION><ROTATION>0 0 0 1</ROTATION>
    <LOCALTRANSLATION>0 0 -1</LOCALTRANSLATION><LOCALROTATION>0 0 0 1</LOCALROTATION></BONE>
</SKELETON>"#;
const MATERIAL: &str = r#"<HEADER MAGIC="XRF" VERSION="900"/>
<MATERIAL><DIFFUSE>255 128 0 0</DIFFUSE><MAP>C:\maps\Flag.png</MAP></MATERIAL>"#;
const MESH: &str = r#"<MESH MAGIC="XMF" VERSION="1000"><SUBMESH MATERIAL="0">
  <VERTEX><POS>0 0 2</POS><NORM>0 -1 0</NORM><INFLUENCE ID="0">1</INFLUENCE></VERTEX>
  <VERTEX><POS>1 0 2</POS><NORM>0 -1 0</NORM><INFLUENCE ID="0">1</INFLUENCE></VERTEX>
  <VERTEX><POS>0 0 3</POS><NORM>0 -1 0</NORM><INFLUENCE ID="0">1</INFLUENCE></VERTEX>
  <FACE VERTEXID="0 2 1"/>
</SUBMESH></MESH>"#;
const ANIMATION: &str = r#"<ANIMATION MAGIC="XAF" VERSION="1000" DURATION="2"><TRACK BONEID="1">
  <KEYFRAME TIME="0"><TRANSLATION>0 0 1</TRANSLATION><ROTATION>0 0 0 1</ROTATION></KEYFRAME>
  <KEYFRAME TIME="1.5"><TRANSLATION>0 2 1</TRANSLATION><ROTATION>0.6 0 0 0.8</ROTATION></KEYFRAME>
</TRACK></ANIMATION>"#;
const CONFIG: &str = "# A flag\nskeleton=flag.xsf\nmesh = Flag.CMF\nmaterial=flag.xrf\nanimation=flag_wave.caf\n";

fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// [`SKELETON`].
fn binary_skeleton() -> Vec<u8> {
    let bone = |name: &[u8; 4], height: f32, links: &[i32]| {
        let places = [1.0, -height].map(|z| floats(&[0.0, 0.0, z, 0.0, 0.0, 0.0, 1.0])).concat();
        [integers(&[4]), name.to_vec(), places, integers(links)].concat()
    };
    [b"CSF\0".to_vec(), integers(&[700, 2]), bone(b"tip\0", 2.0, &[1, 0]), bone(b"base", 1.0, &[-1, 1, 0])].concat()
}

/// [`MATERIAL`].
fn binary_material() -> Vec<u8> {
    [b"CRF\0".to_vec(), integers(&[700, 0, 0x80ff, 0, 0, 1, 9]), b"flag.png\0".to_vec()].concat()
}

/// [`MESH`], with a spring.
fn binary_mesh(version: i32) -> Vec<u8> {
    let vertex = |[x, z]: [f32; 2]| {
        [floats(&[x, 0.0, z, 0.0, -1.0, 0.0]), integers(&[-1, 0, 1, 0]), floats(&[1.0, 0.3])].concat()
    };
    let vertices = [[0.0, 2.0], [1.0, 2.0], [0.0, 3.0]].map(vertex).concat();
    [b"CMF\0".to_vec(), integers(&[version, 1, 0, 3, 1, 0, 1, 0]), vertices, integers(&[0, 1, 0, 0, 0, 2, 1])].concat()
}

/// The base holds what is stored as a quarter turn about x.
fn binary_animation(version: i32, flags: &[i32]) -> Vec<u8> {
    let key = floats(&[0.0, 0.0, 0.0, 1.0, HALF, 0.0, 0.0, HALF]);
    [b"CAF\0".to_vec(), integers(&[version]), floats(&[2.0]), integers(&[&[1], flags, &[1, 1]].concat()), key].concat()
}

fn flag() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let texts =
        [("flag.cfg", CONFIG), ("flag.xsf", SKELETON), ("flag.xrf", MATERIAL)].map(|(name, it)| (name, it.into()));
    let others =
        [("flag.cmf", binary_mesh(700)), ("flag_wave.caf", binary_animation(700, &[])), ("flag.png", png(2, 1, 255))];
    texts.into_iter().chain(others).for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn with(folder: &TempDir, name: &str, bytes: &[u8]) -> Result<Character, crate::ImportError> {
    fs::write(folder.path().join(name), bytes).unwrap();
    load(folder.path().join("flag.cfg"))
}

#[test]
fn it_is_stood_up_and_its_rotations_turn_the_other_way() {
    let flag = load(flag().path().join("flag.cfg")).unwrap();
    assert_near(&posed(&flag, None), &[[0.0, 2.0, 0.0], [1.0, 2.0, 0.0], [0.0, 3.0, 0.0]]);
    // Minus a quarter turn about x takes the file's z to its y, which is our -z.
    assert_near(&[joint(&flag, "tip", Some(1.0))], &[[0.0, 1.0, -1.0]]);
    assert_eq!((flag.clips[0].name.as_str(), flag.clips[0].end), ("flag_wave", 2.0));
    assert_eq!(flag.materials[0].base_colour_texture, Some(0));
    assert_warned(&flag, &["cloth"]);
}

#[test]
fn xml_and_binary_give_the_same_parts() {
    let folder = flag();
    let binary = load(folder.path().join("flag.cfg")).unwrap();
    assert_eq!(with(&folder, "flag.cmf", MESH.as_bytes()).unwrap().meshes, binary.meshes);
    assert_eq!(with(&folder, "flag.xsf", &binary_skeleton()).unwrap().skeleton, binary.skeleton);
    assert_eq!(with(&folder, "flag.xrf", &binary_material()).unwrap().materials, binary.materials);
}

#[test]
fn a_part_opens_the_model_around_it() {
    let folder = flag();
    let whole = load(folder.path().join("flag.cfg")).unwrap();
    for _ in ["with the cfg", "and without"] {
        for part in ["flag.xsf", "flag_wave.caf"] {
            let found = load(folder.path().join(part)).unwrap();
            assert_eq!(
                (&found.skeleton, &found.clips, posed(&found, None)),
                (&whole.skeleton, &whole.clips, posed(&whole, None))
            );
        }
        fs::remove_file(folder.path().join("flag.cfg")).ok();
    }
    fs::remove_file(folder.path().join("flag.xsf")).unwrap();
    assert_refused(load(folder.path().join("flag.cmf")), "no skeleton beside it");
}

#[test]
fn a_version_that_is_not_read_is_named() {
    let folder = flag();
    assert!(with(&folder, "flag_wave.caf", &binary_animation(1200, &[0])).is_ok());
    assert_refused(with(&folder, "flag_wave.caf", &binary_animation(1200, &[1])), "1200 with compressed keys");
    assert_refused(with(&folder, "flag.cmf", &binary_mesh(919)), "\"Flag.CMF\", but it needs \"Cal3D version 919\"");
    assert_refused(with(&folder, "flag.xsf", SKELETON.replace("1000", "1300").as_bytes()), "Cal3D version 1300");
}

#[test]
fn any_way_of_saving_it_gives_the_same() {
    let folder = flag();
    let clean = load(folder.path().join("flag.cfg")).unwrap();
    for (name, text) in [("flag.cfg", CONFIG), ("flag.xsf", SKELETON), ("flag.xrf", MATERIAL)] {
        resaved(text).iter().for_each(|bytes| assert_eq!(with(&folder, name, bytes).unwrap(), clean, "{name}"));
    }
}

#[test]
fn stated_counts_are_refused_before_their_items_are_read() {
    for (name, mut bytes, at, what) in [
        ("flag.xsf", binary_skeleton(), 8, "joints"),
        ("flag.cmf", binary_mesh(700), 16, "vertices"),
        ("flag.cmf", binary_mesh(700), 20, "triangles"),
        ("flag_wave.caf", binary_animation(700, &[]), 20, "keys"),
    ] {
        bytes[at + 3] = 0x10;
        assert_refused(with(&flag(), name, &bytes), what);
    }
}

#[test]
#[cfg(unix)]
fn a_part_outside_the_folder_is_not_read() {
    let (folder, elsewhere) = (flag(), flag());
    let outside = elsewhere.path().join("other.xsf");
    fs::write(&outside, SKELETON).unwrap();
    std::os::unix::fs::symlink(&outside, folder.path().join("link.xsf")).unwrap();
    let paths =
        [outside.display().to_string(), format!("other.xsf\npath={}", elsewhere.path().display()), "link.xsf".into()];
    for path in paths {
        let config = format!("skeleton={path}");
        assert_refused(with(&folder, "flag.cfg", config.as_bytes()), "outside the model's folder");
    }
}

#[test]
fn a_root_that_overflows_when_it_is_stood_up_is_placed() {
    let huge = |text: &str| text.replace("<TRANSLATION>0 0 1<", "<TRANSLATION>3.4e38 0 1<");
    assert_refused(with(&flag(), "flag.xsf", huge(SKELETON).as_bytes()), "bone \"base\": its place is not a number");
    let waving = with(&flag(), "flag_wave.caf", huge(ANIMATION).as_bytes()).unwrap();
    assert!(waving.warnings.iter().any(|warning| warning.contains("keys that were not numbers")));
}

#[test]
fn a_part_that_is_cut_short_is_refused() {
    for (name, whole) in [
        ("flag.xsf", SKELETON.into()),
        ("Flag.CMF", MESH.into()),
        ("Flag.CMF", binary_mesh(700)),
        ("flag_wave.caf", binary_animation(700, &[])),
    ] {
        let folder = flag();
        fs::write(folder.path().join("flag.cfg"), CONFIG.replace(name, "damaged")).unwrap();
        assert_cuts_are_noticed(&whole, [500, 0], |bytes| with(&folder, "damaged", bytes));
    }
}

#[test]
fn fuzzed_cal3d_is_refused_or_usable() {
    let parts = [
        ("flag.xsf", SKELETON, binary_skeleton()),
        ("Flag.CMF", MESH, binary_mesh(700)),
        ("flag.xrf", MATERIAL, binary_material()),
        ("flag_wave.caf", ANIMATION, binary_animation(1200, &[0])),
    ];
    fuzz::run("cal3d", 1000, |case| {
        let (name, text, binary) = case.pick(&parts);
        let (way, mut config) = (case.dice.u8(..8), CONFIG.replace(name, "damaged").into_bytes());
        let bytes = match way {
            0 => {
                config = damage::text(str::from_utf8(&config).unwrap(), &mut case.dice);
                binary.clone()
            }
            1..5 => damage::text(text, &mut case.dice),
            _ => damage::bytes(binary, &mut case.dice),
        };
        parts.iter().for_each(|(name, _, binary)| drop(case.save(name, binary)));
        let (model, part) = (case.save("damaged.cfg", config), case.save("damaged", bytes));
        survives(load(if case.dice.u8(..8) == 0 { part } else { model }), &mut case.dice)
    });
}
