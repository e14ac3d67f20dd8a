//! Picking through the index gives what visiting every piece of every actor does.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3, Quat, Vec2, Vec3, Vec4};

use super::stage::Stage;
use super::toys::{KNIGHT, at, chain, linear, real, slider};
use crate::asset::{Bounds, Character, Clip, Target, Transform};
use crate::doctor::monkey::{EVERY_TRICK, Monkey};
use crate::graph::{Layer, Play};
use crate::pose::random::vector;
use crate::pose::shape::corners;
use crate::{ActorId, Crowd, Ground, Limb, Lod, Placement, TwoBoneIk, View};

/// The vertices of one part that one joint moves.
struct Piece {
    actor: ActorId,
    to_world: DAffine3,
    around: Bounds,
}

/// From the characters' own meshes, and whole poses.
fn every_piece(crowd: &Crowd, actors: &[ActorId]) -> Vec<Piece> {
    let pieces_of = |&actor: &ActorId| {
        let (character, mut boxes) = (crowd.character(crowd.actor_kind(actor).unwrap()).unwrap(), BTreeMap::new());
        for mesh in &character.meshes {
            for (vertex, influences) in mesh.influences.iter().enumerate() {
                for binding in influences.iter().map(|(binding, _)| character.bindings[binding]) {
                    let point = binding.inverse_bind.transform_point3(mesh.positions[vertex]);
                    let moves = mesh.morph_targets.iter().filter_map(|target| target.positions.get(vertex));
                    let moves = moves.map(|&offset| binding.inverse_bind.transform_vector3(offset));
                    let own = moves.fold(Bounds { min: point, max: point }, |Bounds { min, max }, offset| Bounds {
                        min: min + offset.min(Vec3::ZERO),
                        max: max + offset.max(Vec3::ZERO),
                    });
                    let all = boxes.entry((binding.joint, &mesh.name)).or_insert(own);
                    *all = all.union(own);
                }
            }
        }
        let placed = character.skeleton.to_model_space(&crowd.pose(actor).unwrap());
        let to_world = crowd.transform(actor).unwrap();
        let piece = |((joint, _), around): ((usize, _), _)| Piece {
            actor,
            to_world: to_world * placed[joint].as_daffine3(),
            around,
        };
        Vec::from_iter(boxes.into_iter().map(piece))
    };
    actors.iter().flat_map(pieces_of).collect()
}

impl Piece {
    fn corners(&self) -> [DVec3; 8] {
        corners(self.around).map(|corner| self.to_world.transform_point3(corner.into()))
    }

    fn entered_at(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let to_joint = self.to_world.inverse();
        let (origin, direction) = (to_joint.transform_point3(origin), to_joint.transform_vector3(direction));
        let [a, b] = [self.around.min, self.around.max].map(|corner| (corner.as_dvec3() - origin) / direction);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (to_joint.is_finite() && enters <= leaves).then_some(enters)
    }
}

fn owners<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Vec<ActorId> {
    let mut actors = Vec::from_iter(HashSet::<ActorId>::from_iter(pieces.map(|piece| piece.actor)));
    actors.sort();
    actors
}

