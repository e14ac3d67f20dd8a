//! A person's build, and the skeleton that fits it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec3};

use crate::creature::dice::Dice;
use crate::creature::rig::{Leg, Pin, Rig, SIDES};

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const CHEST: usize = 2;
pub const NECK: usize = 3;
pub const HEAD: usize = 4;
/// Left, then right. The arm, the forearm and the hand follow each.
pub const SHOULDERS: [usize; 2] = [5, 9];

/// The way that the left arm points at rest.
pub const ARM: Vec3 = vec3(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
/// The way that the left palm faces.
pub const PALM: Vec3 = vec3(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
pub const UPPER_ARM: f32 = 0.255;
pub const FOREARM: f32 = 0.225;
/// The middle of the cranium.
pub const SKULL: Vec3 = vec3(0.0, 1.622, 0.008);

pub struct Physique {
    /// The height, over the 1.75 m of the model.
    pub scale: f32,
    /// From 0, broad shoulders and narrow hips, to 1, the reverse.
    pub curves: f32,
    /// From 0, slim, to 1, stout.
    pub weight: f32,
    /// From 0 to 1.
    pub muscle: f32,
}

impl Physique {
    pub fn new(dice: &mut Dice) -> Self {
        let curves = if dice.chance(0.5) { dice.between(0.75, 1.0) } else { dice.between(0.0, 0.2) };
        let height = dice.between(1.68, 1.92) - 0.12 * curves;
        let (weight, muscle) = (dice.between(0.0, 1.0).powi(2), dice.between(0.0, 1.0) * (1.0 - 0.7 * curves));
        Self { scale: height / 1.75, curves, weight, muscle }
    }

    /// A measurement: that of the slightest build, and what full curves, weight and muscle each add to it.
    pub fn size(&self, base: f32, [curves, weight, muscle]: [f32; 3]) -> f32 {
        base + curves * self.curves + weight * self.weight + muscle * self.muscle
    }

    /// The left shoulder, elbow and wrist.
    pub fn arm(&self) -> [Vec3; 3] {
        let shoulder = vec3(self.size(0.168, [-0.026, 0.022, 0.02]), 1.338, -0.012);
        [0.0, UPPER_ARM, UPPER_ARM + FOREARM].map(|along| shoulder + ARM * along)
    }

    /// The left hip, knee, ankle and ball of the foot.
    pub fn leg(&self) -> [Vec3; 4] {
        let x = self.size(0.081, [0.005, 0.022, 0.004]);
        [vec3(x, 0.89, 0.0), vec3(x + 0.018, 0.5, 0.014), vec3(x + 0.032, 0.1, -0.015), vec3(x + 0.032, 0.025, 0.1)]
    }

    pub fn rig(&self) -> Rig {
        let mut rig = Rig::default();
        rig.joint("Hips", None, vec3(0.0, 0.94, 0.0));
        let spine = [("Spine", 1.05, 0.0), ("Chest", 1.19, 0.0), ("Neck", 1.41, -0.015), ("Head", 1.5, -0.005)];
        rig.chain(HIPS, spine.map(|(name, y, z)| (name.to_owned(), vec3(0.0, y, z))));
        rig.bone(HIPS, vec3(0.0, 0.85, 0.0));
        rig.bone(HEAD, SKULL + Vec3::Y * 0.05);
        rig.bone(HEAD, vec3(0.0, 1.5, 0.07));
        rig.pins.push(Pin { joint: HEAD, ramp: [vec3(0.0, 1.455, 0.0), vec3(0.0, 1.485, 0.016)] });
        let limb = |side: &str, sign: f32, names: [&str; 4], places: [Vec3; 4]| {
            [0, 1, 2, 3].map(|at| (format!("{side}{}", names[at]), places[at].with_x(places[at].x * sign)))
        };
        for (side, sign) in SIDES {
            let [shoulder, elbow, wrist] = self.arm();
            let places = [vec3(0.04, 1.37, -0.012), shoulder, elbow, wrist];
            let first = rig.chain(CHEST, limb(side, sign, ["Shoulder", "Arm", "ForeArm", "Hand"], places));
            rig.bone(first + 3, (wrist + ARM * 0.13) * vec3(sign, 1.0, 1.0));
            // The ribs, which keep the arm's weights off the flank.
            rig.bone(CHEST, vec3(sign * (shoulder.x - 0.08), 1.25, 0.0));
        }
        for (side, sign) in SIDES {
            let hip = rig.chain(HIPS, limb(side, sign, ["UpLeg", "Leg", "Foot", "ToeBase"], self.leg()));
            let (ankle, ball) = (rig.places[hip + 2], rig.places[hip + 3]);
            rig.bone(hip + 3, ball + Vec3::Z * 0.06);
            rig.pins.push(Pin { joint: hip + 2, ramp: [ankle + Vec3::Y * 0.04, ankle - Vec3::Y * 0.03] });
            rig.pins.push(Pin { joint: hip + 3, ramp: [ball - Vec3::Z * 0.03, ball] });
            rig.legs.push(Leg { hip, heel: 0.185, toe: 0.105 });
        }
        rig
    }
}
