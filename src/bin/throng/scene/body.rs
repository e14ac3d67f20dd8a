//! Stands a model of any size and orientation on the ground, and measures the room that it needs.

use anyhow::{Result, ensure};
use throng::Character;
use throng::asset::{Bounds, Clip, Joint, Target, Transform};
use throng::glam::{Quat, Vec3};

/// A model of a size in this range is taken to be in metres.
const PLAUSIBLE: std::ops::Range<f32> = 0.3..4.0;
/// The sizes that `--scale` may lead to, in metres. Beyond them a crowd outgrows the precision of its positions.
const SHOWABLE: std::ops::Range<f32> = 0.01..10_000.0;
/// How many poses of a clip are measured.
const MOMENTS: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Metres in one of the character's units.
    pub scale: f32,
    /// From the middle of its soles to its origin, in its own units.
    pub offset: Vec3,
    /// Its width, height and length as it stands, in metres.
    pub standing: Vec3,
    /// The same, at their largest in any gait.
    pub moving: Vec3,
}

impl Body {
    /// `stands` is a clip that the character stands in, and `gaits` are those that it moves in.
    pub fn measure(character: &Character, stands: Option<&Clip>, gaits: &[&Clip], scale: Option<f32>) -> Result<Self> {
        let poses = stands.map_or_else(|| vec![character.rest_bounds()], |clip| moments(character, clip).collect());
        let standing = poses.iter().map(Bounds::extent).fold(Vec3::ZERO, Vec3::max);
        let strides = gaits.iter().flat_map(|clip| moments(character, clip));
        let moving = strides.map(|pose| pose.extent()).fold(standing, Vec3::max);
        let size = standing.max_element();
        ensure!(size.is_normal(), "its meshes have no size, so there is nothing to show\n  Export it again.");
        let scale = scale.unwrap_or(if PLAUSIBLE.contains(&size) { size.clamp(1.3, 2.0) } else { 1.8 } / size);
        ensure!(
            SHOWABLE.contains(&(size * scale)),
            "--scale makes it {:e} m across, and it must be from {} to {} m\n  Leave --scale out to have it fitted.",
            size * scale,
            SHOWABLE.start,
            SHOWABLE.end
        );
        // An origin that is under the body is where its maker wants it to turn.
        let Bounds { min, max } = poses[0];
        let is_under = (min.x..=max.x).contains(&0.0) && (min.z..=max.z).contains(&0.0);
        let middle = if is_under { Vec3::ZERO } else { poses[0].centre() };
        let floor = poses.iter().map(|pose| pose.min.y).fold(f32::INFINITY, f32::min);
        Ok(Self { scale, offset: -middle.with_y(floor), standing: standing * scale, moving: moving * scale })
    }

    /// Its largest side as it stands, in metres.
    pub fn size(&self) -> f32 {
        self.standing.max_element()
    }
}

fn moments(character: &Character, clip: &Clip) -> impl Iterator<Item = Bounds> {
    let time = |moment| clip.start + clip.seconds() * f32::from(moment) / f32::from(MOMENTS);
    (0..MOMENTS).map(move |moment| character.bounds_at(clip, time(moment)))
}

/// Hangs a character from a new, turned root. Its gaits and its gaze are then measured the right way up.
pub fn turn(character: &mut Character, rotation: Quat) {
    if rotation == Quat::IDENTITY {
        return;
    }
    let joints = &mut character.skeleton.joints;
    joints.iter_mut().for_each(|joint| joint.parent = Some(joint.parent.map_or(0, |parent| parent + 1)));
    let mut root = Joint::new("", None, Transform { rotation, ..Transform::IDENTITY });
    root.is_bone = false;
    joints.insert(0, root);
    character.bindings.iter_mut().for_each(|binding| binding.joint += 1);
    character.morphs.iter_mut().for_each(|morph| morph.joint += 1);
    for channel in character.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
        if let Target::Translation(joint) | Target::Rotation(joint) | Target::Scale(joint) = &mut channel.target {
            *joint += 1;
        }
    }
}
