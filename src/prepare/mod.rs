//! Work on a character that is done once, and never in a frame. `docs/converting.md` shows it in use.

mod bone_map;
mod bones;
mod capture;
mod drift;
#[cfg(feature = "scene")]
pub(crate) mod dye;
pub mod edit;
mod facing;
mod humanoid;
#[cfg(feature = "scene")]
pub(crate) mod keypoints;
mod merge;
mod merge_error;
mod pairing;
mod prune;
mod retarget;
mod simplify;
mod skins;
#[cfg(test)]
mod tests;
mod transfer;
mod twins;

pub use bone_map::BoneMap;
pub use bones::{draw_bare_bones, draw_bones};
pub use capture::skip_t_pose;
pub use drift::in_place;
pub use facing::{face_forward, turn};
pub use merge::{Matching, Merger, add_clips};
pub use merge_error::MergeError;
pub use prune::prune;
pub use simplify::simplify;
pub use skins::join_skins;