/// Aims near the pieces, and counts the queries that found anyone.
fn assert_queries_match(crowd: &Crowd, actors: &[ActorId], random: &mut Rng) -> usize {
    let (pieces, mut found) = (every_piece(crowd, actors), 0);
    for _ in 0..60 {
        let aim = pieces[random.usize(..pieces.len())].corners()[random.usize(..8)] + 0.1 * vector(random).as_dvec3();
        let (origin, skipped) = (aim + 9.0 * vector(random).as_dvec3(), actors[random.usize(..actors.len())]);
        let direction = (aim - origin).as_vec3();
        let enters = |piece: &Piece| Some((piece.entered_at(origin, direction.as_dvec3().normalize())?, piece.actor));
        let expected = pieces.iter().filter(|piece| piece.actor != skipped).filter_map(enters);
        let expected = expected.min_by(|a, b| a.partial_cmp(b).unwrap());
        let hit = crowd.cast_ray(origin, direction, |actor| actor != skipped);
        assert_eq!(hit.map(|hit| hit.actor), expected.map(|it| it.1));
        assert!(hit.zip(expected).is_none_or(|(hit, it)| (hit.distance - it.0).abs() < 1e-3), "{hit:?}, {expected:?}");

        let half = vector(random).abs().as_dvec3() * [0.1, 1.0, 30.0][random.usize(..3)];
        let (min, max) = (aim - half, aim + half);
        let touches = |piece: &&Piece| {
            let (low, high) =
                (piece.corners().into_iter().reduce(DVec3::min), piece.corners().into_iter().reduce(DVec3::max));
            (low.unwrap().cmple(max) & high.unwrap().cmpge(min)).all()
        };
        let in_box = crowd.actors_in_box(min, max);
        assert_eq!(in_box, owners(pieces.iter().filter(touches)));

        let (view, size) = (View::perspective(origin, aim, 1.0, [64; 2], 0.1), random.f32().powi(3));
        let shows = |piece: &&Piece| {
            let clipped = piece.corners().map(|corner| view.clip(corner));
            let depths = clipped.map(|at| [at.x, at.y, -at.x, -at.y].map(|side| side + size * at.w));
            (0..4).all(|side| depths.iter().any(|depth| depth[side] >= 0.0)) && clipped.iter().any(|at| at.w >= 0.0)
        };
        let in_rectangle = crowd.actors_in_rectangle(&view, Vec2::splat(-size), Vec2::splat(size));
        assert_eq!(in_rectangle, owners(pieces.iter().filter(shows)));
        found += usize::from(hit.is_some()) + usize::from(!in_box.is_empty()) + usize::from(!in_rectangle.is_empty());
    }
    found
}

fn assert_every_corner_is_found(crowd: &Crowd, actors: &[ActorId]) {
    for piece in every_piece(crowd, actors) {
        let middle = piece.to_world.transform_point3(piece.around.centre().into());
        for corner in piece.corners() {
            assert!(crowd.actors_in_box(corner - 1e-4, corner + 1e-4).contains(&piece.actor), "{corner}");
            let hit = crowd.cast_ray(corner.lerp(middle, 0.05), (corner - middle).as_vec3(), |it| it == piece.actor);
            assert!(hit.is_some() || piece.around.extent().min_element() < 1e-3, "{corner}");
        }
    }
}

#[test]
fn queries_equal_a_visit_to_every_actor_after_updates_and_after_changes_between_them() {
    let (mut stage, mut random) = (Stage::new(), Rng::with_seed(1));
    let (mut monkey, mut found) = (Monkey::new(&mut stage.crowd, 5).unwrap(), 0);
    for frame in 0..6 {
        stage.update(f64::from(frame) * 0.37);
        found += assert_queries_match(&stage.crowd, &monkey.actors(), &mut random);
        monkey.meddle(&mut stage.crowd, EVERY_TRICK, 60).unwrap();
        found += assert_queries_match(&stage.crowd, &monkey.actors(), &mut random);
    }
    assert!(found > 12 * 120, "{found}");
}

#[test]
fn queries_equal_that_visit_for_actors_that_play_one_clip_upright_or_tilted() {
    let (mut stage, mut random, mut actors) = (Stage::new(), Rng::with_seed(2), Vec::new());
    stage.crowd.set_ground(Some(&Ground::new(DVec2::splat(-50.0), 100.0, 2, vec![0.0, 90.0, 0.0, 90.0]).unwrap()));
    // With two keys, its head swings through a place that is far from both.
    let swing = [(0.0, Quat::from_rotation_z(-1.4).into()), (1.0, Quat::from_rotation_z(1.4).into())];
    let clips = vec![Clip::new("swing", vec![linear(Target::Rotation(0), &swing)])];
    let metronome = Character { clips, ..chain(&[("foot", Transform::IDENTITY), ("head", at(Vec3::Y * 2.0))]) };
    for character in [metronome, crate::people().remove(0), crate::pose::random::character(3, 12)] {
        let kind = stage.crowd.add_character(&character).unwrap();
        let clips = Vec::from_iter(stage.crowd.clips(kind).unwrap());
        for index in 0..16 {
            let placement = Placement::at(9.0 * vector(&mut random)).yaw(index as f32).scale(0.5 + random.f32());
            let turned = placement.rotation(Quat::from_rotation_x(index as f32));
            let placement = [placement, placement.on_ground(), placement.along_slope(0.0), turned][index % 4];
            let (actor, play) = (stage.crowd.spawn(kind, placement).unwrap(), Play::new(clips[index % clips.len()]));
            stage.crowd.actor(actor).unwrap().play(play.start_at(random.f64()), 0.0).unwrap();
            actors.push(actor);
        }
    }
    for frame in 0..4 {
        stage.update(f64::from(frame) * 0.37);
        assert!(assert_queries_match(&stage.crowd, &actors, &mut random) > 120);
        assert_every_corner_is_found(&stage.crowd, &actors);
    }
}

