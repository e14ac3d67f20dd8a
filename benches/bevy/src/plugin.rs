//! The same scene with throng's plugin: an entity for each actor.

use bevy::app::SubApps;
use bevy::prelude::*;
use throng_bevy::throng::Lod;
use throng_bevy::throng::graph::Play;
use throng_bevy::{Actor, InCrowd, Throng, ThrongPlugin};

use crate::{Args, Ready};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Detail {
    /// Every actor in view has the full mesh, and is posed in every frame.
    Off,
    /// The plugin's default.
    High,
}

pub fn add(app: &mut App, detail: Detail) {
    let mut plugin = ThrongPlugin::default();
    if let Detail::Off = detail {
        plugin.options.lod = Lod::OFF;
    }
    app.add_plugins(plugin).add_systems(Startup, spawn).add_observer(play);
}

fn spawn(mut commands: Commands, args: Res<Args>, assets: Res<AssetServer>) {
    let model = assets.load(crate::file(&args));
    for actor in 0..args.actors {
        commands.spawn((Actor(model.clone()), crate::place(&args, actor)));
    }
}

fn play(
    joined: On<Add<InCrowd>>,
    actors: Query<&InCrowd>,
    args: Res<Args>,
    mut throng: ResMut<Throng>,
    mut ready: ResMut<Ready>,
) -> Result {
    let (actor, start) = (actors.get(joined.entity)?, crate::start(ready.0).into());
    let clips = Vec::from_iter(throng.clips(actor.kind())?);
    let plays = Vec::from_iter(args.clips.iter().map(|&clip| Play::new(clips[clip]).weight(0.5).start_at(start)));
    throng.actor(actor.id())?.blend(&plays, 0.0)?;
    ready.0 += 1;
    Ok(())
}

/// What one more frame posed and drew, as fields of JSON.
pub fn work(apps: &mut SubApps) -> String {
    let readback = apps.main.world_mut().resource_mut::<Throng>().read_work();
    crate::frame(apps);
    let work = readback.wait().expect("the counts can be read");
    format!(r#","posed_joints":{},"triangles":{}"#, work.posed_joints, work.triangles)
}
