//! The checks pass on each adapter with each tuning, and each fails on a shader that is broken.

use super::{CHECKS, Check, Failure};
use crate::Pipelines;
use crate::crowd::tests::stage::Stage;

/// Once as the shaders are, and once with a fault.
fn passes_unless_broken(name: &str, fault: fn(&str) -> String) {
    let check: &Check = CHECKS.iter().find(|check| check.name.contains(name)).unwrap();
    for stage in Stage::each() {
        check.run(stage.crowd.pipelines()).unwrap_or_else(|failure| panic!("{}: {failure}", stage.name));
    }
    let stage = Stage::new();
    let broken = Pipelines::tuned(&stage.gpu.0, &stage.gpu.1, stage.crowd.pipelines().tuning(), fault);
    let outcome = check.run(&broken);
    assert!(matches!(outcome, Err(Failure::Wrong(_))), "{outcome:?}");
}

#[test]
fn the_lists_hold_the_actors_in_view_in_order_and_the_slots_are_used() {
    passes_unless_broken("culling", |text| text.replace("lists[at] = actor;", "lists[at] = actor ^ 1u;"));
}

#[test]
fn blended_tracks_match_the_twin() {
    passes_unless_broken("blended", |text| text.replace("model = recall(bits(links, 12u, 4u), model);", ""));
}

#[test]
fn layers_and_supplied_poses_match_the_twin_as_actors_come_and_go_and_change_processor() {
    passes_unless_broken("layers", |text| text.replace("return apply_supplied(supplied_block, joint, local);", ""));
}

#[test]
fn look_at_and_ik_match_the_twin_together_with_every_other_feature() {
    passes_unless_broken("IK", |text| text.replace("solve_goals(instances[actor]);", ""));
}

#[test]
fn the_largest_skeleton_is_posed_to_its_last_joint_with_the_most_tracks() {
    passes_unless_broken("largest", |text| text.replace("const STACK = 11u;", "const STACK = 6u;"));
}

#[test]
fn skinned_vertices_are_where_the_source_keys_put_them() {
    passes_unless_broken("vertices", |text| text.replace("const SHARE_STEP = 8u;", "const SHARE_STEP = 7u;"));
}

#[test]
fn actors_are_drawn_where_the_twin_has_them_at_every_level() {
    passes_unless_broken("drawn", |text| text.replace("batch.list + level_of(vertex)", "batch.list"));
}

#[test]
fn splats_cover_the_twins_ellipses_and_specks_cover_as_much() {
    passes_unless_broken("far field", |text| text.replace("height * ellipse.lean", "-height * ellipse.lean"));
}

#[test]
fn occlusion_leaves_out_the_hidden_and_changes_no_picture() {
    passes_unless_broken("occlusion", |text| text.replace("list_to_settle(id.x, 9u);", ""));
}

#[test]
fn walkers_step_as_their_twins_do() {
    passes_unless_broken("steps", |text| text.replace("const TIME_GAP = 0.4;", "const TIME_GAP = 0.43;"));
}

#[test]
fn headings_gaits_and_feet_on_stairs_match_the_twin() {
    passes_unless_broken("placement buffer", |text| text.replace("const TOE = 0.16;", "const TOE = 0.1;"));
}
