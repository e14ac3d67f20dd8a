//! What a picture shows at each pixel, beside its colour.

use std::io::Cursor;

use exr::prelude::{Image, SpecificChannels, WritableImage};
use glam::{DVec3, Vec2, Vec3};

use crate::offscreen::surfaces::Surface;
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
    /// `views` are those of the frame before and of this one. Where no actor is, there is the backdrop.
    pub(super) fn new(
        surfaces: &[Option<Surface>],
        size: [u32; 2],
        tracks: &[(ActorId, u32)],
        views: [&View; 2],
    ) -> Self {
        let mut ids = vec![0; tracks.iter().map(|(actor, _)| actor.index() + 1).max().unwrap_or(0)];
        tracks.iter().for_each(|&(actor, id)| ids[actor.index()] = id + 1);
        let (mut passes, sides) = (Self { size, ..Self::default() }, Vec2::from(size.map(|side| side as f32)));
        for (surface, pixel) in surfaces.iter().zip(0..) {
            let at = (Vec2::new((pixel % size[0]) as f32, (pixel / size[0]) as f32) + 0.5) / sides;
            let Surface { actor, normal, depth, motion } = surface.unwrap_or_else(|| backdrop(at, views));
            passes.ids.push(ids.get(actor).copied().unwrap_or(0));
            passes.depths.push(depth);
            passes.normals.push(normal);
            passes.motions.push(motion * sides);
        }
        passes
    }

    /// The bytes of one's file.
    pub fn encode(&self, pass: Pass) -> std::io::Result<Vec<u8>> {
        let (mut bytes, [width, height]) = (Cursor::new(Vec::new()), self.size.map(|side| side as usize));
        let value = |pixel: usize| match pass {
            Pass::Normal => self.normals[pixel],
            Pass::Motion => self.motions[pixel].extend(0.0),
            Pass::Depth | Pass::Id => Vec3::splat(self.depths[pixel]),
        };
        if pass == Pass::Id {
            let colours = Vec::from_iter(self.ids.iter().flat_map(|id| id.to_be_bytes().into_iter().skip(1)));
            let (colour, format) = (image::ColorType::Rgb8, image::ImageFormat::Png);
            image::write_buffer_with_format(&mut bytes, &colours, self.size[0], self.size[1], colour, format)
                .map_err(std::io::Error::other)?;
        } else {
            let channels = SpecificChannels::rgb(|at: exr::math::Vec2<usize>| {
                <(f32, f32, f32)>::from(value(at.y() * width + at.x()))
            });
            Image::from_channels((width, height), channels)
                .write()
                .to_buffered(&mut bytes)
                .map_err(std::io::Error::other)?;
        }
        Ok(bytes.into_inner())
    }
}

/// The level ground or the sky, at some widths and heights from the picture's top left.
fn backdrop(at: Vec2, [last, view]: [&View; 2]) -> Surface {
    let flip = Vec2::new(2.0, -2.0);
    let (at, eye) = ((at - 0.5) * flip, view.eye());
    let ray = DVec3::from(view.ray(at).1);
    let ground = (ray.y < 0.0 && eye.y > 0.0).then(|| eye - ray * (eye.y / ray.y));
    let was_at = last.project(ground.unwrap_or(last.eye() + ray));
    Surface {
        actor: usize::MAX,
        normal: ground.map_or(Vec3::ZERO, |_| Vec3::Y),
        depth: ground.map_or(f32::INFINITY, |point| view.clip(point).w),
        motion: was_at.map_or(Vec2::ZERO, |was_at| (at - was_at) / flip),
    }
}
