//! Colour zones, which become materials, and colours that suit them.

use glam::Vec3;

use super::dice::Dice;
use crate::asset::Material;
use crate::asset::srgb::LINEAR;

/// In the order of a character's materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Zone {
    Skin,
    Hair,
    Top,
    Trousers,
    Shoes,
    Trim,
    Hide,
    Belly,
    Markings,
    Horns,
    /// Eyes, mouths and soles. It is white, and its vertices hold the colours.
    Details,
}

impl Zone {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skin => "skin",
            Self::Hair => "hair",
            Self::Top => "top",
            Self::Trousers => "trousers",
            Self::Shoes => "shoes",
            Self::Trim => "trim",
            Self::Hide => "hide",
            Self::Belly => "belly",
            Self::Markings => "markings",
            Self::Horns => "horns",
            Self::Details => "details",
        }
    }
}

/// From light to dark. These and the other colours are sRGB.
const SKINS: [u32; 8] = [0xf9d5bd, 0xf3c3a0, 0xeab48c, 0xdca172, 0xc68a5c, 0xa96f48, 0x8c5838, 0x70452e];
/// Dark ones first.
const HAIRS: [u32; 13] = [
    0x26222a, 0x33261f, 0x2b2530, 0x4a3024, 0x3b2a2a, 0x1f1c22, 0x57382a, 0xb9b6b4, 0x6b4229, 0x8f4f28, 0xc2622c,
    0xd9a94f, 0xe6c987,
];
const TOPS: [u32; 16] = [
    0xd9483b, 0xef7d4f, 0xf2b441, 0x8fb258, 0x3f9470, 0x2ba3a8, 0x4c93d6, 0x3a5ca8, 0x7c62b5, 0xe07f9c, 0xa63a50,
    0xeee7d8, 0x9ccbe3, 0x465166, 0xc9743a, 0x86cdb0,
];
const TROUSERS: [u32; 9] = [0x2f4068, 0x41628f, 0x6788b0, 0x33353f, 0x555a66, 0xbfa47a, 0x6f5440, 0x5a6845, 0x66363f];
const SHOES: [u32; 7] = [0x2d2d35, 0x5e3d2a, 0x9a6338, 0xe9e6df, 0xc2433a, 0x35518a, 0xdca23c];
const TRIMS: [u32; 6] = [0xf4efe4, 0xf4efe4, 0x2e3444, 0xf0c660, 0xcf5545, 0xbcd9e4];
/// Hide, belly, markings and horns.
const PELTS: [[u32; 4]; 14] = [
    [0xe57f35, 0xfbeedb, 0x59362c, 0xf3e4c3],
    [0x7f93ad, 0xe9edf0, 0x414b63, 0xf1e6cd],
    [0x6fb058, 0xeeeaa8, 0x35734c, 0xf6a545],
    [0x3fa9b0, 0xdaf3df, 0x25627f, 0xffd166],
    [0x9473c9, 0xf3dcec, 0x55408c, 0xffdf8e],
    [0xe9b94d, 0xfdf2d0, 0x93582c, 0x6b4634],
    [0xd5524a, 0xfbd7a4, 0x7a2b3b, 0xf8ecd4],
    [0xa16d45, 0xf1dcbb, 0x5a3b2b, 0xeee0c0],
    [0xf09cae, 0xfff0e6, 0xb5547c, 0xfff3c9],
    [0x4f82d1, 0xd5ebf7, 0x2c3f85, 0xff9f68],
    [0xece6da, 0xfffaf0, 0x55505c, 0xd9a75c],
    [0x4f5468, 0xb9bfcf, 0xf0913a, 0xf2e7cf],
    [0xb4c94a, 0xf7f4c8, 0x6d4f9c, 0xf4ead2],
    [0x6ccfae, 0xf5fbe6, 0xee7668, 0xfff1cf],
];

/// Linear RGB, from sRGB written as `0xRRGGBB`.
pub(super) fn linear(srgb: u32) -> Vec3 {
    let [_, channels @ ..] = srgb.to_be_bytes();
    channels.map(|byte| LINEAR[usize::from(byte)]).into()
}

/// Colours that go together for a generated character's materials, by name and in linear RGB.
///
/// People have `skin`, `hair`, `top`, `trousers`, `shoes` and `trim`, and other creatures have `hide`, `belly`,
/// `markings` and `horns`, as far as they have a use for them. Their `details` get no colour.
///
/// ```
/// # fn run(crowd: &mut throng::Crowd, person: &throng::Character, actors: &[throng::ActorId]) -> Result<(), throng::CrowdError> {
/// for (seed, &actor) in (0..).zip(actors) {
///     for (material, colour) in throng::creature::colours(&person.materials, seed) {
///         crowd.actor(actor)?.set_colour(material, Some(colour))?;
///     }
/// }
/// # Ok(())
/// # }
/// ```
pub fn colours(materials: &[Material], seed: u64) -> Vec<(&'static str, Vec3)> {
    let named = zone_colours(seed).map(|(zone, colour)| (zone.name(), colour));
    named.filter(|(name, _)| materials.iter().any(|material| material.name == *name)).collect()
}

pub(super) fn zone_colours(seed: u64) -> impl Iterator<Item = (Zone, Vec3)> {
    let mut dice = Dice::new(seed, b'c');
    let skin = dice.pick(&SKINS);
    let hair = dice.pick(if SKINS[..3].contains(&skin) { &HAIRS } else { &HAIRS[..8] });
    let [top, trousers, shoes, trim] = [&TOPS[..], &TROUSERS, &SHOES, &TRIMS].map(|choices| dice.pick(choices));
    let person = [Zone::Skin, Zone::Hair, Zone::Top, Zone::Trousers, Zone::Shoes, Zone::Trim];
    let person = person.into_iter().zip([skin, hair, top, trousers, shoes, trim]);
    let beast = [Zone::Hide, Zone::Belly, Zone::Markings, Zone::Horns].into_iter().zip(dice.pick(&PELTS));
    person.chain(beast).map(|(zone, srgb)| (zone, linear(srgb)))
}
