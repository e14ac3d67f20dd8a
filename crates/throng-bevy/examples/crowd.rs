//! 400 people who walk on the spot.

use bevy::prelude::*;
use throng_bevy::{Actor, Model, Phase, Speed, ThrongPlugin};

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../../assets".into(), ..default() };
    App::new().add_plugins((DefaultPlugins.set(assets), ThrongPlugin::default())).add_systems(Startup, spawn).run()
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let person: Handle<Model> = assets.load("people/person-3.glb");
    for index in 0..400 {
        let place = Transform::from_xyz((index % 20) as f32 * 1.5 - 14.0, 0.0, (index / 20) as f32 * -1.5);
        commands.spawn((Actor(person.clone()), place, Speed(1.4), Phase(index as f32 * 0.618)));
    }
    let facing_in = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), facing_in(0.0, 3.0, 9.0)));
    commands.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, facing_in(1.0, 2.0, 2.0)));
}
