//! Adds the crowd and its systems to an app.

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use throng::{Crowd, CrowdOptions};

use crate::actor::{self, InCrowd};
use crate::crowd::Throng;
use crate::error::{self, Cause, ThrongError};
use crate::events::{self, ClipEvent};
use crate::loader::ModelLoader;
use crate::model::Model;
use crate::parameters::{GraphAppExt, Speed};
use crate::render::{self, Materials};
use crate::{frame, kinds, placing, riding, walkers};

/// Add it after `DefaultPlugins`. In an app with no renderer, models load and nothing else happens.
#[derive(Clone, Debug)]
pub struct ThrongPlugin {
    /// By default it keeps motion vectors, which TAA and motion blur need, and has no far field, which Bevy can't draw.
    pub options: CrowdOptions,
}

impl Default for ThrongPlugin {
    fn default() -> Self {
        let mut options = CrowdOptions::default();
        (options.motion_vectors, options.lod.far_field) = (true, false);
        Self { options }
    }
}

/// The plugin's systems in `PostUpdate`, in order. The crowd is updated after `Last`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ThrongSystems {
    /// Loaded models and their actors join the crowd.
    Spawn,
    /// Actors get their entities' transforms, visibility and parameters.
    Direct,
}

impl Plugin for ThrongPlugin {
    fn build(&self, app: &mut App) {
        let loader = ModelLoader::new(app);
        let spawn = (kinds::keep_kinds, actor::change_models, actor::spawn, walkers::keep_casts).chain();
        let place = (riding::dismount, riding::mount, placing::place, placing::show).chain();
        let propagated = (TransformSystems::Propagate, VisibilitySystems::VisibilityPropagate);
        let sets = (
            ThrongSystems::Spawn.after(AssetEventSystems),
            ThrongSystems::Direct.after(propagated.0).after(propagated.1),
        );
        app.init_asset::<Model>()
            .register_asset_loader(loader)
            .register_required_components::<InCrowd, placing::Shown>()
            .add_message::<ClipEvent>()
            .add_message::<ThrongError>()
            .add_observer(placing::hide_disabled)
            .add_observer(placing::look_again)
            .configure_sets(PostUpdate, sets.chain().run_if(resource_exists::<Throng>))
            .add_systems(PostUpdate, spawn.in_set(ThrongSystems::Spawn))
            .add_systems(PostUpdate, (place, actor::set_phases, events::subscribe).in_set(ThrongSystems::Direct))
            .add_systems(Last, error::log)
            .add_graph_parameter("speed", |speed: &Speed| speed.0);
    }

    fn finish(&self, app: &mut App) {
        let world = app.world();
        let (Some(device), Some(queue), Some(_)) = (
            world.get_resource::<RenderDevice>().cloned(),
            world.get_resource::<RenderQueue>().cloned(),
            app.get_sub_app(RenderApp),
        ) else {
            return;
        };
        let crowd = render::check_device(&device)
            .and_then(|()| Crowd::new(device.wgpu_device(), &queue, self.options.clone()).map_err(Cause::from));
        match crowd {
            Ok(crowd) => {
                app.insert_resource(Throng::new(crowd)).insert_resource(Materials::new(device.wgpu_device(), &queue));
                app.insert_resource(walkers::Gather::new(device.wgpu_device(), &queue));
                frame::build(app);
                render::build(app);
            }
            Err(cause) => drop(app.world_mut().write_message(ThrongError { entity: None, cause })),
        }
    }
}