#[test]
fn every_corner_is_found_in_each_blend_and_layer_of_clips_that_carry_the_body_far_from_its_place() {
    // Its root has no surface, and its head is so small that a bound has little room to spare.
    let mut mast = chain(&[("root", Transform::IDENTITY), ("pelvis", at(Vec3::Y * 3.0)), ("head", at(Vec3::Y))]);
    mast.meshes.remove(0);
    let tipped = |angle| Vec4::from(Quat::from_rotation_z(angle));
    let moves = [
        (Target::Rotation(0), tipped(-0.7), tipped(0.7)),
        (Target::Rotation(0), tipped(1.8), tipped(1.8)),
        (Target::Rotation(0), tipped(-1.8), tipped(-1.8)),
        (Target::Translation(1), Vec4::new(-4.0, 3.0, 0.0, 0.0), Vec4::new(4.0, 3.0, 0.0, 0.0)),
        (Target::Translation(2), Vec4::NEG_Y * 2.0, Vec4::Y * 2.0),
        (Target::Scale(0), Vec4::ONE, Vec4::splat(3.0)),
    ];
    let clip = |index: usize| {
        let (target, from, to) = moves[index];
        Clip::new(index.to_string(), vec![linear(target, &[(0.0, from), (1.0, to)])])
    };
    let (mut stage, mut actors) = (Stage::new(), Vec::new());
    // A kind's reach covers all that its actors play, so each pair of clips has a kind of its own.
    for pair in (0..6).flat_map(|below| (0..6).map(move |above| [below, above])) {
        let clips = vec![clip(pair[0]), Clip { name: "above".into(), ..clip(pair[1]) }];
        let kind = stage.crowd.add_character(&Character { clips, ..mast.clone() }).unwrap();
        let plays = Vec::from_iter(stage.crowd.clips(kind).unwrap().map(Play::new));
        for layer in [None, Some(Layer::replace(plays[1].weight(0.5))), Some(Layer::add(plays[1]))] {
            actors.push(stage.crowd.spawn(kind, Placement::at(DVec3::Z * 50.0 * actors.len() as f64)).unwrap());
            let mut actor = stage.crowd.actor(actors[actors.len() - 1]).unwrap();
            match layer {
                Some(layer) => actor.play(plays[0], 0.0).unwrap().layer(0, layer, 0.0).unwrap(),
                None => actor.blend(&plays, 0.0).unwrap(),
            };
        }
    }
    for seconds in [0.0, 0.5, 0.99] {
        stage.update(seconds);
        assert_every_corner_is_found(&stage.crowd, &actors);
    }
}

#[test]
fn every_corner_is_found_of_people_who_plant_their_feet_on_a_steep_slope() {
    let (mut stage, person) = (Stage::new(), crate::people().remove(0));
    stage.crowd.set_ground(Some(&Ground::new(DVec2::splat(-50.0), 100.0, 2, vec![0.0, 500.0, 0.0, 500.0]).unwrap()));
    let kind = stage.crowd.add_character(&person).unwrap();
    let (walk, legs) = (stage.crowd.clip(kind, "walk").unwrap(), Limb::legs(&person).unwrap());
    let row = (0..8).map(|index| Placement::at(DVec3::Z * 5.0 * f64::from(index)).yaw(index as f32).on_ground());
    let actors = stage.crowd.spawn_many(kind, &Vec::from_iter(row)).unwrap();
    for &actor in &actors {
        stage.crowd.actor(actor).unwrap().play(walk, 0.0).unwrap().plant_feet(&legs, 1.0, 0.0).unwrap();
    }
    for seconds in [0.0, 0.3] {
        stage.update(seconds);
        assert_every_corner_is_found(&stage.crowd, &actors);
    }
}

