//! Makes the actors of one kind look different from each other.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU64;

use fastrand::Rng;
use glam::Vec3;

use crate::asset::{Material, Mesh};
use crate::limits::DYES;
use crate::prepare::dye::takes_dye;
use crate::{ActorMut, Character, CrowdError, creature};

/// Words in the names of joints that hold one thing at a time. Game characters come with all their weapons in hand.
const SLOTS: [&str; 4] = ["slot", "socket", "weapon", "attach"];

pub struct Wardrobe {
    /// The materials that get new colours. A user's model has none.
    zones: Vec<Material>,
    /// If not, such a model keeps its own colours, in a lighter or darker shade.
    takes_dye: bool,
    /// How many sets of colours it may have, and a seed for them.
    pub limit: Option<(NonZeroU64, u64)>,
    /// Sets of parts, of which an actor shows one each.
    choices: Vec<Vec<String>>,
}

impl Wardrobe {
    pub fn new(character: &Character, built_in: bool) -> Self {
        let joints = &character.skeleton.joints;
        let mut held = BTreeMap::<usize, Vec<String>>::new();
        for mesh in &character.meshes {
            let Some(first) = mesh.influences.first() else { continue };
            let node = &joints[character.bindings[usize::from(first.bindings[0])].joint];
            let is_slot = |&joint: &usize| SLOTS.iter().any(|word| joints[joint].name.to_lowercase().contains(word));
            if let Some(slot) = node.parent.filter(|_| !node.is_bone).filter(is_slot) {
                let parts = held.entry(slot).or_default();
                parts.extend((!parts.contains(&mesh.name)).then(|| mesh.name.clone()));
            }
        }
        let zones = character.materials.iter().filter(|_| built_in).cloned();
        Self {
            zones: zones.collect(),
            takes_dye: !built_in && takes_dye(character),
            limit: None,
            choices: held.into_values().collect(),
        }
    }

    /// The character without the things that it holds, which are no part of its size.
    pub fn empty_handed<'a>(&self, character: &'a Character) -> Cow<'a, Character> {
        let is_held = |mesh: &Mesh| self.choices.iter().any(|parts| parts.contains(&mesh.name));
        if self.choices.is_empty() || character.meshes.iter().all(is_held) {
            return Cow::Borrowed(character);
        }
        let mut bare = character.clone();
        bare.meshes.retain(|mesh| !is_held(mesh));
        Cow::Owned(bare)
    }

    /// Colours its clothes. A user's model is tinted all over, and only so far that its own colours still show.
    pub fn paint(&self, actor: &mut ActorMut, colour: Vec3) -> Result<(), CrowdError> {
        if self.zones.is_empty() {
            return actor.set_tint(Some((colour / colour.max_element().max(0.01)).lerp(Vec3::ONE, 0.05))).map(drop);
        }
        for (zone, shade) in [("top", 1.0), ("trim", 0.8), ("trousers", 0.2)] {
            if self.zones.iter().any(|own| own.name == zone) {
                actor.set_colour(zone, Some(shade * colour))?;
            }
        }
        Ok(())
    }

    pub fn dress(&self, actor: &mut ActorMut, dice: &mut Rng) -> Result<(), CrowdError> {
        let look = dice.u64(..);
        let look = self.limit.map_or(look, |(looks, seed)| Rng::with_seed(seed).u64(..).wrapping_add(look % looks));
        let colours = &mut Rng::with_seed(look).fork();
        if self.takes_dye {
            actor.set_dye(Some(colours.u8(..DYES)))?;
        } else if self.zones.is_empty() {
            actor.set_tint(Some(Vec3::splat(1.0 - 0.35 * colours.f32() * colours.f32())))?;
        } else {
            for (zone, colour) in creature::colours(&self.zones, look) {
                actor.set_colour(zone, Some(colour))?;
            }
        }
        for parts in &self.choices {
            let chosen = dice.u32(..parts.len() as u32);
            for (index, part) in (0..).zip(parts) {
                actor.show(part, index == chosen)?;
            }
        }
        Ok(())
    }
}
