//! The shaders' text against naga, and against the Rust that shares bytes and numbers with it.

use std::mem::offset_of;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::bake::mesh::{Vertex, batches, vertex};
use crate::bake::{levels, splats};
use crate::crowd::actors::appearances;
use crate::crowd::passes::far::{self, FarUniform};
use crate::crowd::passes::frame::{self, Frame};
use crate::crowd::passes::locomotion::Source;
use crate::crowd::passes::tables::{Command, KindUniform};
use crate::crowd::passes::{buffers, pose, sort};
use crate::crowd::query::gather::Gathered;
use crate::crowd::residency::meshes::BatchUniform;
use crate::crowd::residency::{shared, terrain};
use crate::crowd::view::{Eye, ViewUniform};
use crate::crowd::{limits, lists};
use crate::gpu::quad_texture;
use crate::gpu::shaders::{
    ACTORS, AMBIENT_OCCLUSION, BACKDROP, CLASSIFY, CLUSTERS, GATHER, LEAN_POSE, LOCOMOTION, MARKINGS, OCCLUSION, POSE,
    PREFILTER, READ_VERTICES, RESOLVE, SCATTER, SELECT, SHALLOW_POSE, SKINNING, SORT, SPLAT, STEP, SURFACES, Shader,
    UNROLLED_POSE,
};
use crate::pose::affine::Affine;
use crate::pose::channel::{self, ClipHead, Header};
use crate::pose::floors;
use crate::pose::goal::{self, Goal, GoalsHead};
use crate::pose::ground::GroundPlace;
use crate::pose::locomotion::{self, GaitHead, Locomotion, PlacementEntry};
use crate::pose::record::{self, Actor, Fade, GpuPlacement, Instance, Tier};
use crate::pose::rig::{self, RigHead, Step};
use crate::pose::supplied::Supplied;
use crate::pose::tilt;
use crate::pose::track::{self, Track};
use crate::pose::trunk;
use crate::prepare::dye;
use crate::render::backdrop::TerrainUniform;
use crate::render::environment::EnvironmentUniform;
use crate::render::lighting::LightUniform;
use crate::render::markings::Corner;
use crate::render::materials::MaterialUniform;
use crate::render::prefilter;
use crate::render::punctual::{Punctual, Punctuals};
use crate::render::scene_shadows::SceneMap;
use crate::render::shadows::{self, Cascade};
use crate::sim::pass::Found;
use crate::sim::step::{neighbours, node, record as walking};

static ALL: [&Shader; 23] = [
    &AMBIENT_OCCLUSION,
    &MARKINGS,
    &SURFACES,
    &LOCOMOTION,
    &STEP,
    &SCATTER,
    &GATHER,
    &CLUSTERS,
    &CLASSIFY,
    &SELECT,
    &SORT,
    &OCCLUSION,
    &POSE,
    &SHALLOW_POSE,
    &LEAN_POSE,
    &UNROLLED_POSE,
    &READ_VERTICES,
    &SKINNING,
    &ACTORS,
    &BACKDROP,
    &PREFILTER,
    &SPLAT,
    &RESOLVE,
];

fn parse(shader: &Shader) -> (naga::Module, ModuleInfo) {
    let (name, source) = (shader.name, shader.source);
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{name}: {}", e.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source))))
}

#[test]
fn every_shader_file_is_in_a_module_that_naga_validates() {
    ALL.iter().for_each(|shader| drop(parse(shader)));
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    for path in
        folders.flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap()).map(|file| file.unwrap().path())
    {
        let text = std::fs::read_to_string(&path).unwrap();
        for function in
            text.lines().filter(|line| line.starts_with("fn ")).flat_map(|line| line.split_inclusive('(').next())
        {
            let names = [function.to_owned(), function.replace("fn ", "fn throng_")];
            assert!(
                ALL.iter().any(|shader| names.iter().any(|name| shader.source.contains(name))),
                "{function} of {path:?} is in no module"
            );
        }
    }
}

/// naga declares the unused ones too, where a module has one entry point.
#[test]
fn no_two_resources_of_a_module_have_the_same_binding() {
    for shader in ALL {
        let module = parse(shader).0;
        let mut taken = std::collections::HashSet::new();
        for (_, global) in module.global_variables.iter() {
            assert!(global.binding.is_none_or(|binding| taken.insert(binding)), "{:?} in {shader:?}", global.name);
        }
    }
}