#[test]
fn a_foot_that_hangs_from_the_root_is_found_where_its_leg_has_taken_it() {
    let bone = at(Vec3::NEG_Y * 0.5);
    let mut leg = chain(&[("root", at(Vec3::Y)), ("hip", Transform::IDENTITY), ("knee", bone), ("foot", bone)]);
    (leg.skeleton.joints[3].parent, leg.skeleton.joints[3].rest) = (Some(0), at(Vec3::NEG_Y));
    let (mut stage, limb) = (Stage::new(), Limb::new(&leg, "hip", "knee", "foot").unwrap());
    let (kind, actor) = stage.cast(&leg);
    stage.crowd.actor(actor).unwrap().reach(&limb, TwoBoneIk::to([0.0, 1.0, 0.9]), 0.0).unwrap();
    assert!(stage.joints((kind, actor), ["foot"], 0.0)[0].distance(DVec3::new(0.0, 1.0, 0.9)) < 1e-3);
    assert_every_corner_is_found(&stage.crowd, &[actor]);
}

#[test]
fn a_query_sees_at_once_who_is_spawned_despawned_hidden_seated_loaded_or_raised_by_the_ground() {
    let mut stage = Stage::new();
    let (kind, first) = stage.cast(&slider());
    stage.update(0.0);
    let (joint, crowd) = (stage.crowd.joint(kind, "slider").unwrap(), &mut stage.crowd);
    let who = |crowd: &Crowd, x, y| crowd.actors_in_box(DVec3::new(x, y, 0.0), DVec3::new(x, y, 0.0));
    assert_eq!(who(crowd, 0.0, 0.0), [first]);
    let alone = crowd.save();
    crowd.despawn(first).unwrap();
    assert_eq!(who(crowd, 0.0, 0.0), []);
    let second = crowd.spawn(kind, Placement::at(DVec3::X * 9.0).on_ground()).unwrap();
    assert_eq!([who(crowd, 0.0, 0.0), who(crowd, 9.0, 0.0)], [vec![], vec![second]]);
    crowd.set_ground(Some(&Ground::new(DVec2::ZERO, 1.0, 1, vec![5.0]).unwrap()));
    assert_eq!([who(crowd, 9.0, 0.0), who(crowd, 9.0, 5.0)], [vec![], vec![second]]);
    let many = crowd.spawn_many(kind, &[Placement::at(DVec3::X * 20.0); 300]).unwrap();
    assert_eq!(who(crowd, 20.0, 0.0), many);
    crowd.actor(many[0]).unwrap().ride(second, joint, Placement::default()).unwrap();
    assert_eq!([who(crowd, 20.0, 0.0), who(crowd, 9.0, 5.0)], [many[1..].to_vec(), vec![second, many[0]]]);
    crowd.actor(second).unwrap().set_visible(false);
    assert_eq!(who(crowd, 9.0, 5.0), []);
    stage.update(1.0);
    assert_eq!(who(&stage.crowd, 9.0, 5.0), []);
    stage.crowd.actor(second).unwrap().set_visible(true);
    assert_eq!(who(&stage.crowd, 9.0, 5.0), [second, many[0]]);
    stage.crowd.load(&alone, 1.0).unwrap();
    assert_eq!([who(&stage.crowd, 0.0, 0.0), who(&stage.crowd, 20.0, 0.0)], [vec![first], vec![]]);
}

