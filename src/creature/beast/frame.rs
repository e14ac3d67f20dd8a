//! A creature's skeleton.

use std::ops::Range;

use glam::{FloatExt, Vec3, vec3};

use super::anatomy::{Anatomy, Tail};
use crate::creature::bind::Bone;
use crate::creature::motion::curve;
use crate::creature::rig::{Leg, Pin, Rig, SIDES};

/// Where the parts of a creature are in its rig.
pub struct Frame {
    /// The place and the radius of each joint from the hips, which are joint 0, to the chest.
    pub spine: Vec<(Vec3, f32)>,
    /// The same for the joints of the tail, and then for its tip.
    pub tail: Vec<(Vec3, f32)>,
    pub tail_joints: Range<usize>,
    /// The first of two.
    pub neck: usize,
    pub head: usize,
    /// The middle of the head.
    pub skull: Vec3,
}

impl Frame {
    pub fn new(anatomy: &Anatomy) -> (Self, Rig) {
        let (spine, mut rig) = (spine(anatomy), Rig::default());
        let chest = spine.len() - 1;
        let name = |at: usize| if at == chest { "Chest".to_owned() } else { format!("Spine{at}") };
        rig.joint("Hips", None, spine[0].0);
        rig.chain(0, (1..=chest).map(|at| (name(at), spine[at].0)));

        // A keel under the spine keeps the belly from following the legs.
        for (binding, &(centre, radius)) in spine.iter().enumerate() {
            let ends = [-0.5, 0.5].map(|way| centre + vec3(0.0, -0.9 * radius, way * anatomy.length / chest as f32));
            rig.bones.push(Bone { binding, ends });
        }

        let (sin, cos) = anatomy.carriage.sin_cos();
        let skull = spine[chest].0 + vec3(0.0, sin, cos) * anatomy.neck + Vec3::Z * 0.04;
        let nape = skull - vec3(0.0, sin, cos) * 0.55 * anatomy.head;
        let along = |share: f32| spine[chest].0.lerp(nape, share);
        let neck = rig
            .chain(chest, [("Neck1", 0.35), ("Neck2", 0.68), ("Head", 1.0)].map(|(name, at)| (name.into(), along(at))));
        let head = neck + 2;
        rig.bone(head, skull + Vec3::Y * 0.4 * anatomy.head);
        rig.bone(head, skull + vec3(0.0, -0.35, 1.0) * anatomy.head);
        rig.pins.push(Pin { joint: head, ramp: [nape.lerp(skull, -0.7), nape.lerp(skull, 0.2)] });

        let tail = tail(anatomy, spine[0].0);
        let first = rig.chain(0, (1..tail.len()).map(|at| (format!("Tail{at}"), tail[at - 1].0)));
        let tail_joints = first..rig.places.len();
        rig.bone(tail_joints.end - 1, tail[tail.len() - 1].0);

        for pair in 0..anatomy.pairs {
            let parent = (anatomy.pairs - 1 - pair) * chest / (anatomy.pairs - 1).max(1);
            add_legs(&mut rig, anatomy, pair, parent, spine[parent].1);
        }
        (Self { spine, tail, tail_joints, neck, head, skull }, rig)
    }
}

fn spine(anatomy: &Anatomy) -> Vec<(Vec3, f32)> {
    let (count, [rump, waist, chest]) = (anatomy.pairs.max(3), anatomy.girth);
    let joint = |share: f32| {
        let place = vec3(0.0, anatomy.height + anatomy.rise * share, anatomy.length * share);
        // The origin is between the feet, and two legs are both under the hips.
        let centred = place - Vec3::Z * if anatomy.pairs == 1 { 0.0 } else { 0.5 * anatomy.length };
        (centred, curve(&[(0.0, rump), (0.5, waist), (1.0, chest)], share))
    };
    (0..count).map(|at| joint(at as f32 / (count - 1) as f32)).collect()
}

fn tail(anatomy: &Anatomy, hips: Vec3) -> Vec<(Vec3, f32)> {
    let rump = anatomy.girth[0];
    // The length of a link, the angle at which the tail rises, how much each link adds to that, and the radii.
    let (link, rise, curl, radii): (f32, f32, f32, &[f32]) = match anatomy.tail {
        Tail::Stub => (0.06, 0.5, 0.3, &[0.035, 0.05, 0.028]),
        Tail::Bushy => (0.125, 0.25, 0.2, &[0.04, 0.075, 0.1, 0.078, 0.02]),
        Tail::Whip => (0.1, 0.45, 0.3, &[0.038, 0.03, 0.028, 0.028, 0.03, 0.027]),
        Tail::Thick => (0.135, -0.25, 0.17, &[0.74 * rump, 0.56 * rump, 0.41 * rump, 0.29 * rump, 0.035, 0.02]),
        Tail::Club => (0.125, -0.1, 0.2, &[0.62 * rump, 0.45 * rump, 0.045, 0.034, 0.03]),
        Tail::Sting => (0.135, 0.3, 0.52, &[0.085, 0.068, 0.058, 0.05, 0.042, 0.06]),
        Tail::Abdomen => (0.15, 0.25, -0.25, &[0.05, 0.165, 0.14, 0.035]),
    };
    let mut place = hips + vec3(0.0, rise.sin(), -rise.cos()) * 0.8 * rump;
    let links = radii.iter().enumerate().map(|(at, &radius)| {
        let (sin, cos) = (rise + curl * at as f32).sin_cos();
        let next = place + vec3(0.0, sin, -cos) * link;
        (std::mem::replace(&mut place, next), radius)
    });
    links.collect()
}

/// `girth` is the body's radius at the `parent`.
fn add_legs(rig: &mut Rig, anatomy: &Anatomy, pair: usize, parent: usize, girth: f32) {
    let (centre, limb) = (rig.places[parent], anatomy.limb);
    let hip = centre + vec3((0.66 * girth).max(2.5 * limb), -0.25 * girth, 0.0);
    let joints = if anatomy.sprawls {
        let fan = 0.6.lerp(-0.6, pair as f32 / (anatomy.pairs - 1) as f32);
        let at = |out: f32, y: f32| (hip + vec3(fan.cos(), 0.0, fan.sin()) * out).with_y(y);
        [hip, at(0.22, hip.y + 0.06), at(0.33, 0.11), at(0.345, 0.8 * limb)]
    } else {
        let at = |up: f32, forwards: f32| vec3(hip.x, 0.8 * limb, hip.z).lerp(hip, up) + Vec3::Z * forwards * hip.y;
        // An elbow points backwards, and a knee forwards.
        if pair < anatomy.pairs / 2 {
            [hip, at(0.55, -0.08), at(0.17, -0.01), at(0.0, 0.02)]
        } else {
            [hip, at(0.58, 0.1), at(0.25, -0.09), at(0.0, -0.02)]
        }
    };
    for (side, sign) in SIDES {
        let places = joints.map(|place| place.with_x(place.x * sign));
        let names = ["UpLeg", "Leg", "Foot", "ToeBase"].map(|name| format!("{side}{name}{}", pair + 1));
        let (hip, ball) = (rig.chain(parent, names.into_iter().zip(places)), places[3]);
        rig.bone(hip + 3, ball + Vec3::Z * limb);
        rig.pins.push(Pin { joint: hip + 3, ramp: [ball + Vec3::Y * 1.6 * limb, ball + Vec3::Y * 0.4 * limb] });
        rig.legs.push(Leg { hip, heel: 0.0, toe: 2.6 * limb });
    }
}
