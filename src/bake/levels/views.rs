//! Small orthographic pictures of the full mesh, which levels are compared with.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec4};

use super::albedo::{self, Texel};
use super::draft::Draft;
use super::mask::{self, Mask, SIDE};
use super::model::{Model, POSES, WIDEST};
use crate::asset::{Bounds, Character};
use crate::threads;

/// The directions that each pose is seen from.
const DIRECTIONS: usize = 2;

/// What one pixel shows of the full mesh.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub pixel: usize,
    pub mesh: usize,
    pub texel: Texel,
    /// The texel times the vertex colour.
    pub tint: Vec4,
    /// In the rest pose.
    pub normal: Vec3,
    pub uv: Vec2,
    /// Where it is in unit space: at rest, and in its picture's pose.
    pub rest: Vec3,
    pub posed: Vec3,
    pub pose: usize,
    /// Counted over all the poses.
    pub view: usize,
    /// Of its triangle in that pose, on either side.
    pub facet: Vec3,
    /// The one that moves it most.
    pub binding: usize,
}

pub(super) struct View {
    /// From unit space to pixels, with z towards the eye.
    pub camera: Affine3A,
    pub mask: Mask,
    pub samples: Vec<Sample>,
}

pub(super) struct Views {
    /// Those of each of the model's poses.
    pub poses: Vec<Vec<View>>,
    /// The side of a pixel, in unit space.
    pub pixel: f32,
    /// Summed over all views, in pixels.
    pub area: f32,
    pub outline: f32,
}

impl Views {
    /// `None` if there is nothing to see. With `see_through`, samples are of what shows through holes and blended surfaces.
    pub fn new(model: &Model, full: &Draft, see_through: bool) -> Option<Self> {
        let turns = Vec::from_iter((0..POSES * DIRECTIONS).map(|index| (index / DIRECTIONS, direction(index))));
        Self::aimed(model, full, see_through, &turns, 0.0)
    }

    /// Each pose from nearly straight above, at no larger a scale than these. Each pose has its own way up, as a Y axis.
    pub fn above(&self, model: &Model, full: &Draft, see_through: bool, ups: &[Vec3]) -> Option<Self> {
        let turn = |pose: usize| {
            let upright = Quat::from_rotation_arc(ups[pose].normalize_or(Vec3::Y), Vec3::Y);
            Mat3::from_quat(Quat::from_rotation_x(1.4) * Quat::from_rotation_y(yaw(pose)) * upright)
        };
        let turns = Vec::from_iter((0..POSES).map(|pose| (pose, turn(pose))));
        Self::aimed(model, full, see_through, &turns, self.pixel)
    }

    /// Each view has a pose, in their order, and turns it to face the eye along Z.
    fn aimed(
        model: &Model,
        full: &Draft,
        see_through: bool,
        turns: &[(usize, Mat3)],
        least_pixel: f32,
    ) -> Option<Self> {
        // A thousand triangles are enough to frame a picture.
        let few = full.with(full.triangles.iter().copied().step_by(full.triangles.len() / 1000 + 1));
        let mut frames = Vec::new();
        for turns in turns.chunk_by(|a, b| a.0 == b.0) {
            let posed = few.posed(model, &model.poses[turns[0].0]);
            for &(_, turn) in turns {
                frames.push(Bounds::around(framed(&posed, frames.len())?.map(|point| turn * point))?);
            }
        }
        let widest = frames.iter().map(|bounds| bounds.extent().truncate().max_element()).fold(0.0, f32::max);
        let pixel = least_pixel.max(widest / (SIDE - 8) as f32);
        let normals: Vec<Vec3> = full.points.iter().map(|point| model.normal(point.source)).collect();
        let (mut canvas, mut posed) = (Canvas::new(model, full), Vec::new());
        let mut poses = Vec::from_iter(model.poses.iter().map(|_| Vec::new()));
        for (index, (&(pose, turn), bounds)) in turns.iter().zip(frames).enumerate() {
            if poses[pose].is_empty() {
                posed = full.posed(model, &model.poses[pose]);
            }
            // Off the middle by a part of a pixel, so that flat sides don't round the same way in every view.
            let middle = SIDE as f32 / 2.0 + (index as f32 * 0.618).fract();
            let camera = Affine3A::from_mat3_translation(turn * pixel.recip(), middle - bounds.centre() / pixel);
            canvas.aim(camera, &posed);
            let sample = |seen| sample(model, full, &normals, (pose, index, &posed), seen);
            let seen = canvas.nearest_where(|seen| !see_through || is_solid(model, full, seen, sample));
            poses[pose].push(View { camera, mask: canvas.mask(), samples: seen.into_iter().map(sample).collect() });
        }
        let area = poses.iter().flatten().map(|view| view.mask.area() as f32).sum();
        let outline = poses.iter().flatten().map(|view| view.mask.outline()).sum();
        (area > 0.0 && outline > 0.0).then_some(Self { poses, pixel, area, outline })
    }