#[test]
fn a_hidden_part_is_not_picked_even_where_it_shares_a_joint_with_one_that_shows() {
    let mut character = chain(&[("body", Transform::IDENTITY), ("hat", at(Vec3::Y))]);
    let mut sword = character.meshes[0].clone();
    sword.positions.iter_mut().for_each(|position| position.x += 1.0);
    sword.name = "sword".into();
    character.meshes.push(sword);
    let mut stage = Stage::new();
    let (_, actor) = stage.cast(&character);
    stage.update(0.0);
    let found = |crowd: &Crowd| {
        [DVec3::ZERO, DVec3::Y, DVec3::X].map(|at| {
            let is_hit = crowd.cast_ray(at + DVec3::Z, Vec3::NEG_Z, |_| true).is_some();
            assert_eq!(crowd.actors_in_box(at - 0.2, at + 0.2).len(), usize::from(is_hit));
            is_hit
        })
    };
    assert_eq!(found(&stage.crowd), [true; 3]);
    for (part, expected) in [("sword", [true, true, false]), ("hat", [true, false, false]), ("body", [false; 3])] {
        assert_eq!(stage.crowd.actors_in_box(DVec3::NEG_INFINITY, DVec3::INFINITY), [actor]);
        stage.crowd.actor(actor).unwrap().show(part, false).unwrap();
        assert_eq!(found(&stage.crowd), expected);
    }
    assert_eq!(stage.crowd.actors_in_box(DVec3::NEG_INFINITY, DVec3::INFINITY), []);
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_knight_that_hides_its_weapons_is_hit_as_one_that_has_none_at_any_level_of_detail() {
    let (armed, mut stage) = (real(KNIGHT), Stage::new().with(|options| options.lod = Lod::LOW));
    let (is_weapon, mut unarmed) = (|name: &str| name.contains("Sword") || name.contains("Shield"), armed.clone());
    unarmed.meshes.retain(|mesh| !is_weapon(&mesh.name));
    let [shows, hides, lacks] = [&armed, &armed, &unarmed].map(|character| {
        let (kind, actor) = stage.cast(character);
        let walk = stage.crowd.clip(kind, "Walking_A").unwrap();
        stage.crowd.actor(actor).unwrap().play(walk, 0.0).unwrap();
        actor
    });
    for mesh in armed.meshes.iter().filter(|mesh| is_weapon(&mesh.name)) {
        stage.crowd.actor(hides).unwrap().show(&mesh.name, false).unwrap();
    }
    for (seconds, distance) in [(0.0, 4.0), (0.3, 60.0), (0.6, 900.0)] {
        stage.update_for(seconds, &[View::perspective(DVec3::X * distance, DVec3::ZERO, 1.0, [256; 2], 0.1)]);
        let [shows, hides, lacks] = [shows, hides, lacks].map(|only| {
            let from = |ray: u32| DVec3::new(distance, f64::from(ray / 50) * 0.06, f64::from(ray % 50) * 0.08 - 2.0);
            let hit = |ray| stage.crowd.cast_ray(from(ray), Vec3::NEG_X, |actor| actor == only);
            Vec::from_iter((0..2500).filter_map(|ray| Some((ray, hit(ray)?.joint.index()))))
        });
        assert_eq!(hides, lacks);
        assert!(lacks.len() > 300 && shows.len() > lacks.len() + 50, "{} and {}", shows.len(), lacks.len());
    }
}

#[test]
fn threads_can_query_one_crowd_at_once_and_from_within_a_query() {
    let mut stage = Stage::new();
    let kind = stage.crowd.add_character(&slider()).unwrap();
    let row = Vec::from_iter((0..200).map(|x| Placement::at(DVec3::X * f64::from(x))));
    let actors = stage.crowd.spawn_many(kind, &row).unwrap();
    stage.update(0.0);
    let crowd = &stage.crowd;
    let hit = |at: DVec3| crowd.cast_ray(at + DVec3::Y, Vec3::NEG_Y, |it| crowd.actors_in_box(at, at) == [it]);
    let hit_all = || assert_eq!(Vec::from_iter(row.iter().map(|it| hit(it.position).unwrap().actor)), actors);
    std::thread::scope(|scope| drop([(); 3].map(|()| scope.spawn(hit_all))));
}
