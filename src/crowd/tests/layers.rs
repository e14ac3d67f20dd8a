//! Many tracks at once, against values worked out on paper.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::stage::Stage;
use super::toys::{chain, linear};
use crate::asset::{Character, Clip, Target, Transform};
use crate::graph::{Layer, Play};

const REST: Transform =
    Transform { translation: Vec3::X, rotation: Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), scale: Vec3::splat(2.0) };

/// One joint. "still" has no channel, "shrunk" holds its scale at 0, and "grow" takes it from 4 to 6 while it rises from 1 to 3.
fn balloon() -> Character {
    let grow = vec![
        linear(Target::Scale(0), &[(0.0, Vec4::splat(4.0)), (1.0, Vec4::splat(6.0))]),
        linear(Target::Translation(0), &[(0.0, Vec4::Y), (1.0, 3.0 * Vec4::Y)]),
    ];
    let shrunk = vec![linear(Target::Scale(0), &[(0.0, Vec4::ZERO)])];
    let clips = vec![Clip::new("still", Vec::new()), Clip::new("shrunk", shrunk), Clip::new("grow", grow)];
    Character { clips, ..chain(&[("balloon", REST)]) }
}

type Sort = fn(Play) -> Layer;

/// Its palette with some base tracks, each a clip and a weight, and half of a layer. All are at their ends.
fn posed(stage: &mut Stage, base: &[(&str, f32)], layer: Option<(Sort, &str)>) -> Affine3A {
    let (kind, actor) = stage.cast(&balloon());
    let play = |name: &str| Play::new(stage.crowd.clip(kind, name).unwrap()).hold().start_at(1.0);
    let plays = Vec::from_iter(base.iter().map(|&(name, weight)| play(name).weight(weight)));
    let layer = layer.map(|(sort, name)| sort(play(name).weight(0.5)));
    let mut own = stage.crowd.actor(actor).unwrap();
    own.blend(&plays, 0.0).unwrap();
    layer.into_iter().for_each(|layer| _ = own.layer(0, layer, 0.0).unwrap());
    stage.palettes(&[actor], 0.0)[0][0]
}

#[test]
fn what_a_clip_leaves_out_counts_as_the_rest_pose_in_blends_and_in_each_sort_of_layer() {
    for mut stage in Stage::each() {
        let mut check = |base: &[(&str, f32)], layer, translation: [f32; 2], scale: f32| {
            let expected = Transform {
                translation: Vec3::new(translation[0], translation[1], 0.0),
                scale: Vec3::splat(scale),
                ..REST
            };
            let found = posed(&mut stage, base, layer);
            assert!(found.abs_diff_eq(expected.to_affine(), 1e-5), "{base:?}: {found}");
        };
        check(&[("still", 0.5), ("shrunk", 0.25), ("grow", 0.25)], None, [0.75, 0.75], 2.5);
        check(&[("grow", 1.0)], Some((Layer::replace, "still")), [0.5, 1.5], 4.0);
        check(&[("shrunk", 1.0)], Some((Layer::replace, "grow")), [0.5, 1.5], 3.0);
        check(&[("still", 1.0)], Some((Layer::add, "grow")), [1.0, 1.0], 2.5);
        check(&[("still", 1.0)], Some((Layer::add_from_rest, "grow")), [0.5, 1.5], 4.0);
        check(&[("grow", 1.0)], Some((Layer::add, "shrunk")), [0.0, 3.0], 6.0);
    }
}

#[test]
fn a_scale_that_every_track_has_at_0_is_exactly_0() {
    let base = [("shrunk", 0.1), ("shrunk", 0.7), ("shrunk", 0.3)];
    let found = posed(&mut Stage::new(), &base, Some((Layer::add, "still")));
    assert_eq!(found.matrix3, glam::Mat3A::ZERO);
}
