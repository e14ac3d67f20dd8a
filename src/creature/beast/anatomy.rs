//! What a creature is like. Each starts as a familiar animal, because proportions drawn one by one rarely suit each other.

use crate::creature::dice::Dice;

#[derive(Clone, Copy, PartialEq)]
pub enum Mouth {
    /// With its length and the radius of its end, in head radii.
    Muzzle(f32, f32),
    Snout,
    Jaws,
    Beak,
    Mandibles,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ears {
    None,
    Pointed,
    Long,
    Round,
    Leaf,
    Floppy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Horns {
    None,
    Swept,
    Bull,
    Antlers,
    Nose,
    Tusks,
    Antennae,
    Plume,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Stub,
    Bushy,
    Whip,
    Thick,
    Club,
    Sting,
    Abdomen,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Back {
    Plain,
    Stripes,
    Spots,
    Saddle,
    Spikes,
    Shell,
}

/// Lengths are in metres, before the creature is scaled.
#[derive(Clone, Copy)]
pub struct Anatomy {
    /// Of legs.
    pub pairs: usize,
    /// Whether the legs stick out sideways, as an insect's do.
    pub sprawls: bool,
    /// Of the spine, at the hips.
    pub height: f32,
    /// From the hips to the chest.
    pub length: f32,
    /// How much higher the chest is than the hips.
    pub rise: f32,
    /// The radii of the rump, the waist and the chest.
    pub girth: [f32; 3],
    /// The radius of a shin.
    pub limb: f32,
    /// From the chest to the middle of the head.
    pub neck: f32,
    /// The neck's angle above the level, in radians.
    pub carriage: f32,
    /// Its radius.
    pub head: f32,
    pub eyes: usize,
    pub mouth: Mouth,
    pub ears: Ears,
    pub horns: Horns,
    pub tail: Tail,
    pub back: Back,
}

const FOX: Anatomy = Anatomy {
    pairs: 2,
    sprawls: false,
    height: 0.46,
    length: 0.44,
    rise: 0.01,
    girth: [0.125, 0.118, 0.148],
    limb: 0.036,
    neck: 0.3,
    carriage: 0.85,
    head: 0.16,
    eyes: 2,
    mouth: Mouth::Muzzle(0.7, 0.22),
    ears: Ears::Pointed,
    horns: Horns::None,
    tail: Tail::Bushy,
    back: Back::Plain,
};

impl Anatomy {
    pub fn quadruped(dice: &mut Dice) -> Self {
        dice.pick(&[Self::hunter, Self::hunter, Self::brute, Self::grazer, Self::dragon])(dice)
    }

    pub fn hexapod(dice: &mut Dice) -> Self {
        let bug = Self {
            pairs: 3,
            sprawls: true,
            height: 0.33,
            length: 0.3,
            limb: 0.026,
            mouth: Mouth::Mandibles,
            ears: Ears::None,
            horns: Horns::Antennae,
            back: dice.pick(&[Back::Stripes, Back::Stripes, Back::Spots, Back::Spikes]),
            ..FOX
        };
        let ant =
            Self { girth: [0.085, 0.09, 0.11], rise: 0.04, neck: 0.27, carriage: 0.7, tail: Tail::Abdomen, ..bug };
        let low = Self { height: 0.29, length: 0.34, neck: 0.25, carriage: 0.2, limb: 0.029, ..bug };
        let horns = dice.pick(&[Horns::Antennae, Horns::Nose, Horns::Bull]);
        let beetle = Self { girth: [0.16, 0.17, 0.15], tail: Tail::Stub, back: Back::Shell, horns, ..low };
        let scorpion = Self { girth: [0.12, 0.145, 0.135], tail: Tail::Sting, eyes: dice.pick(&[2, 3]), horns, ..low };
        dice.pick(&[ant, ant, beetle, beetle, scorpion])
    }

    /// One animal's body under another's head, on one to six pairs of legs.
    pub fn random(dice: &mut Dice) -> Self {
        let pairs = dice.pick(&[1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]);
        let mut body =
            if pairs > 1 && dice.chance(0.15 * pairs as f32) { Self::hexapod(dice) } else { Self::quadruped(dice) };
        let Self { mouth, ears, horns, .. } =
            if dice.chance(0.15) { Self::hexapod(dice) } else { Self::quadruped(dice) };
        body = Self { pairs, mouth, ears, horns, eyes: dice.pick(&[1, 2, 2, 2, 2, 3]), neck: body.neck * 1.15, ..body };
        if body.tail == Tail::Stub && body.back != Back::Shell {
            body.tail = dice.pick(&[Tail::Bushy, Tail::Whip, Tail::Club]);
        }
        if pairs == 1 {
            let (height, neck) = (dice.between(0.46, 0.62), dice.between(0.28, 0.45));
            body = Self { height, neck, length: 0.2, rise: 0.1, girth: [0.18, 0.18, 0.15], carriage: 1.1, ..body };
            (body.tail, body.limb) =
                (dice.pick(&[Tail::Thick, Tail::Thick, Tail::Bushy]), body.limb.clamp(0.036, 0.046));
            if dice.chance(0.45) {
                body = Self { mouth: Mouth::Beak, ears: Ears::None, horns: Horns::Plume, limb: 0.028, ..body };
            }
        } else if pairs > 2 {
            body.length = (pairs - 1) as f32 * if body.sprawls { 0.2 } else { 0.34 };
            (body.height, body.limb) =
                (if body.sprawls { body.height } else { body.height.clamp(0.44, 0.52) }, body.limb.min(0.04));
            body.girth = body.girth.map(|radius| radius.min(if body.sprawls { 0.16 } else { 0.29 * body.height }));
        }
        body
    }

    /// With proportions of its own.
    pub fn varied(mut self, dice: &mut Dice) -> Self {
        let stoutness = dice.between(0.92, 1.12);
        self.girth = self.girth.map(|radius| radius * stoutness);
        for size in [&mut self.height, &mut self.limb, &mut self.neck, &mut self.head] {
            *size *= dice.between(0.92, 1.12);
        }
        self.length *= dice.between(1.0, 1.1);
        self
    }

    /// A fox, a cat, a dog or a hare.
    fn hunter(dice: &mut Dice) -> Self {
        let back = dice.pick(&[Back::Plain, Back::Saddle, Back::Spots]);
        let cat = Self { mouth: Mouth::Muzzle(0.22, 0.34), tail: Tail::Whip, back: Back::Stripes, limb: 0.04, ..FOX };
        let dog = Self { mouth: Mouth::Muzzle(0.55, 0.4), ears: Ears::Floppy, limb: 0.044, back, ..cat };
        let hare = Self {
            ears: Ears::Long,
            tail: Tail::Stub,
            height: 0.38,
            length: 0.38,
            girth: [0.17, 0.15, 0.135],
            back,
            ..cat
        };
        dice.pick(&[Self { back, ..FOX }, FOX, cat, dog, hare])
    }

    /// A bear, a boar, a bull or a rhinoceros.
    fn brute(dice: &mut Dice) -> Self {
        let horns = dice.pick(&[Horns::None, Horns::Tusks, Horns::Bull, Horns::Nose]);
        Self {
            height: 0.48,
            length: 0.5,
            rise: 0.06,
            girth: [0.2, 0.22, 0.245],
            limb: 0.062,
            neck: 0.34,
            carriage: 0.3,
            head: 0.195,
            mouth: match horns {
                Horns::None => Mouth::Muzzle(0.5, 0.36),
                _ => Mouth::Snout,
            },
            ears: if horns == Horns::None { Ears::Round } else { Ears::Leaf },
            horns,
            tail: Tail::Stub,
            back: dice.pick(&[Back::Saddle, Back::Spots, Back::Spikes, Back::Stripes]),
            ..FOX
        }
    }

    /// A deer, an antelope or a llama.
    fn grazer(dice: &mut Dice) -> Self {
        Self {
            height: 0.66,
            length: 0.48,
            rise: 0.03,
            girth: [0.15, 0.145, 0.165],
            limb: 0.032,
            neck: dice.between(0.42, 0.62),
            carriage: 1.1,
            head: 0.14,
            mouth: Mouth::Muzzle(0.75, 0.38),
            ears: Ears::Leaf,
            horns: dice.pick(&[Horns::Antlers, Horns::Antlers, Horns::Swept]),
            tail: Tail::Stub,
            back: dice.pick(&[Back::Spots, Back::Stripes, Back::Saddle]),
            ..FOX
        }
    }

    fn dragon(dice: &mut Dice) -> Self {
        Self {
            height: 0.41,
            length: 0.48,
            girth: [0.18, 0.195, 0.175],
            limb: 0.054,
            neck: dice.between(0.33, 0.62),
            head: 0.165,
            mouth: Mouth::Jaws,
            ears: Ears::None,
            horns: dice.pick(&[Horns::Swept, Horns::Swept, Horns::Nose, Horns::Plume]),
            tail: dice.pick(&[Tail::Thick, Tail::Thick, Tail::Club]),
            back: dice.pick(&[Back::Spikes, Back::Spikes, Back::Spikes, Back::Shell]),
            ..FOX
        }
    }
}
