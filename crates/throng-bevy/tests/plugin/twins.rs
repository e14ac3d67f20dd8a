//! One model twice, in one pose: as an actor of ours, and as Bevy loads, animates and skins it.

use bevy::camera::ScalingMode;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::DebandDither;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::prelude::*;
use throng_bevy::InCrowd;
use throng_bevy::throng::graph::Play;

use crate::picture::Picture;
use crate::stage::{self, PERSON, SIZE, Stage};

/// The share of a figure's pixels that may differ. Baked clips keep the skin within a millimetre, which moves a few on its outlines.
pub const OUTLINE: f32 = 0.005;
/// In seconds, and in the middle of a stride.
const START: f32 = 0.31;

pub struct Twins {
    pub ours: Entity,
    pub bevys: Entity,
    clip: usize,
    player: (Entity, AnimationNodeIndex),
}

impl Twins {
    pub fn person(stage: &mut Stage) -> Self {
        Self::new(stage, PERSON, "run")
    }

    pub fn new(stage: &mut Stage, file: &'static str, clip: &str) -> Self {
        let model = stage.load(file);
        let ours = stage.spawn(&model, ());
        let kind = stage.throng().kind(&model).unwrap();
        let clip = stage.throng().clip(kind, clip).unwrap().index();

        let world = stage.world();
        let (graph, node) =
            AnimationGraph::from_clip(world.load_asset(GltfAssetLabel::Animation(clip).from_asset(file)));
        let (graph, scene) = (world.add_asset(graph), world.load_asset(GltfAssetLabel::Scene(0).from_asset(file)));
        let bevys = world.spawn(WorldAssetRoot(scene)).id();
        let find_player =
            |world: &mut World| world.query_filtered::<Entity, With<AnimationPlayer>>().single(world).ok();
        stage.wait_until(|world| find_player(world).is_some());
        let player = find_player(stage.world()).unwrap();
        stage.insert(player, AnimationGraphHandle(graph));
        let meshes = Vec::from_iter(stage.world().query_filtered::<Entity, With<Mesh3d>>().iter(stage.world()));
        meshes.into_iter().for_each(|mesh| stage.insert(mesh, NoFrustumCulling));
        let twins = Self { ours, bevys, clip, player: (player, node) };
        twins.rewind(stage);
        twins
    }

    pub fn rewind(&self, stage: &mut Stage) {
        stage
            .world()
            .get_mut::<AnimationPlayer>(self.player.0)
            .unwrap()
            .play(self.player.1)
            .repeat()
            .set_seek_time(START);
        let (kind, id) = (stage.world().get::<InCrowd>(self.ours).unwrap().kind(), stage.id(self.ours));
        let clip = stage.throng().clips(kind).unwrap().nth(self.clip).unwrap();
        stage.throng().actor(id).unwrap().play(Play::new(clip).start_at(START.into()), 0.0).unwrap();
    }

    /// What is seen with ours, with Bevy's, and with neither.
    pub fn each<T>(&self, stage: &mut Stage, look: impl FnMut(&mut Stage) -> T) -> [T; 3] {
        in_turn(stage, [self.ours, self.bevys], look)
    }

    /// Gives ours.
    #[track_caller]
    pub fn assert_alike(&self, stage: &mut Stage, name: &str) -> Picture {
        let [ours, bevys, empty] = self.each(stage, Stage::picture);
        ours.assert_like(&bevys, &empty, OUTLINE, name);
        assert_eq!(stage.errors(), []);
        ours
    }
}

/// What is seen with only the first, with only the second, and with neither.
pub fn in_turn<T>(stage: &mut Stage, both: [Entity; 2], mut look: impl FnMut(&mut Stage) -> T) -> [T; 3] {
    [Some(both[0]), Some(both[1]), None].map(|shown| {
        for entity in both {
            stage.insert(entity, if shown == Some(entity) { Visibility::Inherited } else { Visibility::Hidden });
        }
        look(stage)
    })
}

/// The camera is orthographic, so that each half of the picture sees its humanoid from the same side.
#[test]
fn a_humanoid_beside_bevys_own_matches_it_in_pose_light_and_shadow() {
    let corpus = stage::project().join(std::env::var_os("THRONG_CORPUS").unwrap_or_else(|| "../shared".into()));
    if !corpus.join("models").is_dir() {
        assert_ne!(std::env::var("CI").as_deref(), Ok("true"), "there is no corpus: set THRONG_CORPUS");
        return eprintln!("skipped, since there is no corpus at {}", corpus.display());
    }
    let mut stage = Stage::with(stage::plugins(&corpus.join("models/humanoids/quaternius_ual")));
    let twins = Twins::new(&mut stage, "AnimationLibrary_Godot_Standard.gltf", "Jog_Fwd_Loop");
    let (half, camera) = (SIZE.x as usize / 2, stage.camera);
    let scaling_mode = ScalingMode::FixedHorizontal { viewport_width: 4.0 };
    let flat = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
    stage.insert(camera, (flat, DebandDither::Disabled, stage::looking_from(0.0, 3.0, 4.0)));
    // The one cascade is 16 m wide, and the halves are 448 of its texels apart, so their shadows have the same steps.
    let to_sun = vec3(-(1.0 - 0.875f32.powi(2)).sqrt(), 0.875 * 0.8, 0.875 * 0.6);
    let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 15.0, ..default() }.build();
    stage.insert(stage.sun, (cascades, Transform::default().looking_to(-to_sun, to_sun.cross(Vec3::X))));
    stage.world().insert_resource(DirectionalLightShadowMap { size: 4096 });
    for (entity, x) in [(twins.ours, -1.4), (twins.bevys, 0.6)] {
        stage.insert(entity, Transform::from_xyz(x, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.6)));
    }
    // A beam over both lays its shadow across their chests.
    stage.add_box(vec3(20.0, 0.05, 0.15), Transform::from_xyz(0.0, 4.3, 2.6));
    let both = stage.picture();
    both.save("side-by-side");
    let [_, _, empty] = twins.each(&mut stage, Stage::picture);
    both.part(0, half).assert_like(&both.part(half, half), &empty.part(half, half), OUTLINE, "humanoid");

    stage.insert(twins.ours, Visibility::Inherited);
    let sun = stage.sun;
    stage.world().get_mut::<DirectionalLight>(sun).unwrap().shadow_maps_enabled = false;
    let [unshadowed, _, bare] = twins.each(&mut stage, Stage::picture).map(|picture| picture.part(0, half));
    let (body, shaded) = (unshadowed.changes(&bare), both.part(0, half).changes(&unshadowed));
    let cast = both.part(0, half).changes(&empty.part(0, half)).iter().filter(|at| !body.contains(at)).count();
    let taken = shaded.iter().filter(|at| body.contains(at)).count();
    assert!(cast > 300 && taken > 300, "its shadow has {cast} pixels, and {taken} of its own are in shadow");
}
