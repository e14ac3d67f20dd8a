//! Every build of every shader, for `scripts/check-shaders`.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use crate::asset::Material;
use crate::crowd::passes::pose::{self, Needs};
use crate::crowd::passes::{self, occlusion, select};
use crate::crowd::query::{gather, vertices};
use crate::crowd::skinning;
use crate::gpu::{Build, RenderBuild, Tuning, context};
use crate::render::variant::{Colouring, Output, Shape, Variant};
use crate::render::{RenderOptions, ambient_occlusion, backdrop, far, markings, prefilter, shadows, surfaces};

fn each_setting<const N: usize>() -> impl Iterator<Item = [bool; N]> {
    (0..1 << N).map(|bits: u32| std::array::from_fn(|bit| bits >> bit & 1 == 1))
}

/// It goes through the functions that the crowd and the renderer call, with every value of what those look at, but that
/// the scene's lights, shadows and environment go with only some outputs and materials.
pub(crate) fn every_build(tuning: Tuning) -> HashSet<Build> {
    let mut builds = HashSet::from([context::scatter_build(), gather::build(), vertices::build()]);
    builds.extend(crate::sim::pass::builds().into_iter().chain([passes::locomotion::build()]));
    for [motion, packed, deep, large, floors] in each_setting() {
        builds.extend(select::builds(tuning, motion));
        builds.extend(occlusion::builds(motion).into_iter().chain(passes::far::builds(tuning, motion)));
        builds.extend(pose::builds(tuning, Needs { motion, packed, deep, large, floors }));
    }
    let mut add = |build: RenderBuild| builds.extend(build.fragment.into_iter().chain([build.vertex]));
    each_setting().for_each(|[two_sided, blended]| add(surfaces::build(two_sided, blended)));
    prefilter::builds().into_iter().for_each(&mut add);
    for [encodes, tone_mapping, motion, shadowed, multisampled, punctual_lights, scene_shadows, environment_map] in
        each_setting()
    {
        // The scene's light meets none of the code of the output or of the maps, and would make eight times as many builds.
        let is_lit = punctual_lights || scene_shadows || environment_map;
        let is_fully_lit = punctual_lights && scene_shadows && environment_map;
        if is_lit && (encodes || tone_mapping || (!is_fully_lit && (motion || multisampled || !shadowed))) {
            continue;
        }
        let samples = if multisampled { 4 } else { 1 };
        let format = if encodes { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rgba8UnormSrgb };
        let motion_format = motion.then_some(wgpu::TextureFormat::Rg16Float);
        let options = RenderOptions {
            tone_mapping,
            motion_format,
            samples,
            punctual_lights,
            scene_shadows,
            environment_map,
            ..RenderOptions::new(format)
        };
        backdrop::builds(&options, shadowed).into_iter().for_each(&mut add);
        ambient_occlusion::builds(&options, shadowed).into_iter().for_each(|(build, _)| add(build));
        add(markings::build(&options));
        let outputs = [Output::Colour { shadowed }, Output::Depth { state: shadows::depth_state(), samples }];
        outputs.iter().for_each(|output| add(far::build(output, &options, tuning)));
        for [cut_out, blended, unlit, shiny, base, finish, normal, emissive, long] in each_setting() {
            if is_lit && [finish, normal, emissive] != [base; 3] {
                continue;
            }
            let material = Material {
                alpha_cutoff: cut_out.then_some(0.5),
                blended,
                unlit,
                metallic: shiny.into(),
                base_colour_texture: base.then_some(0),
                metallic_roughness_texture: finish.then_some(0),
                normal_texture: normal.then_some(0),
                emissive_texture: emissive.then_some(0),
                ..Material::default()
            };
            for (output, leans) in outputs.iter().flat_map(|output| [(output, false), (output, true)]) {
                for shape in Colouring::ALL.map(|colouring| Shape { two_sided: false, long, leans, colouring }) {
                    add(Variant::new(&material, shape, output, tuning).build(output, &options));
                }
            }
        }
    }
    builds
}

#[test]
#[ignore = "scripts/check-shaders runs it, to write the file that THRONG_SHADER_BUILDS names"]
fn every_build_is_listed_for_check_shaders() {
    let (everywhere, for_mesa) = (every_build(Tuning::GPU), every_build(Tuning::LLVMPIPE));
    let own_shader = skinning::wgsl() + include_str!("../../../examples/own_shader.wgsl");
    let mut modules = BTreeMap::from([("own_shader", own_shader.as_str())]);
    let mut builds = Vec::new();
    let mut list = |name, source: &str, entry: &str, constants: &[(&str, u32)], everywhere: bool| {
        let before = &source[..source.find(&format!("fn {entry}(")).unwrap()];
        let stage =
            ["vertex", "fragment", "compute"].into_iter().max_by_key(|stage| before.rfind(&format!("@{stage}")));
        let constants = BTreeMap::from_iter(constants.iter().copied());
        builds.push(json!({
            "module": name, "entry": entry, "stage": stage, "constants": constants,
            "everywhere": everywhere, "for_gl": !entry.contains("_sample"), "zero_workgroup_memory": false,
        }));
    };
    for build @ Build { shader, entry, constants } in everywhere.union(&for_mesa) {
        modules.insert(shader.name, shader.source);
        list(shader.name, shader.source, entry, constants, everywhere.contains(build));
    }
    for entry in naga::front::wgsl::parse_str(&own_shader).unwrap().entry_points {
        list("own_shader", &own_shader, &entry.name, &[], true);
    }
    builds.sort_by_cached_key(ToString::to_string);

    let layout = skinning::vertex_layout();
    let attribute = |it: &wgpu::VertexAttribute| json!({"location": it.shader_location, "offset": it.offset, "format": format!("{:?}", it.format)});
    let layout =
        json!({"stride": layout.array_stride, "attributes": Vec::from_iter(layout.attributes.iter().map(attribute))});
    let manifest = json!({"modules": modules, "vertex_layout": layout, "builds": builds});
    std::fs::write(std::env::var_os("THRONG_SHADER_BUILDS").unwrap(), manifest.to_string()).unwrap();
}
