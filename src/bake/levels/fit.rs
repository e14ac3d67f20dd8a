//! Moves a draft's points until its silhouettes match the full mesh's, and measures what is left.

use glam::{Mat3A, Vec2, Vec3, Vec3A};

use super::draft::Draft;
use super::mask::{self, Mask};
use super::model::Model;
use super::views::Views;

/// With this many triangles, a draft is closer to the full mesh than a picture can tell.
const FINER_THAN_PICTURES: usize = 2000;
/// A point that goes further than its outlines ask gets there in fewer steps.
const OVER_RELAXATION: f32 = 1.4;

/// Gives the error in unit space, or `None` if the draft can't be made to look like the character.
pub(super) fn fit(model: &Model, views: &Views, draft: &mut Draft) -> Option<f32> {
    let mut masks = views.silhouettes(model, draft);
    if draft.seamless && draft.triangles.len() < FINER_THAN_PICTURES {
        let reach = (1.2 * error(views, &masks)).clamp(2.0, 24.0);
        // Small drafts have the farthest to go, and take the least time.
        for _ in 0..(800 / draft.triangles.len() + 1).min(6) {
            follow_outlines(model, views, draft, reach);
        }
        masks = views.silhouettes(model, draft);
    }
    let missing = |masks: &[Mask]| views.area - masks.iter().map(|mask| mask.area() as f32).sum::<f32>();
    for _ in 0..4 {
        if missing(&masks).abs() < 0.005 * views.area {
            break;
        }
        let outline = masks.iter().map(Mask::outline).sum::<f32>().max(views.outline / 2.0);
        inflate(model, draft, 1.2 * missing(&masks) / outline * views.pixel);
        masks = views.silhouettes(model, draft);
    }
    // Close up there is more to lose than the outline, and the pictures can't show the smallest errors.
    let least = 0.06 / (draft.triangles.len() as f32).sqrt();
    (missing(&masks).abs() < 0.15 * views.area).then(|| (error(views, &masks) * views.pixel).max(least))
}

/// In pixels: about the distance that 95% of the outlines are within, and 98.5% of what they enclose.
///
/// The area between two outlines, over their length, is their mean distance, even where that is far less than a pixel.
/// What is left of that area as each grows over the other adds up to the mean square, and shows up a lost limb.
pub(super) fn error(views: &Views, masks: &[Mask]) -> f32 {
    // The pixels of either silhouette that are more than each distance from the other.
    let mut farther = [0.0_f32; mask::SIDE / 2];
    for (view, mask) in views.poses.iter().flatten().zip(masks) {
        for (mut grown, other) in [(view.mask.clone(), mask), (mask.clone(), &view.mask)] {
            for (distance, sum) in farther.iter_mut().enumerate() {
                let left = other.beyond(&grown);
                if left == 0 {
                    break;
                }
                *sum += left as f32;
                grown = grown.grown(distance % 2 == 1);
            }
        }
    }
    let mean = farther[0] / views.outline;
    let mean_square = 2.0 * farther[1..].iter().sum::<f32>() / views.outline;
    let allowed = 0.015 * 2.0 * views.area;
    let strays = farther.windows(2).skip(1).map(|pair| ((pair[0] - allowed) / (pair[0] - pair[1])).clamp(0.0, 1.0));
    let strays = if farther[1] > allowed { 1.0 + strays.sum::<f32>() } else { 0.0 };
    (3.0 * mean).max(2.2 * mean_square.sqrt()).max(strays)
}

/// Moves every point outwards by a distance in unit space.
fn inflate(model: &Model, draft: &mut Draft, distance: f32) {
    let mut outwards = vec![(Vec3::ZERO, Vec3::ZERO); draft.points.len()];
    for &triangle in &draft.triangles {
        let (normal, corners) = (draft.area(triangle).normalize_or_zero(), draft.corners(triangle));
        let middle = corners.iter().map(|point| point.position).sum::<Vec3>() / 3.0;
        for point in corners {
            outwards[point.weld as usize].0 += normal;
            outwards[point.weld as usize].1 += (point.position - middle).normalize_or_zero();
        }
    }
    for point in &mut draft.points {
        // A flat piece's normals cancel, and it can only spread.
        let (normal, spread) = outwards[point.weld as usize];
        point.shift(model, (normal + 0.3 * spread).normalize_or_zero() * distance);
    }
}

