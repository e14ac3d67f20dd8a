//! A baked file gives what baking gives, whatever has become of its cache.

use bytemuck::cast_slice;

use super::cache::{self, Cache};
use super::levels::stand_ins;
use super::{Baked, ClipFormat, to_baked_glb};
use crate::asset::{Character, Mesh, Morph};
use crate::fuzz::{self, damage};
use crate::pose::channel::{sample_clip, seek};
use crate::pose::random;
use crate::pose::rig::Rig;
use crate::{load_bytes, people, prepare};

const FORMATS: [ClipFormat; 2] = [ClipFormat::Float, ClipFormat::Packed];

fn baked(character: &Character) -> Character {
    load_bytes("baked", &to_baked_glb(character).unwrap()).unwrap()
}

fn person() -> Character {
    let mut person = people().remove(0);
    person.clips.truncate(3);
    baked(&person)
}

/// Whether the cache has the levels, and then each clip.
fn found(character: &Character, format: ClipFormat) -> Vec<bool> {
    let (cache, rig) = (Cache::of(character), Rig::new(character));
    let clips = character.clips.iter().map(|clip| cache.clip(clip, &rig, format).is_some());
    [cache.stand_ins().is_some()].into_iter().chain(clips).collect()
}

fn assert_bakes_as_without_a_cache(character: &Character, format: ClipFormat) {
    let [with, without] =
        [character, &Character { bake_cache: None, ..character.clone() }].map(|it| Baked::new(it, format).unwrap());
    assert!(with.clips == without.clips);
    assert!(cast_slice::<_, u8>(&with.mesh.vertices) == cast_slice::<_, u8>(&without.mesh.vertices));
    assert!(with.mesh.indices == without.mesh.indices && with.mesh.annex == without.mesh.annex);
    assert!(with.mesh.levels.iter().map(|it| it.error).eq(without.mesh.levels.iter().map(|it| it.error)));
}

#[test]
fn every_clip_and_level_is_found_and_is_what_baking_gives() {
    // The second has morphs and root motion.
    for character in [person(), baked(&random::character(3, 9))] {
        for format in FORMATS {
            assert!(!found(&character, format).contains(&false));
            assert_bakes_as_without_a_cache(&character, format);
        }
    }
}

#[test]
fn what_is_found_is_used() {
    let mut person = person();
    let (cache, mut swapped) = (Cache::of(&person), Vec::new());
    // Each entry gets the contents of the shortest, which is a packed clip.
    let shortest = cache.entries.values().map(|&(_, contents)| contents).min_by_key(|contents| contents.len()).unwrap();
    cache.entries.keys().for_each(|&key| cache::append_entry(&mut swapped, key, shortest));
    person.bake_cache = Some(swapped.into());
    let clips = Baked::new(&person, ClipFormat::Float).unwrap().clips;
    assert!(clips[1] == clips[3] && clips[3] == clips[5]);
}

#[test]
fn what_an_edit_outdates_is_made_again_and_the_rest_is_kept() {
    type Edit = fn(&mut Character);
    let edits: [(Edit, [bool; 4]); 6] = [
        (|it| it.clips[1].name = "stroll".into(), [true; 4]),
        (|it| it.clips[1].end /= 2.0, [false, true, false, true]),
        (|it| it.clips[2].channels.swap_remove(3).times.clear(), [false, true, true, false]),
        (|it| it.meshes[0].positions[0].y += 0.01, [false; 4]),
        (|it| it.materials[0].base_colour.x = 0.0, [false; 4]),
        (|it| prepare::turn(it, glam::Quat::from_rotation_y(1.0)).unwrap(), [false; 4]),
    ];
    let whole = person();
    for (edit, expected) in edits {
        let mut person = whole.clone();
        person.clips.iter_mut().for_each(|clip| clip.events.clear());
        edit(&mut person);
        assert_eq!(found(&person, ClipFormat::Float), expected);
    }
}

