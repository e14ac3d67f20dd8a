use fastrand::Rng;
use glam::{Quat, Vec4};

use super::*;
use crate::asset::{Channel, Character, Clip, Interpolation, Joint, Morph, Transform};

const SLIDE: Target = Target::Translation(0);
const KINDS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

fn slide(interpolation: Interpolation, times: &[f32], values: &[f32]) -> Clip {
    let values = values.iter().map(|&x| Vec4::X * x).collect();
    Clip::new("slide", vec![Channel { target: SLIDE, interpolation, times: times.to_vec(), values }])
}

fn keys(clip: &Clip) -> Vec<(f32, f32)> {
    let channel = &clip.channels[0];
    channel.times.iter().enumerate().map(|(key, &time)| (time, channel.key(key).x)).collect()
}

fn any_value(dice: &mut Rng) -> Vec4 {
    Vec4::from([(); 4].map(|()| dice.f32() - 0.5)).normalize()
}

fn any_target(dice: &mut Rng) -> Target {
    let joint = dice.usize(..2);
    [Target::Translation(joint), Target::Rotation(joint), Target::Scale(joint), Target::Morph(0)][dice.usize(..4)]
}

/// With every interpolation, single keys, jumps, and keys before time 0.
fn any_clip(dice: &mut Rng) -> Clip {
    let mut targets: Vec<_> = (0..dice.usize(..6)).map(|_| any_target(dice)).collect();
    targets.sort();
    targets.dedup();
    dice.shuffle(&mut targets);
    let channel = |target| {
        let mut times: Vec<_> = (0..dice.usize(1..7)).map(|_| f32::from(dice.i8(-2..12)) / 7.0).collect();
        times.sort_by(f32::total_cmp);
        let kind = dice.usize(..3);
        let values = (0..times.len() * [1, 1, 3][kind]).map(|_| any_value(dice)).collect();
        Channel { target, interpolation: KINDS[kind], times, values }
    };
    Clip::new("any", targets.into_iter().map(channel).collect())
}

fn any_character(dice: &mut Rng) -> Character {
    let mut character = Character { clips: vec![any_clip(dice), any_clip(dice)], ..Character::default() };
    character.skeleton.joints = [None, Some(0)].map(|parent| Joint::new("joint", parent, Transform::IDENTITY)).into();
    character.morphs.push(Morph { name: "smile".into(), joint: 0, rest: 0.0 });
    character
}

/// Some can't be made.
fn any_edit(history: &mut History, dice: &mut Rng) -> Result<(), EditError> {
    let index = dice.usize(..=history.character().clips.len());
    let clip = history.character().clips.get(index).cloned().unwrap_or_default();
    let all = clip.channels.iter().flat_map(|it| it.times.iter().map(|&time| (it.target, time)));
    let some: Vec<_> = all.filter(|_| dice.u8(..4) == 0).collect();
    let [time, other] = [(); 2].map(|()| clip.start + clip.seconds() * (1.2 * dice.f32() - 0.1));
    let (target, value) = (any_target(dice), any_value(dice));
    match dice.u8(..12) {
        0 => history.add_clip("", clip).map(drop),
        1 => history.add_clip("", any_clip(dice)).map(drop),
        2 => history.remove_clip("", index),
        kind => {
            let edited = history.edit(index, "", |clip| match kind {
                3 => set_key(clip, target, time, value),
                4 => some.iter().try_for_each(|&(target, time)| set_key(clip, target, time, value)),
                5 => spread_key(clip, target, time, value, 0.5),
                6 | 7 => move_keys(clip, &some, f32::from(dice.i8(-2..3)) / 7.0),
                8 => delete_keys(clip, &some),
                9 => trim(clip, time, other),
                10 => add_event(clip, "step", time),
                _ => {
                    clip.name.push('+');
                    clip.events.pop();
                    Ok(())
                }
            });
            edited.map(drop)
        }
    }
}