/// The least-squares problem of where one point should go.
#[derive(Clone, Copy)]
struct Pull {
    stiffness: Mat3A,
    force: Vec3A,
}

/// One step that takes each edge on an outline towards the full mesh's outline, as far as `reach` pixels.
fn follow_outlines(model: &Model, views: &Views, draft: &mut Draft, reach: f32) {
    let from_rest = |palette: &Vec<_>| -> Vec<Mat3A> {
        draft.points.iter().map(|it| model.skin(palette, it.source).matrix3 * model.unskin(it.source)).collect()
    };
    let from_rest: Vec<Vec<Mat3A>> = model.poses.iter().map(from_rest).collect();
    let mut pulls = vec![Pull { stiffness: Mat3A::ZERO, force: Vec3A::ZERO }; draft.points.len()];
    views.each(model, draft, |canvas, view, pose| {
        let own = canvas.mask();
        for &triangle in &canvas.drawn {
            let corners = canvas.corners(triangle);
            for ends in [[0, 1], [1, 2], [2, 0]] {
                let [from, to] = ends.map(|end| corners[end].truncate());
                let outwards = (from - to).perp().normalize_or_zero() * mask::facing(corners).signum();
                let gaps = gaps_along(from, to, outwards, &own, &view.mask, reach);
                for (end, gap) in ends.into_iter().zip(gaps).filter(|(_, gap)| gap.y > 0.0) {
                    let point = draft.triangles[triangle][end] as usize;
                    let across = view.camera.matrix3.transpose() * Vec3A::from(outwards.extend(0.0)) * views.pixel;
                    let way = from_rest[pose][point].transpose() * across;
                    pulls[point].stiffness += Mat3A::from_cols(way * way.x, way * way.y, way * way.z) * gap.y;
                    pulls[point].force += way * gap.x;
                }
            }
        }
    });
    for (point, Pull { stiffness, force }) in draft.points.iter_mut().zip(pulls) {
        // Damping holds a point in the directions that few outlines speak of.
        let damping = 4.0 + 0.05 * (stiffness.x_axis.x + stiffness.y_axis.y + stiffness.z_axis.z);
        let step = (stiffness + Mat3A::IDENTITY * damping).inverse() * force * OVER_RELAXATION;
        point.shift(model, Vec3::from(step).clamp_length_max(reach) * views.pixel);
    }
}

/// For each end of an edge, a weighted sum of the gaps to the full outline in x, and the sum of the weights in y.
fn gaps_along(from: Vec2, to: Vec2, outwards: Vec2, own: &Mask, full: &Mask, reach: f32) -> [Vec2; 2] {
    let length = from.distance(to);
    let steps = ((length / 3.0) as usize + 1).min(8);
    let mut gaps = [Vec2::ZERO; 2];
    for step in 0..steps {
        let along = (step as f32 + 0.5) / steps as f32;
        let place = from.lerp(to, along);
        if own.covers(place + outwards * 0.75) || !mask::is_inside(place) {
            continue;
        }
        let inside = full.covers(place);
        let way = if inside { 1.0 } else { -1.0 };
        let mut distance = 1.0;
        while distance < reach && full.covers(place + outwards * (way * distance)) == inside {
            distance += 1.0;
            // A gap between two of its own pieces is for both to close.
            if inside && own.covers(place + outwards * distance) {
                distance = distance / 2.0 + 0.5;
                break;
            }
        }
        let gap = Vec2::new(way * (distance - 0.5), 1.0) * (length / steps as f32);
        gaps[0] += gap * (1.0 - along);
        gaps[1] += gap * along;
    }
    gaps
}