    /// A draft's, in each view.
    pub fn silhouettes(&self, model: &Model, draft: &Draft) -> Vec<Mask> {
        let (blank, poses) = (Canvas::new(model, draft), Vec::from_iter(self.poses.iter().zip(&model.poses)));
        let in_pose = |&(views, palette): &(&Vec<View>, &Vec<Affine3A>)| {
            let (mut canvas, posed) = (blank.clone(), draft.posed(model, palette));
            Vec::from_iter(views.iter().map(|view| {
                canvas.aim(view.camera, &posed);
                canvas.mask()
            }))
        };
        threads::map(&poses, in_pose).concat()
    }

    /// Aims a canvas of a draft as each view was aimed, and gives it with the view and its pose.
    pub fn each<'a>(&'a self, model: &Model, draft: &Draft, mut visit: impl FnMut(&Canvas, &'a View, usize)) {
        let mut canvas = Canvas::new(model, draft);
        for (pose, views) in self.poses.iter().enumerate() {
            let posed = draft.posed(model, &model.poses[pose]);
            for view in views {
                canvas.aim(view.camera, &posed);
                visit(&canvas, view, pose);
            }
        }
    }
}

/// Gives the default if there is nothing to see. `see_through` is as in [`Views::new`].
pub(super) fn with_pictures<T: Default>(
    character: &Character,
    see_through: bool,
    fit: impl FnOnce(&Model, Draft, &Views) -> T,
) -> T {
    let Some(model) = Model::new(character) else { return T::default() };
    let full = Draft::full(&model);
    Views::new(&model, &full, see_through).map_or_else(T::default, |views| fit(&model, full, &views))
}

/// The points that a picture shows: all of them, or if they are far apart, those around a different one in each picture.
fn framed(points: &[Vec3], index: usize) -> Option<impl Iterator<Item = Vec3>> {
    let fits = Bounds::around(points.iter().copied())?.extent().max_element() < WIDEST;
    let middle = *points.get(((index as f64 * 0.414_214).fract() * points.len() as f64) as usize)?;
    Some(points.iter().copied().filter(move |point| fits || (point - middle).abs().max_element() < WIDEST / 2.0))
}

/// All around, and mostly from the side and a little above, as crowds are seen. The steps are those of the R2 sequence.
fn direction(index: usize) -> Mat3 {
    let height = (index as f32 * 0.569_84).fract();
    Mat3::from_rotation_x(1.3 * height * height - 0.15) * Mat3::from_rotation_y(yaw(index))
}

fn yaw(index: usize) -> f32 {
    (index as f32 + 0.3) * 0.754_878 * std::f32::consts::TAU
}

fn is_solid(model: &Model, full: &Draft, seen: Seen, sample: impl Fn(Seen) -> Sample) -> bool {
    let material = model.material(full.corners(full.triangles[seen.triangle])[0].source.mesh);
    let chance = || fastrand::Rng::with_seed((seen.triangle * SIDE * SIDE + seen.pixel) as u64).f32();
    let least = if material.blended { Some(chance()) } else { material.alpha_cutoff };
    least.is_none_or(|least| sample(seen).tint.w * material.base_colour.w >= least)
}