#[test]
fn any_run_of_edits_undoes_to_the_original_and_redoes_to_the_end() {
    // The debug form tells -0 from 0, which equality doesn't.
    let state = |history: &History| (history.revision(), format!("{:?}", history.character().clips));
    let (mut made, mut refused) = (0, 0);
    for seed in 0..300 {
        let dice = &mut Rng::with_seed(seed);
        let mut history = History::new(any_character(dice)).unwrap();
        let mut states = vec![state(&history)];
        for _ in 0..40 {
            if dice.u8(..6) == 0 && history.undo().is_some() {
                states.pop();
            } else if let Err(error) = any_edit(&mut history, dice) {
                assert!(!matches!(error, EditError::Invalid(_)), "seed {seed}: {error}");
                refused += 1;
            } else if history.revision() > states.last().unwrap().0 {
                states.push(state(&history));
                made += 1;
            }
            assert_eq!(&state(&history), states.last().unwrap(), "seed {seed}");
        }
        for expected in states.iter().rev().skip(1) {
            history.undo().unwrap();
            assert_eq!(&state(&history), expected, "seed {seed}");
        }
        assert_eq!(history.undo(), None);
        for expected in &states[1..] {
            history.redo().unwrap();
            assert_eq!(&state(&history), expected, "seed {seed}");
        }
    }
    assert!(made > 3000 && refused > 1000, "{made} made, {refused} refused");
}

#[test]
fn a_trimmed_clip_has_the_motion_that_it_had_in_that_range() {
    for seed in 0..500 {
        let dice = &mut Rng::with_seed(seed);
        let mut before = any_clip(dice);
        // A key of a rotation's spline must be of unit length, and the curve between keys is not.
        before
            .channels
            .retain(|it| !matches!((it.target, it.interpolation), (Target::Rotation(_), Interpolation::Cubic)));
        let (mut after, start, seconds) = (before.clone(), 2.0 * dice.f32() - 0.6, 0.1 + dice.f32());
        trim(&mut after, start, start + seconds).unwrap();
        assert!(after.start == before.start && (after.seconds() - seconds).abs() < 1e-6);
        for (old, new) in before.channels.iter().zip(&after.channels) {
            assert!(new.times.iter().all(|time| (after.start..=after.end).contains(time)), "seed {seed}");
            for since in [0.013, 0.37, 0.61, 0.987].map(|share| share * seconds) {
                let (was, is) = (old.sample((start + since).into()), new.sample((after.start + since).into()));
                assert!(was.distance(is).min(was.distance(-is)) < 1e-3, "seed {seed}: {was} became {is}");
            }
        }
    }
}

#[test]
fn trimming_the_end_keeps_the_other_keys_and_the_events_inside() {
    let mut clip = slide(Interpolation::Linear, &[0.1, 0.3, 1.0, 2.0], &[1.0, 2.0, 3.0, 5.0]);
    add_event(&mut clip, "kept", 0.7).and_then(|()| add_event(&mut clip, "cut", 1.9)).unwrap();
    trim(&mut clip, 0.1, 1.5).unwrap();
    assert_eq!(keys(&clip), [(0.1, 1.0), (0.3, 2.0), (1.0, 3.0), (1.5, 4.0)]);
    assert_eq!(Vec::from_iter(clip.events.iter().map(|it| (&*it.name, it.time))), [("kept", 0.7)]);
}

#[test]
fn a_key_added_to_a_spline_takes_its_slope() {
    // t³ has the value 8 and the slope 12 at t = 2.
    let mut clip = slide(Interpolation::Cubic, &[1.0, 3.0], &[0.0, 1.0, 3.0, 27.0, 27.0, 0.0]);
    set_key(&mut clip, SLIDE, 2.0, Vec4::X * 8.0).unwrap();
    let values = Vec::from_iter(clip.channels[0].values.iter().map(|value| value.x));
    assert_eq!(values, [0.0, 1.0, 3.0, 12.0, 8.0, 12.0, 27.0, 27.0, 0.0]);
}