/// WGSL lets these be off by 2⁻¹¹, or by 4,096 units in the last place. `shaders/record/angle.wgsl` has closer ones.
#[test]
fn no_shader_calls_a_built_in_function_of_trigonometry() {
    use naga::MathFunction::{Acos, Asin, Atan, Atan2, Cos, Sin, Tan};
    for shader in ALL {
        let module = parse(shader).0;
        let functions = module.functions.iter().map(|(_, function)| function);
        for function in functions.chain(module.entry_points.iter().map(|entry| &entry.function)) {
            let is_loose = |expression: &naga::Expression| {
                matches!(expression, naga::Expression::Math { fun: Sin | Cos | Tan | Asin | Acos | Atan | Atan2, .. })
            };
            assert!(!function.expressions.iter().any(|(_, it)| is_loose(it)), "{:?} in {shader:?}", function.name);
        }
    }
}

/// Checks a struct's size, and the name and offset of each of the shader's fields.
macro_rules! same_layout {
    ($module:expr, $name:literal, $rust:ty: $($field:ident)*) => {
        let (_, found) = $module.types.iter().find(|(_, found)| found.name.as_deref() == Some($name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", $name) };
        let fields: Vec<_> = members.iter().map(|state| (state.name.as_deref().unwrap(), state.offset as usize)).collect();
        assert_eq!(fields, [$((stringify!($field), offset_of!($rust, $field))),*], "{}", $name);
        assert_eq!(*span as usize, size_of::<$rust>(), "{}", $name);
    };
}

#[test]
fn shared_structs_have_the_same_layout_in_rust_and_wgsl() {
    let [select, pose, read, gather, actors, backdrop, splat] =
        [&CLASSIFY, &POSE, &READ_VERTICES, &GATHER, &ACTORS, &BACKDROP, &SPLAT].map(|shader| parse(shader).0);
    same_layout!(select, "Command", Command: arguments);
    same_layout!(select, "GpuPlacement", GpuPlacement: cell since offset scale rotation velocity spin);
    same_layout!(select, "Eye", Eye: planes depth near cell focal offset tolerance watches splat_pixels speck_tolerance dip);
    same_layout!(select, "Kind", KindUniform: middle radius errors size girth shared_clips entries first_slot slots first_entry solids splat_error speck_error);
    same_layout!(gather, "Gathered", Gathered: instance entry);
    for (name, bytes) in [("State", buffers::STATE_BYTES), ("Cluster", buffers::CLUSTER_BYTES)] {
        let found = select.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap().1;
        assert_eq!(found.inner.size(select.to_ctx()) as usize, bytes);
    }
    same_layout!(splat, "FarField", FarUniform: from_distance distance size samples words tiles flat_w);
    same_layout!(pose, "Affine", Affine: x y z);
    same_layout!(pose, "Track", Track: clip phase rate flags weight goal fade mask);
    same_layout!(pose, "Actor", Actor: since info more_tracks goals supplied hides_body ride tracks);
    same_layout!(pose, "Instance", Instance: to_cell cell palette);
    same_layout!(pose, "Frame", Frame: now before actors kinds lists commands slots flags views blocks tiles span first_list first_drawn pose_starts rates steps ground steepest occluded_view pyramid depth_offset occluder depth_size ticks_a_pixel);
    same_layout!(pose, "GroundPlace", GroundPlace: cell offset density);
    same_layout!(pose, "ClipHead", ClipHead: frames phases rows stride);
    same_layout!(pose, "Header", Header: place form base);
    same_layout!(pose, "RigHead", RigHead: first ends inverse_binds sockets);
    same_layout!(pose, "Step", Step: translation links scale entries);
    same_layout!(pose, "Fade", Fade: since weight goal);
    same_layout!(pose, "Supplied", Supplied: fade seconds pose morphs joints);
    same_layout!(pose, "GoalsHead", GoalsHead: first_gaze first_reach count pelvis nodes trunk branches scratch);
    same_layout!(pose, "Goal", Goal: joints shares fade cell form offset seconds axis links ahead yaw_limit up pitch_limit);
    let [locomote, step] = [&LOCOMOTION, &STEP].map(|shader| parse(shader).0);
    same_layout!(locomote, "Source", Source: cell entries offset revision);
    same_layout!(locomote, "PlacementEntry", PlacementEntry: position gesture velocity facing);
    same_layout!(locomote, "GaitHead", GaitHead: offset top_speed gaits gestures);
    same_layout!(locomote, "Locomotion", Locomotion: facing speed strides frequency gesture gesture_weight source);
    same_layout!(step, "PlacementEntry", PlacementEntry: position gesture velocity facing);
    same_layout!(step, "WalkerRecord", walking::WalkerRecord: position speed direction heading leg stage timer spot home home_facing pace radius partner dice moved passages facing stalled gesture);
    same_layout!(step, "LegRecord", walking::LegRecord: action ways next gesture steps first_spot spots reach settling);
    same_layout!(step, "Spot", walking::Spot: position facing);
    same_layout!(step, "World", walking::World: columns buckets spacing walkers early scale);
    same_layout!(step, "Node", node::Node: height slope wall next);
    same_layout!(step, "Body", neighbours::Body: position link motion);
    same_layout!(step, "Found", Found: entry walker);
    same_layout!(read, "StoredVertex", Vertex: words bearing colour uv);
    same_layout!(actors, "Batch", BatchUniform: grid_origin grid_step list material leans splats likeness);
    same_layout!(actors, "Likeness", splats::Likeness: stretch tilt facing girth roundness);
    same_layout!(actors, "View", ViewUniform: to_clip from_clip to_last_clip cell lists offset);
    same_layout!(actors, "Material", MaterialUniform: base_colour emissive alpha_cutoff metallic roughness normal_scale flags occlusion_strength);
    same_layout!(actors, "Light", LightUniform: sun haze sun_colour exposure sky tile horizon has_ground ground backdrop_alpha background is_plain fog_ahead fog_density fog_step);
    same_layout!(actors, "Cascade", Cascade: to_map cell texel offset);
    same_layout!(actors, "SceneMap", SceneMap: to_clip cell layer offset texel area step reversed);
    same_layout!(actors, "Punctual", Punctual: cell shortness offset first_map brightness maps cone cone_offset);
    same_layout!(actors, "Punctuals", Punctuals: count each);
    same_layout!(actors, "Environment", EnvironmentUniform: to_cube intensity last_level sky_share);
    let markings = parse(&MARKINGS).0;
    same_layout!(markings, "Corner", Corner: position roots);
    same_layout!(backdrop, "Terrain", TerrainUniform: cell spacing offset squares);
}

/// Pairs each constant's name with its value in a Rust module.
macro_rules! constants {
    ($($module:ident: $($name:ident)*;)*) => { vec![$($((stringify!($name), u64::try_from($module::$name).unwrap())),*),*] };
}

#[test]
fn shared_constants_have_the_same_values_in_rust_and_wgsl() {
    let mut expected = constants! {
        track: TRACKS REST_CLIP LOOP REPLACE ADD_FROM_FIRST ADD_FROM_REST;
        record: OWN_TRACKS UNBOUNDED WANTED ALIVE ON_GROUND UNDRAWN LIFE REVISION;
        appearances: TINT ZONES HIDDEN PAINT HOLDOUT FIRST_DYE;
        dye: HUES;
        quad_texture: QUADS_WIDTH;
        tilt: TILTED;
        levels: LEVELS LEAN_STEPS;
        batches: OUTSIDE SPLATS FAR_LEVELS SPECKS KIND_LISTS;
        splats: SPLAT_QUADS BANDS SPECK_BANDS MATTE METAL GLOWING UNLIT_SWATCH;
        far: TILE;
        shared: SPECK_ENTRIES;
        frame: RESET REPEATABLE SHARES REFIT CHANGES COUNTS LATE REVERSED CARRIES STIRRED;
        pose: SHALLOW;
        sort: RUNS;
        vertex: WHOLE_SHARE SHARE_STEP SHARE_BITS IS_LONG;
        shadows: CASCADES;
        limits: LIGHTS LIGHT_SHADOW_MAPS SUN_SHADOW_MAPS;
        prefilter: ROUGHEST;
        channel: BASE_BITS ROTATION TRANSLATION SCALE PACKED_KEYS CONSTANT;
        trunk: KEPT;
        rig: NO_JOINT STACK NOWHERE PREVIOUS;
        goal: LINKS FIRST_GOAL GOAL_QUADS PLANT HAS_POLE LEVEL_TIP LOOSE_TIP TIP_MISSES_DROP;
        lists: POSE_LISTS RIDERS WORKGROUP SHARERS FIRST_POSE_LIST FIRST_KIND POSED KIND_TALLIES PYRAMID_LEVELS;
        limits: VIEWS KINDS COLOUR_ZONES;
        locomotion: ENTRY_BITS GAIT_SPANS;
        floors: FLOORS_HEAD;
        terrain: FLOORS_WIDTH;
        walking: NONE LEAVE GO WAIT WANDER MEET QUEUE SIT APPROACHING ASKING SETTLING BUSY;
        neighbours: LINK_BITS;
    };
    let tiers = [Tier::Simple, Tier::Layered, Tier::Rigged, Tier::Host].map(|tier| tier as u64);
    expected.extend(["SIMPLE", "LAYERED", "RIGGED", "HOST"].into_iter().zip(tiers));
    let modules = [&POSE, &SORT, &CLASSIFY, &OCCLUSION, &ACTORS, &PREFILTER, &SPLAT, &LOCOMOTION, &STEP]
        .map(|shader| parse(shader).0);
    for (name, value) in expected {
        let found = modules.iter().find_map(|module| {
            let (_, constant) = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some(name))?;
            Some(&module.global_expressions[constant.init])
        });
        assert_eq!(found, Some(&naga::Expression::Literal(naga::Literal::U32(value as u32))), "{name}");
    }
}