fn sample(
    model: &Model,
    full: &Draft,
    normals: &[Vec3],
    (pose, view, points): (usize, usize, &[Vec3]),
    seen: Seen,
) -> Sample {
    let corners = full.triangles[seen.triangle];
    let [a, b, c] = full.corners(corners).map(|point| point.source);
    let [x, y, z] = seen.shares.to_array();
    let uv = albedo::uv(model, a) * x + albedo::uv(model, b) * y + albedo::uv(model, c) * z;
    let texel = Texel::at(albedo::texture(model, a.mesh), uv);
    let tint = texel.colour * (model.colour(a) * x + model.colour(b) * y + model.colour(c) * z);
    let normal = normals[corners[0] as usize] * x + normals[corners[1] as usize] * y + normals[corners[2] as usize] * z;
    let blend = |[a, b, c]: [Vec3; 3]| a * x + b * y + c * z;
    let (rest, posed) =
        (blend(full.corners(corners).map(|it| it.position)), blend(corners.map(|it| points[it as usize])));
    let [first, second, third] = corners.map(|it| points[it as usize]);
    let facet = (second - first).cross(third - first).normalize_or_zero();
    let binding = model.heaviest([a, b, c][seen.shares.max_position()]);
    Sample { pixel: seen.pixel, mesh: a.mesh, texel, tint, normal, uv, rest, posed, pose, view, facet, binding }
}

/// The nearest triangle at a pixel.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub pixel: usize,
    pub triangle: usize,
    pub shares: Vec3,
}

/// A draft as one view sees it.
#[derive(Clone)]
pub(super) struct Canvas<'a> {
    triangles: &'a [[u32; 3]],
    two_sided: Vec<bool>,
    points: Vec<Vec3>,
    /// The triangles that aren't culled.
    pub drawn: Vec<usize>,
}

impl<'a> Canvas<'a> {
    fn new(model: &Model, draft: &'a Draft) -> Self {
        let two_sided = draft.triangles.iter().map(|&it| model.material(draft.corners(it)[0].source.mesh).double_sided);
        Self { triangles: &draft.triangles, two_sided: two_sided.collect(), points: Vec::new(), drawn: Vec::new() }
    }

    fn aim(&mut self, camera: Affine3A, posed: &[Vec3]) {
        self.points.clear();
        self.points.extend(posed.iter().map(|&point| camera.transform_point3(point)));
        // Which way a triangle faces can't be predicted, so this has no branch on it.
        self.drawn.resize(self.triangles.len(), 0);
        let mut count = 0;
        for (triangle, &two_sided) in self.two_sided.iter().enumerate() {
            self.drawn[count] = triangle;
            count += usize::from(two_sided || mask::facing(self.corners(triangle)) > 0.0);
        }
        self.drawn.truncate(count);
    }

    /// In pixels.
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    pub fn mask(&self) -> Mask {
        let mut mask = Mask::EMPTY;
        for &triangle in &self.drawn {
            mask::scan(self.corners(triangle), |row, start, end| mask.fill(row, start, end));
        }
        mask
    }

    /// Each covered pixel of every other row, in order. That is plenty to take colours from.
    pub fn nearest(&self) -> Vec<Seen> {
        self.nearest_where(|_| true)
    }

    fn nearest_where(&self, is_solid: impl Fn(Seen) -> bool) -> Vec<Seen> {
        let mut pixels = vec![(f32::MIN, 0_u32); SIDE * SIDE / 2];
        for &triangle in &self.drawn {
            let corners @ [a, b, c] = self.corners(triangle);
            mask::scan(corners, |row, start, end| {
                let span = if row % 2 == 0 { &mut pixels[row / 2 * SIDE..][start..end] } else { &mut [] };
                for (pixel, nearest) in (row * SIDE + start..).zip(span) {
                    let shares = mask::shares(corners, pixel);
                    let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
                    if depth > nearest.0 && is_solid(Seen { pixel, triangle, shares }) {
                        *nearest = (depth, triangle as u32);
                    }
                }
            });
        }
        let mut seen = Vec::new();
        for (index, &(depth, triangle)) in pixels.iter().enumerate() {
            if depth > f32::MIN {
                let (pixel, triangle) = (index + index / SIDE * SIDE, triangle as usize);
                seen.push(Seen { pixel, triangle, shares: mask::shares(self.corners(triangle), pixel) });
            }
        }
        seen
    }
}