#[test]
fn a_moved_key_passes_others_and_replaces_the_one_that_it_lands_on() {
    let mut clip = slide(Interpolation::Step, &[0.0, 1.0, 2.0, 3.0], &[10.0, 11.0, 12.0, 13.0]);
    move_keys(&mut clip, &[(SLIDE, 0.0)], 1.5).unwrap();
    assert_eq!(keys(&clip), [(1.0, 11.0), (1.5, 10.0), (2.0, 12.0), (3.0, 13.0)]);
    move_keys(&mut clip, &[(SLIDE, 1.0), (SLIDE, 2.0)], 1.0).unwrap();
    assert_eq!(keys(&clip), [(1.5, 10.0), (2.0, 11.0), (3.0, 12.0)]);
    delete_keys(&mut clip, &[(SLIDE, 2.0001)]).unwrap();
    assert_eq!(keys(&clip), [(1.5, 10.0), (3.0, 12.0)]);
    delete_keys(&mut clip, &[(SLIDE, 1.5), (SLIDE, 3.0)]).unwrap();
    assert_eq!((clip.channels.len(), clip.seconds()), (0, 3.0));
}

#[test]
fn a_spread_key_takes_near_keys_along_and_leaves_far_ones() {
    let mut clip = slide(Interpolation::Linear, &[0.0, 1.0, 2.0, 3.0, 5.0], &[1.0; 5]);
    spread_key(&mut clip, SLIDE, 2.0, Vec4::X * 5.0, 2.0).unwrap();
    assert_eq!(keys(&clip), [(0.0, 1.0), (1.0, 3.0), (2.0, 5.0), (3.0, 3.0), (5.0, 1.0)]);

    let (turn, tilt) = (Target::Rotation(0), Quat::from_rotation_x(1.0));
    [1.0, 2.0].into_iter().for_each(|time| set_key(&mut clip, turn, time, tilt.into()).unwrap());
    spread_key(&mut clip, turn, 2.0, (-tilt * Quat::from_rotation_y(0.8)).into(), 2.0).unwrap();
    let expected = [0.4, 0.8].map(|angle| Vec4::from(tilt * Quat::from_rotation_y(angle)));
    assert!(clip.channels[1].values.iter().zip(expected).all(|(value, expected)| value.distance(expected) < 1e-5));
}

#[test]
fn an_edit_that_is_refused_says_why_and_changes_nothing() {
    let before = slide(Interpolation::Linear, &[0.0, 1.0], &[0.0, 1.0]);
    let mut clip = before.clone();
    for (result, words) in [
        (set_key(&mut clip, SLIDE, 1.5, Vec4::X), "outside the clip"),
        (set_key(&mut clip, SLIDE, f32::NAN, Vec4::X), "outside the clip"),
        (set_key(&mut clip, SLIDE, 0.5, Vec4::NAN), "finite"),
        (set_key(&mut clip, Target::Rotation(0), 0.5, Vec4::ZERO), "not zero"),
        (move_keys(&mut clip, &[(SLIDE, 0.0), (SLIDE, 1.0)], 0.5), "outside the clip"),
        (delete_keys(&mut clip, &[(SLIDE, 0.0), (SLIDE, 0.5)]), "no key at 0.5"),
        (trim(&mut clip, 0.6, 0.5), "not before its start"),
        (trim(&mut clip, 0.0, 14_401.0), "limit is 14400"),
        (add_event(&mut clip, "late", 2.0), "outside the clip"),
    ] {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(words)), "{result:?}");
    }
    assert_eq!(clip, before);
    let mut history = History::new(any_character(&mut Rng::with_seed(1))).unwrap();
    let stray = history.edit(0, "", |clip| set_key(clip, Target::Scale(2), clip.start, Vec4::ONE));
    assert!(matches!(stray, Err(EditError::Invalid(_))) && history.undo_label().is_none());
}

#[test]
fn a_clip_with_a_broken_channel_or_another_rigs_joint_gives_errors_and_the_rest_pose() {
    use crate::asset::{Channel, Character, Clip, Interpolation, Target};
    let channel = |joint, keys| Channel {
        target: Target::Scale(joint),
        interpolation: Interpolation::Linear,
        times: vec![0.0],
        values: vec![glam::Vec4::ONE; keys],
    };
    let mut clip = Clip::new("broken", vec![channel(0, 0), channel(9, 1)]);
    assert!(super::pose_at(&Character::default(), &clip, f32::NAN).is_empty() && !clip.moves());
    assert!(super::trim(&mut clip, 0.0, 1.0).is_err() && super::delete_keys(&mut clip, &[]).is_err());
    assert!(super::set_key(&mut clip, Target::Scale(0), 0.0, glam::Vec4::ONE).is_err());
}
