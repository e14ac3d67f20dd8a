//! The people in a picture: where they are in it and in the world.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, UVec2, Vec3};

use super::passes::Passes;
use crate::offscreen::Gpu;
use crate::prepare::keypoints::{FACE_POINTS, KEYPOINTS, keypoints};
use crate::scene::{Camera, SceneError};
use crate::{ActorId, Crowd, KindId};

/// Of a person's height: how far behind their own skin a point of the face, and a joint, may be and still count as seen.
const DEPTHS_IN_SIGHT: [f64; 2] = [0.025, 0.1];

/// A picture's camera, in OpenCV's convention, and everybody who shows in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labels {
    /// From the camera's space to pixels, whose middles are at whole numbers.
    pub intrinsics: DMat3,
    /// If so, that takes a point's X and Y with a Z of 1.
    pub orthographic: bool,
    /// In the camera's space, X is to the right, Y down and Z ahead.
    pub world_to_camera: DMat4,
    /// By their track ids.
    pub people: Vec<Person>,
}

/// Somebody who has at least one pixel of the id pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Person {
    /// It lasts from frame to frame.
    pub track_id: u32,
    /// Those pixels, by their places in the picture, counted column after column.
    pub pixels: Vec<u32>,
    /// The left, the top, the width and the height of the box around them.
    pub bounds: [u32; 4],
    /// Of their model at rest, as it is scaled, in metres.
    pub height: f64,
    /// COCO's 17, or none for what is no humanoid.
    pub keypoints: Vec<Keypoint>,
}

/// A point of a face, or a joint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Keypoint {
    /// In the world.
    pub position: DVec3,
    /// `None` outside the picture.
    pub pixel: Option<DVec2>,
    /// Whether nothing hides it, not even the rest of its own body.
    pub is_visible: bool,
}

impl Keypoint {
    /// As COCO counts it: 0 outside the picture, 1 if it is hidden, and 2 if it is seen.
    pub fn visibility(&self) -> u8 {
        self.pixel.map_or(0, |_| 1 + u8::from(self.is_visible))
    }
}

/// For each kind of character: its height, and any keypoints that it has.
pub(super) struct Labeller(HashMap<KindId, (f32, Vec<(usize, Vec3)>)>);

impl Labeller {
    pub fn new(crowd: &mut Crowd) -> Result<Self, SceneError> {
        let mut kinds = HashMap::new();
        for kind in crowd.kinds() {
            let character = crowd.character(kind)?;
            let (height, points) =
                (character.rest_bounds().extent().y, keypoints(character).map_or(Vec::new(), Vec::from));
            crowd.keep_joints(kind, points.iter().map(|&(joint, _)| joint));
            kinds.insert(kind, (height, points));
        }
        Ok(Self(kinds))
    }

    /// For the frame that the crowd has just been drawn in.
    pub fn label(
        &self,
        gpu: &Gpu,
        crowd: &Crowd,
        tracks: &[(ActorId, u32)],
        camera: &Camera,
        passes: &Passes,
    ) -> Result<Labels, SceneError> {
        let ([width, height], mut masks) = (passes.size, BTreeMap::<u32, Vec<u32>>::new());
        for pixel in 0..width * height {
            let id = passes.ids[(pixel % height * width + pixel / height) as usize];
            id.checked_sub(1).into_iter().for_each(|id| masks.entry(id).or_default().push(pixel));
        }
        let (mut seen, mut wanted) = (Vec::new(), Vec::new());
        for (actor, id, pixels) in tracks.iter().filter_map(|&(actor, id)| Some((actor, id, masks.remove(&id)?))) {
            let kind = &self.0[&crowd.actor_kind(actor)?];
            wanted.extend([None].into_iter().chain(kind.1.iter().map(|it| Some(it.0))).map(|joint| (actor, joint)));
            seen.push((id, pixels, kind));
        }
        let mut encoder = gpu.encoder();
        let transforms = crowd.read_drawn(&mut encoder, wanted)?;
        gpu.finish(encoder.finish())?;

        let (mut labels, mut transforms) = (Labels::of(camera, passes.size), transforms.wait()?.into_iter());
        for (track_id, pixels, (height, points)) in seen {
            let height = f64::from(*height) * transforms.next().unwrap_or_default().y_axis.length();
            let keypoint = |(index, (&(_, offset), joint)): (usize, (&(usize, Vec3), DAffine3))| {
                let depth = height * DEPTHS_IN_SIGHT[usize::from(index >= FACE_POINTS)];
                labels.keypoint(joint.transform_point3(offset.into()), (track_id, depth), passes)
            };
            let keypoints = points.iter().zip(transforms.by_ref().take(KEYPOINTS)).enumerate().map(keypoint).collect();
            let bounds = bounds(&pixels, passes.size[1]);
            labels.people.push(Person { track_id, pixels, bounds, height, keypoints });
        }
        labels.people.sort_by_key(|person| person.track_id);
        Ok(labels)
    }
}

fn bounds(pixels: &[u32], height: u32) -> [u32; 4] {
    let places = pixels.iter().map(|pixel| UVec2::new(pixel / height, pixel % height));
    let [min, max] = places.map(|at| [at; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    [min.x, min.y, max.x + 1 - min.x, max.y + 1 - min.y]
}

impl Labels {
    fn of(camera: &Camera, size: [u32; 2]) -> Self {
        let sides = DVec2::from(size.map(f64::from));
        let (orthographic, seen) = (camera.lens.orthographic, f64::from(camera.half_height(size)));
        let focal = sides.y / 2.0 / seen * if orthographic { 1.0 } else { camera.distance.into() };
        let rotation = DMat4::from_diagonal(DVec4::new(1.0, -1.0, -1.0, 1.0)) * camera.rotation().as_dmat4();
        Self {
            intrinsics: DMat3::from_cols(DVec3::X * focal, DVec3::Y * focal, ((sides - 1.0) / 2.0).extend(1.0)),
            world_to_camera: rotation * DMat4::from_translation(-camera.eye()),
            orthographic,
            people: Vec::new(),
        }
    }

    /// It is seen where its owner's skin is, within some depth before it.
    fn keypoint(&self, position: DVec3, (owner, depth): (u32, f64), passes: &Passes) -> Keypoint {
        let (ahead, sides) = (self.world_to_camera.transform_point3(position), DVec2::from(passes.size.map(f64::from)));
        let projected = self.intrinsics * if self.orthographic { ahead.with_z(1.0) } else { ahead / ahead.z };
        let is_inside = |at: &DVec2| ahead.z > 0.0 && at.cmpge(DVec2::ZERO).all() && at.cmple(sides - 1.0).all();
        let pixel = Some(projected.truncate()).filter(is_inside);
        let is_visible = pixel.map(|at| (at.y.round() * sides.x + at.x.round()) as usize);
        let is_visible =
            is_visible.is_some_and(|at| passes.ids[at] == owner + 1 && ahead.z - f64::from(passes.depths[at]) < depth);
        Keypoint { position, pixel, is_visible }
    }
}
