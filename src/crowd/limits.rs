//! The most that one crowd can hold. The device's own limits may come first: see `docs/limits.md`.

/// Kinds of character.
pub const KINDS: usize = 256;
/// Actors.
pub const ACTORS: usize = 4_000_000;
/// Views in one update.
pub const VIEWS: usize = 8;
/// Actors that ride one on another, above the one that stands.
pub const RIDING_DEPTH: usize = 3;
/// Chains that one actor aims at once.
pub const GAZES: usize = 2;
/// Limbs that one actor reaches with at once.
pub const REACHES: usize = 4;
/// Legs that one actor keeps on the ground.
pub const LEGS: usize = 8;
/// Materials of a character, from its first, that each actor can give a colour of its own.
pub const COLOUR_ZONES: usize = 8;
/// Samples along either side of the ground.
pub const GROUND_SIDE: usize = 4096;
/// Point and spot lights of one renderer.
pub const LIGHTS: usize = 64;
/// Shadow maps of all those lights. A spot takes one, and a point light six.
pub const LIGHT_SHADOW_MAPS: usize = 64;
/// Cascades of the caller's own for the sun.
pub const SUN_SHADOW_MAPS: usize = 4;
/// How far from the origin anything can be, along each axis.
pub const DISTANCE: f64 = 1e9;
/// The [dyes](crate::ActorMut::set_dye) that there are: 12 hues in each of 4 shades.
pub const DYES: u8 = 48;