#[test]
fn a_cache_that_is_cut_short_or_has_a_wrong_bit_changes_nothing() {
    let mut character = baked(&random::character(3, 9));
    let whole = character.bake_cache.clone().unwrap();
    for at in (0..whole.len()).step_by(whole.len() / 23) {
        let mut flipped = whole.to_vec();
        flipped[at] ^= 4;
        for damaged in [&flipped[..], &whole[..at]] {
            character.bake_cache = Some(damaged.into());
            assert!(FORMATS.iter().any(|&format| found(&character, format).contains(&false)), "at {at}");
            assert_bakes_as_without_a_cache(&character, FORMATS[at % 2]);
        }
    }
}

#[test]
fn levels_that_would_cost_more_than_the_full_mesh_or_show_nothing_are_not_used() {
    type Edit = fn(&mut Vec<Mesh>);
    let edits: [(Edit, bool); 5] = [
        (|_| {}, true),
        (Vec::clear, false),
        (|it| it[0].indices = it[0].indices.repeat(1000), false),
        (|it| it[0].indices.truncate(3), false),
        (|it| it[0].morph_targets.resize(1000, Default::default()), false),
    ];
    let mut whole = people().remove(0);
    whole.morphs.push(Morph::new("unused", 0));
    for (edit, is_used) in edits {
        let (mut person, mut levels) = (whole.clone(), stand_ins(&whole));
        edit(&mut levels.levels[0].meshes);
        person.bake_cache = Some(cache::levels_entry(&person, &levels).into());
        assert_eq!(Cache::of(&person).stand_ins().is_some(), is_used);
    }
}

/// Other platforms round sines differently, and simplification turns that into other triangles.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_version_changes_with_what_is_baked() {
    let hash = xxhash_rust::xxh3::xxh3_64(&person().bake_cache.unwrap());
    assert_eq!((cache::VERSION, hash), (3, 11_399_763_851_895_511_670), "raise the version, and then note both here");
}

/// The damage comes with the right checksum, as it would from someone who means harm.
#[test]
fn fuzzed_bake_caches_are_refused_or_can_be_used() {
    let characters = [baked(&random::character(3, 9)), person()];
    fuzz::run("bake_caches", 300, |case| {
        let mut character = case.pick(&characters).clone();
        let mut entries =
            Vec::from_iter(Cache::of(&character).entries.iter().map(|(&key, entry)| (key, entry.1.to_vec())));
        entries.sort();
        let mut sealed = Vec::new();
        entries.iter().for_each(|(key, contents)| {
            cache::append_entry(&mut sealed, *key, &damage::bytes(contents, &mut case.dice))
        });
        character.bake_cache = Some(sealed.into());
        let (cache, rig, format) = (Cache::of(&character), Rig::new(&character), *case.pick(&FORMATS));
        for block in character.clips.iter().filter_map(|clip| cache.clip(clip, &rig, format)).flatten() {
            for (joint, phase) in
                (0..rig.joints.len() as u32).flat_map(|joint| [0, case.dice.u32(..), u32::MAX].map(|it| (joint, it)))
            {
                sample_clip(&seek(&block, phase), joint, &Default::default());
            }
        }
        cache.stand_ins().is_some_and(|levels| super::mesh::PackedMesh::new(&character, &rig, &levels).is_ok())
    });
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_real_model_has_the_same_coarser_meshes_once_it_is_pruned_and_baked() {
    for file in [
        "humanoids/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
        "khronos/CesiumMan/CesiumMan.glb",
        "khronos/Fox/Fox.glb",
    ] {
        let mut character = crate::load(crate::corpus::path(&format!("models/{file}"))).unwrap();
        let plain = stand_ins(&character);
        prepare::prune(&mut character).unwrap();
        let [plain, baked] = [plain, Cache::of(&baked(&character)).stand_ins().unwrap()].map(|stand_ins| {
            // A file names its meshes and numbers its bindings anew.
            let unnamed = |mesh| Mesh { name: String::new(), influences: Vec::new(), ..mesh };
            Vec::from_iter(
                stand_ins.levels.into_iter().map(|it| (it.error, Vec::from_iter(it.meshes.into_iter().map(unnamed)))),
            )
        });
        assert!(plain == baked, "{file}");
    }
}
