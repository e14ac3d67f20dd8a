//! Plain data that describes a character, whatever file it came from.
//!
//! The parts refer to each other by index. [`Character::validate`] checks those indices, and the [`limits`].

pub(crate) mod character;
mod clip;
mod edit;
#[cfg(feature = "scene")]
mod fixtures;
pub mod limits;
mod material;
mod mesh;
pub(crate) mod names;
pub(crate) mod sampling;
mod skeleton;
pub(crate) mod srgb;
mod validate;

pub use character::Character;
pub use clip::{Channel, Clip, ClipEvent, Interpolation, Target};
pub(crate) use edit::retain;
#[cfg(feature = "scene")]
pub use fixtures::Fixtures;
#[cfg(feature = "scene")]
pub(crate) use fixtures::{Lamp, LampShape, Projection};
pub use material::{Material, Texture, Wrap};
pub use mesh::{Binding, Bounds, Influences, Mesh, Morph, MorphTarget};
pub use names::NameError;
pub use skeleton::{Joint, Skeleton, Transform};
pub use validate::InvalidCharacter;
