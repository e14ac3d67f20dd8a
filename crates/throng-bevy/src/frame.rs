//! Updates the crowd, and hands its draws to the renderer.
//!
//! An update writes buffers that the last frame's draws read. So it runs just before Bevy extracts a frame, which is the
//! one moment when the render thread is known to have submitted. The crowd itself stays in the main world, where systems
//! change it while the frame is drawn.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::crowd::Throng;
use crate::error::Errors;
use crate::render::{Call, Draws, Materials};
use crate::views::Watchers;
use crate::{events, follow, walkers};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeExtract;

/// Whether Bevy left the last frame undrawn, as it does while it recovers from an error. The crowd then keeps off the device,
/// since each use of a lost one would have the recovery start again.
#[derive(Resource, Default)]
struct Undrawn(bool);

pub(crate) fn build(app: &mut App) {
    let recover = (change_device, walkers::change_device).chain().run_if(has_new_device);
    let mut schedule = Schedule::new(BeforeExtract);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems((recover, walkers::step, update, events::send, follow::follow).chain());
    app.add_schedule(schedule).init_resource::<Draws>();

    let render_app = app.sub_app_mut(RenderApp);
    let mut extract = render_app.take_extract();
    render_app.init_resource::<Draws>().init_resource::<Undrawn>();
    render_app.add_systems(Render, (|mut undrawn: ResMut<Undrawn>| undrawn.0 = false).in_set(RenderSystems::Cleanup));
    render_app.set_extract(move |main, render| {
        if !std::mem::replace(&mut render.resource_mut::<Undrawn>().0, true) {
            main.run_schedule(BeforeExtract);
        }
        *render.resource_mut::<Draws>() = std::mem::take(&mut *main.resource_mut());
        extract.iter_mut().for_each(|extract| extract(main, render));
    });
}

/// Bevy has another device once it has recovered from the loss of one.
fn has_new_device(device: Res<RenderDevice>, mut has_started: Local<bool>) -> bool {
    std::mem::replace(&mut *has_started, true) && device.is_changed()
}

fn change_device(
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut throng: ResMut<Throng>,
    mut materials: ResMut<Materials>,
    mut errors: Errors,
) {
    errors.check(None, throng.rebuild_on(device.wgpu_device(), &queue));
    *materials = Materials::new(device.wgpu_device(), &queue);
}

fn update(
    (device, queue, time): (Res<RenderDevice>, Res<RenderQueue>, Res<Time<Virtual>>),
    watchers: Watchers,
    mut throng: ResMut<Throng>,
    mut materials: ResMut<Materials>,
    mut draws: ResMut<Draws>,
    mut errors: Errors,
) {
    let views = watchers.views(&throng.layers, &mut errors);
    let mut encoder = device.create_command_encoder(&default());
    errors.check(None, throng.update(&mut encoder, time.elapsed_secs_f64(), &views.views));
    queue.submit([encoder.finish()]);

    materials.forget_removed(&throng);
    let mut calls = |view: usize| {
        let of_view = throng.draws(view).into_iter().flatten();
        of_view.filter_map(|draw| Some(Call::new(&draw, materials.of(&throng, &draw)?))).collect()
    };
    *draws = Draws { calls: (0..views.views.len()).map(&mut calls).collect(), views: views.indices };
}
