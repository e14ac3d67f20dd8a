//! People and creatures made from a seed: modelled, rigged, skinned and animated.
//!
//! They are in metres, face +Z, and stand on the origin. Their clips are in place.

mod beast;
mod bind;
mod dice;
mod figure;
mod motion;
mod person;
mod plan;
mod rig;
mod sculpt;
#[cfg(test)]
mod tests;
mod zone;

pub use self::plan::Plan;
use crate::asset::Character;
pub use bind::{BindError, bind};
pub use zone::colours;

/// Makes a character. The same plan and seed give the same one.
///
/// Each has the clips `idle`, `walk` and `run`, with `footstep` events. A person also has `strafe_left`,
/// `strafe_right`, `walk_back`, `wave`, `cheer`, `hit`, `death`, `talk` and `sit`.
///
/// ```
/// use throng::creature::{Plan, generate};
///
/// let bug = generate(Plan::Hexapod, 7);
/// assert!(bug.find_clip("walk").is_ok());
/// ```
pub fn generate(plan: Plan, seed: u64) -> Character {
    match plan {
        Plan::Person => person::generate(seed),
        Plan::Quadruped | Plan::Hexapod | Plan::Random => beast::generate(plan, seed),
    }
}
