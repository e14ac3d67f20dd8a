//! Makes clips that travel play on the spot.

use super::capture;
use crate::{
    asset::{Character, InvalidCharacter},
    pose::{gait::Walker, root_motion},
};

/// Takes the drift over the ground out of every clip, and leaves the bob and the sway.
///
/// A clip that travelled keeps its ground speed in [`Clip::speed`](crate::asset::Clip::speed).
pub fn in_place(character: &mut Character) -> Result<(), InvalidCharacter> {
    character.validate()?;
    let walker = Walker::new(character);
    let still = |clip| {
        let mut stilled = root_motion::in_place(character, clip);
        if stilled != *clip {
            stilled.speed = walker.gait(clip).map(|gait| gait.velocity.length()).filter(|speed| speed.is_finite());
            capture::centre(character, &mut stilled);
        }
        stilled
    };
    character.clips = character.clips.iter().map(still).collect();
    Ok(())
}
