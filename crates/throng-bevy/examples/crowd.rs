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
    let ground = Plane3d::default().mesh().size(200.0, 200.0).build();
    let grass = StandardMaterial::from(Color::srgb(0.3, 0.4, 0.2));
    commands.spawn((Mesh3d(assets.add(ground)), MeshMaterial3d(assets.add(grass))));
    let facing_in = |x, y, z| Transform::from_xyz(x, y, z).looking_at(vec3(0.0, 0.0, -3.0), Vec3::Y);
    commands.spawn((Camera3d::default(), facing_in(0.0, 3.0, 6.0)));
    commands.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, facing_in(-4.0, 5.0, 1.0)));
}
