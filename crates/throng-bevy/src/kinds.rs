//! Keeps a kind of character in the crowd for each model that is loaded.

use std::collections::HashMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use throng::{CrowdError, Prepared};

use crate::actor::InCrowd;
use crate::crowd::Throng;
use crate::error::Errors;
use crate::model::Model;
use crate::render::{KindMaterials, Materials};

/// Each uploads a model and builds the pipelines that pose it, so that no frame waits for that.
type Tasks = HashMap<AssetId<Model>, Task<Result<(Prepared, KindMaterials), CrowdError>>>;

/// The actors of a model that has changed keep the old one until the new one is ready, and then start again.
pub(crate) fn keep_kinds(
    (mut events, models): (MessageReader<AssetEvent<Model>>, Res<Assets<Model>>),
    (mut throng, mut materials): (ResMut<Throng>, ResMut<Materials>),
    actors: Query<(Entity, &InCrowd), Allow<Disabled>>,
    mut tasks: Local<Tasks>,
    mut commands: Commands,
    mut errors: Errors,
) {
    let mut remove = |throng: &mut Throng, model: AssetId<Model>| {
        let Some(kind) = throng.kinds.remove(&model) else { return };
        for (entity, _) in actors.iter().filter(|(_, actor)| actor.kind() == kind) {
            commands.entity(entity).try_remove::<InCrowd>();
        }
        // It fails only if the caller has removed the kind already.
        throng.remove_character(kind).ok();
    };
    for event in events.read() {
        if let &(AssetEvent::Added { id } | AssetEvent::Modified { id }) = event
            && let Some(model) = models.get(id).cloned()
        {
            let (preparer, uploader) = (throng.preparer(), materials.uploader());
            let prepare = async move {
                let prepared = preparer.prepare_baked(&model.baked, model.graph())?;
                Ok((prepared, uploader.upload(model.character(), &model.mipmaps)))
            };
            tasks.insert(id, AsyncComputeTaskPool::get().spawn(prepare));
        } else if let &AssetEvent::Removed { id } = event {
            tasks.remove(&id);
            remove(&mut throng, id);
        }
    }
    tasks.retain(|&model, task| {
        let Some(result) = check_ready(task) else { return true };
        if let Some((prepared, uploaded)) = errors.check(None, result) {
            remove(&mut throng, model);
            if let Some(kind) = errors.check(None, throng.add_prepared(prepared)) {
                materials.insert(kind, uploaded);
                throng.kinds.insert(model, kind);
            }
        }
        false
    });
}
