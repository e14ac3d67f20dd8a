//! Bevy's cameras and lights, as the views of an update.

use std::collections::HashMap;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::light::cascade::Cascades;
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::prelude::*;
use bevy::render::view::RetainedViewEntity;
use throng::{View, limits};

use crate::convert;
use crate::error::{Cause, Errors};
use crate::shadow_box::{self, Casters, ShadowBox};

/// One view is kept for shadows.
const CAMERAS: usize = limits::VIEWS - 1;
const CUBE_FACES: u32 = 6;

#[derive(Default)]
pub(crate) struct Views {
    pub views: Vec<View>,
    /// For each of Bevy's views that has the crowd in it.
    pub indices: HashMap<RetainedViewEntity, usize>,
}

/// What every light has.
type Lit = (Entity, &'static ViewVisibility, Option<&'static RenderLayers>);

#[derive(SystemParam)]
pub(crate) struct Watchers<'w, 's> {
    cameras: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static GlobalTransform, Option<&'static RenderLayers>),
        With<Camera3d>,
    >,
    suns: Query<'w, 's, (Lit, &'static DirectionalLight, &'static Cascades)>,
    points: Query<'w, 's, (Lit, &'static PointLight, &'static GlobalTransform)>,
    spots: Query<'w, 's, (Lit, &'static SpotLight, &'static GlobalTransform)>,
    cube_map: Res<'w, PointLightShadowMap>,
    flat_map: Res<'w, DirectionalLightShadowMap>,
}

impl Watchers<'_, '_> {
    /// Cameras come first, in a steady order, since a view's motion is from the last one of its index.
    pub fn views(&self, layers: &RenderLayers, errors: &mut Errors) -> Views {
        let mut cameras = self.cameras(layers);
        if cameras.len() > CAMERAS {
            errors.report(None, Cause::TooManyCameras { active: cameras.len(), limit: CAMERAS });
            cameras.truncate(CAMERAS);
        }
        let mut boxes = self.shadow_boxes(layers, &cameras);
        shadow_box::merge(&mut boxes, limits::VIEWS - cameras.len());

        let cameras = cameras.into_iter().map(|(camera, view)| (view, vec![retained(camera, None, 0)]));
        let mut all = Views::default();
        for (view, drawn) in cameras.chain(boxes.into_iter().map(|(casters, maps)| (casters.view(), maps))) {
            all.indices.extend(drawn.into_iter().map(|bevys| (bevys, all.views.len())));
            all.views.push(view);
        }
        all
    }

    fn cameras(&self, layers: &RenderLayers) -> Vec<(Entity, View)> {
        let sees = |camera: &Camera, own: Option<&RenderLayers>| camera.is_active && shares(layers, own);
        let mut cameras = Vec::from_iter(self.cameras.iter().filter(|&(_, camera, _, own)| sees(camera, own)));
        cameras.sort_by_key(|&(entity, camera, ..)| (camera.order, entity));
        let view = |camera: &Camera, transform: &GlobalTransform| {
            let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?;
            let to_clip = camera.clip_from_view() * Mat4::from_mat3a(transform.affine().matrix3.inverse());
            let view = View::new(convert::position(transform.translation()), convert::matrix(to_clip), size.y);
            // One camera that is nowhere must not stop the update for the others.
            (to_clip.is_finite() && view.eye().abs().max_element() <= limits::DISTANCE && view.eye().is_finite())
                .then_some(view)
        };
        cameras
            .into_iter()
            .filter_map(|(entity, camera, transform, _)| Some((entity, view(camera, transform)?)))
            .collect()
    }

    fn shadow_boxes(&self, layers: &RenderLayers, cameras: &[(Entity, View)]) -> Vec<Casters> {
        let casts =
            |is_enabled: bool, visibility: &ViewVisibility, own| is_enabled && visibility.get() && shares(layers, own);
        let mut boxes = Vec::new();
        for ((sun, visibility, own), light, cascades) in &self.suns {
            for &(camera, _) in cameras.iter().filter(|_| casts(light.shadow_maps_enabled, visibility, own)) {
                for (cascade, index) in cascades.cascades.get(&camera).into_iter().flatten().zip(0..) {
                    boxes.push((ShadowBox::of_cascade(cascade), vec![retained(sun, Some(camera), index)]));
                }
            }
        }
        for ((lamp, visibility, own), light, transform) in &self.points {
            if casts(light.shadow_maps_enabled, visibility, own) {
                let faces = (0..CUBE_FACES).map(|face| retained(lamp, None, face)).collect();
                boxes.push((ShadowBox::of_lamp(transform.translation(), light.range, self.cube_map.size), faces));
            }
        }
        for ((lamp, visibility, own), light, transform) in &self.spots {
            if casts(light.shadow_maps_enabled, visibility, own) {
                let casters = ShadowBox::of_lamp(transform.translation(), light.range, self.flat_map.size);
                boxes.push((casters, vec![retained(lamp, None, 0)]));
            }
        }
        boxes.retain(|(casters, _)| casters.is_sound());
        boxes
    }
}

fn shares(layers: &RenderLayers, own: Option<&RenderLayers>) -> bool {
    layers.intersects(own.unwrap_or_default())
}

fn retained(entity: Entity, camera: Option<Entity>, index: u32) -> RetainedViewEntity {
    RetainedViewEntity::new(entity.into(), camera.map(Into::into), index)
}
