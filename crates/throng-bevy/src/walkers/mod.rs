//! A whole crowd that walks by itself, as one entity.

mod cast;
mod gather;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use throng::glam::DVec3;
use throng::sim::Simulation;

pub(crate) use self::cast::{Cast, keep_casts};
pub(crate) use self::gather::Gather;
use crate::crowd::Throng;
use crate::error::Errors;
use crate::model::Model;

/// Everybody in a [`Simulation`]. They are stepped, placed and posed on the GPU, and no system visits them.
///
/// The entity's transform moves and turns the ground that they walk on. Hidden, they walk on unseen.
///
/// ```no_run
/// # use bevy::prelude::*;
/// use throng_bevy::throng::sim::{Leg, Navigation, Routes, Simulation, Walker};
/// use throng_bevy::{Throng, Walkers};
///
/// fn spawn(mut commands: Commands, throng: Res<Throng>, assets: Res<AssetServer>) -> Result {
///     let mut routes = Routes::new(Navigation::open());
///     let stroll = routes.add_round(&[Leg::roam(10.0, 5.0..=20.0)])?;
///     let mut simulation = Simulation::new(throng.pipelines(), routes, default())?;
///     for index in 0..1_000_000 {
///         let (x, z) = (f64::from(index % 1000), f64::from(index / 1000));
///         simulation.add(Walker::at([2.0 * x, 0.0, 2.0 * z]).itinerary(stroll))?;
///     }
///     commands.spawn(Walkers::new(simulation, [assets.load("person.glb")]));
///     Ok(())
/// }
/// ```
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Walkers {
    /// Add walkers, send them elsewhere and change their routes at any time. The plugin advances it.
    pub simulation: Simulation,
    /// The walkers take these in turn, once all are loaded. A change spawns their actors again.
    pub models: Vec<Handle<Model>>,
    /// Of the models, for those that aren't in metres.
    pub scale: f32,
    /// On the simulation's clock, which runs only while they have actors.
    seconds: f64,
}

impl Walkers {
    /// Make the simulation with the `pipelines()` of [`Throng`].
    pub fn new(simulation: Simulation, models: impl IntoIterator<Item = Handle<Model>>) -> Self {
        Self { seconds: simulation.seconds(), simulation, models: models.into_iter().collect(), scale: 1.0 }
    }
}

/// The walkers go on from where they were last saved, or else added.
pub(crate) fn change_device(
    mut crowds: Query<&mut Walkers, Allow<Disabled>>,
    mut gather: ResMut<Gather>,
    (throng, device, queue): (Res<Throng>, Res<RenderDevice>, Res<RenderQueue>),
) {
    *gather = Gather::new(device.wgpu_device(), &queue);
    crowds.iter_mut().for_each(|mut walkers| walkers.simulation.rebuild_with(throng.pipelines()));
}

pub(crate) fn step(
    mut crowds: Query<(Entity, &mut Walkers, &GlobalTransform, &InheritedVisibility)>,
    (device, queue, time): (Res<RenderDevice>, Res<RenderQueue>, Res<Time<Virtual>>),
    mut gather: ResMut<Gather>,
    mut throng: ResMut<Throng>,
    mut errors: Errors,
) {
    let Some(entries) = throng.casts.values().map(|cast| cast.entries().end).max() else { return };
    gather.reserve(entries);
    let mut encoder = device.create_command_encoder(&default());
    for (entity, mut walkers, transform, visibility) in &mut crowds {
        let Some(cast) = throng.casts.get(&entity).filter(|cast| !cast.actors.is_empty()) else { continue };
        let Walkers { simulation, seconds, .. } = walkers.bypass_change_detection();
        *seconds += time.delta_secs_f64();
        let has_advanced = errors.check(entity, simulation.advance(&mut encoder, *seconds)).is_some();
        let (source, origin) = simulation.placements();
        let (_, rotation, translation) = transform.to_scale_rotation_translation();
        let to_world = Mat4::from_rotation_translation(rotation, translation)
            * Mat4::from_translation(origin.as_vec3().to_array().into());
        gather.record(&mut encoder, source, cast.entries(), (has_advanced && visibility.get()).then_some(to_world));
    }
    queue.submit([encoder.finish()]);
    errors.check(None, throng.set_placement_buffer(&gather.placements, DVec3::ZERO));
}
