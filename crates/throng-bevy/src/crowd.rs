//! The app's one crowd.

use std::collections::HashMap;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use throng::{ActorId, Crowd, Hit, KindId};

use crate::convert;
use crate::model::Model;
use crate::walkers::Cast;

/// The [`Crowd`] of all actors, for whatever has no component: clips, layers, IK, colours, parts and queries.
///
/// The plugin updates and draws it. Its queries answer for the last frame that was drawn. It is there from `Startup` on,
/// unless the app has no renderer or the device is too weak.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Throng {
    #[deref]
    pub(crate) crowd: Crowd,
    /// The cameras and lights on these see the crowd.
    pub layers: RenderLayers,
    pub(crate) kinds: HashMap<AssetId<Model>, KindId>,
    pub(crate) entities: HashMap<ActorId, Entity>,
    pub(crate) casts: EntityHashMap<Cast>,
}

impl Throng {
    pub(crate) fn new(crowd: Crowd) -> Self {
        Self { crowd, layers: default(), kinds: default(), entities: default(), casts: default() }
    }

    /// A model's kind, once it is loaded.
    pub fn kind(&self, model: impl Into<AssetId<Model>>) -> Option<KindId> {
        self.kinds.get(&model.into()).copied()
    }

    /// The entity that an actor stands for. A walker has none.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    /// The actors of an entity's [`Walkers`](crate::Walkers), by their numbers in its simulation.
    pub fn walkers(&self, entity: Entity) -> &[ActorId] {
        self.casts.get(&entity).map_or(&[], |cast| &cast.actors)
    }

    /// The nearest entity whose actor is on a ray, such as that of `Camera::viewport_to_world`.
    pub fn pick(&self, ray: Ray3d) -> Option<(Entity, Hit)> {
        let (origin, direction) = (convert::position(ray.origin), convert::vector(*ray.direction));
        let hit = self.crowd.cast_ray(origin, direction, |actor| self.entities.contains_key(&actor))?;
        Some((self.entity(hit.actor)?, hit))
    }
}
