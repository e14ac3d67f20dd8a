//! A hidden part shows at no level of detail.

use std::collections::HashSet;

use glam::{DVec3, Vec4};

use super::far::crowded;
use super::shot::Shot;
use crate::asset::Material;
use crate::crowd::tests::stage::Stage;
use crate::crowd::tests::toys::{KNIGHT, real};
use crate::{Placement, View};

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn a_knights_hidden_weapons_leave_no_pixel_in_any_mesh_splat_or_speck() {
    let (mut knight, is_weapon) = (real(KNIGHT), |name: &str| name.contains("Sword") || name.contains("Shield"));
    knight.materials =
        [Vec4::W, Vec4::X + Vec4::W].map(|base_colour| Material { base_colour, ..Material::default() }).into();
    knight.meshes.iter_mut().for_each(|mesh| mesh.material = is_weapon(&mesh.name).into());
    let mut levels = HashSet::new();
    for budget in [1 << 20, 0] {
        let (mut stage, kind, first) = crowded(Stage::new(), &knight, budget);
        let row =
            Vec::from_iter((1..24).map(|it| Placement::at(DVec3::new(3.37, 0.31, 0.0) * f64::from(it)).yaw(it as f32)));
        let actors = [vec![first], stage.crowd.spawn_many(kind, &row).unwrap()].concat();
        for distance in [4.0, 8.0, 14.0, 20.0, 35.0, 60.0, 200.0] {
            let view = View::perspective(DVec3::new(0.0, 1.0, distance), DVec3::Y, 1.0, [256; 2], 0.1);
            let [shown, hidden] = [true, false].map(|shown| {
                for (&actor, mesh) in actors.iter().flat_map(|actor| knight.meshes.iter().map(move |it| (actor, it))) {
                    stage.crowd.actor(actor).unwrap().show(&mesh.name, shown || mesh.material == 0).unwrap();
                }
                Shot { view, size: [256; 2], ..Shot::default() }.take(&mut stage).light_in(0..256, 0)
            });
            assert!(shown.x > shown.y && hidden.x == hidden.y && hidden.w > 0.0, "{shown} and {hidden} at {distance}");
            let work = stage.work(0.0, &[view]);
            levels.extend(
                work.actors_by_mesh.iter().chain(&work.far_actors).enumerate().filter(|it| *it.1 > 0).map(|it| it.0),
            );
        }
    }
    assert!(levels.len() >= 5 && levels.contains(&8) && levels.contains(&9), "{levels:?}");
}
