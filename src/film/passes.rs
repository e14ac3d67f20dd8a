//! What a picture shows at each pixel, beside its colour.

use glam::{DVec3, Vec2, Vec3};
use image::{DynamicImage, Rgb32FImage, RgbImage};

use crate::offscreen::surfaces::Surface;
use crate::scene::Camera;
use crate::{ActorId, View};

/// One of the files that can go with a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Pass {
    /// Who is there
    Id,
    /// Metres along the camera's axis
    Depth,
    /// In the world
    Normal,
    /// Pixels since the frame before
    Motion,
}

/// The values at the middle of each pixel, row after row. None is anti-aliased.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Passes {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// 1 more than a track id, or 0 for nobody.
    pub ids: Vec<u32>,
    /// Along the camera's axis. The sky is at infinity.
    pub depths: Vec<f32>,
    /// In the world, without normal maps. The sky's are zero.
    pub normals: Vec<Vec3>,
    /// In pixels since the frame before, to the right and down. Actors' own motion needs a crowd that keeps motion vectors.
    pub motions: Vec<Vec2>,
}

impl Pass {
    /// What takes the place of the picture's extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Id => "id.png",
            Self::Depth => "depth.exr",
            Self::Normal => "normal.exr",
            Self::Motion => "motion.exr",
        }
    }
}

impl Passes {
    /// `cameras` are those of the frame before and of this one. Where no actor is, there is the backdrop.
    pub(super) fn new(
        surfaces: &[Option<Surface>],
        size: [u32; 2],
        tracks: &[(ActorId, u32)],
        cameras: [Camera; 2],
        has_ground: bool,
    ) -> Self {
        let (camera, views) = (cameras[1], cameras.map(|camera| camera.view(size)));
        let depths = camera.lens.orthographic.then(|| camera.orthographic_depths(size));
        let metres = |depth: f32| depths.as_ref().map_or(depth, |it| (1.0 - depth) * (it.end - it.start));
        let mut ids = vec![0; tracks.iter().map(|(actor, _)| actor.index() + 1).max().unwrap_or(0)];
        tracks.iter().for_each(|&(actor, id)| ids[actor.index()] = id + 1);
        let (mut passes, sides) = (Self { size, ..Self::default() }, Vec2::from(size.map(|side| side as f32)));
        for (surface, pixel) in surfaces.iter().zip(0..) {
            let at = (Vec2::new((pixel % size[0]) as f32, (pixel / size[0]) as f32) + 0.5) / sides;
            let surface = surface.map(|surface| Surface { depth: metres(surface.depth), ..surface });
            let Surface { actor, normal, depth, motion } =
                surface.unwrap_or_else(|| backdrop(at, (&camera, &views), has_ground));
            passes.ids.push(ids.get(actor).copied().unwrap_or(0));
            passes.depths.push(depth);
            passes.normals.push(normal);
            passes.motions.push(motion * sides);
        }
        passes
    }

    /// As its file has it.
    pub fn picture(&self, pass: Pass) -> DynamicImage {
        let ([width, height], at) = (self.size, |x: u32, y: u32| (y * self.size[0] + x) as usize);
        let floats = |value: &dyn Fn(usize) -> Vec3| {
            Rgb32FImage::from_fn(width, height, |x, y| value(at(x, y)).to_array().into())
        };
        let bytes = |[_, low @ ..]: [u8; 4]| image::Rgb(low);
        match pass {
            Pass::Id => RgbImage::from_fn(width, height, |x, y| bytes(self.ids[at(x, y)].to_be_bytes())).into(),
            Pass::Depth => floats(&|pixel| Vec3::splat(self.depths[pixel])).into(),
            Pass::Normal => floats(&|pixel| self.normals[pixel]).into(),
            Pass::Motion => floats(&|pixel| self.motions[pixel].extend(0.0)).into(),
        }
    }
}

/// The level ground or the sky, at some widths and heights from the picture's top left.
fn backdrop(at: Vec2, (camera, [last, view]): (&Camera, &[View; 2]), has_ground: bool) -> Surface {
    let flip = Vec2::new(2.0, -2.0);
    let at = (at - 0.5) * flip;
    let (origin, ray) = view.ray(at);
    let (start, ray) = (if camera.lens.orthographic { origin } else { view.eye() }, DVec3::from(ray));
    let ground = (has_ground && ray.y < 0.0 && start.y > 0.0).then(|| start - ray * (start.y / ray.y));
    let was_at = last.project(ground.unwrap_or(if camera.lens.orthographic { start } else { last.eye() + ray }));
    Surface {
        actor: usize::MAX,
        normal: ground.map_or(Vec3::ZERO, |_| Vec3::Y),
        depth: ground.map_or(f32::INFINITY, |point| (point - camera.eye()).dot(camera.forward().into()) as f32),
        motion: was_at.map_or(Vec2::ZERO, |was_at| (at - was_at) / flip),
    }
}
