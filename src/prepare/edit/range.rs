//! A clip's start and end, and the events between them.

use super::{EditError, SAME_TIME, curve, require, require_whole};
use crate::asset::{Clip, ClipEvent, InvalidCharacter, limits};

/// Cuts a clip to a range of its time axis, and moves what is kept up to where the clip began.
///
/// A curve that is cut gets a key there, and events outside the range go. Past the old ends, the end poses hold.
pub fn trim(clip: &mut Clip, start: f32, end: f32) -> Result<(), EditError> {
    require((end - start).is_finite() && start <= end, "a clip's end", "finite, and not before its start")?;
    InvalidCharacter::check_count("seconds in one clip", (end - start).ceil() as usize, limits::CLIP_SECONDS)?;
    require_whole(clip)?;
    let (old_start, old_end) = (clip.start, clip.end);
    let moved = |time: f32| match time.clamp(start, end) {
        time if start == old_start => time,
        time => old_start + (time - start),
    };
    for channel in &mut clip.channels {
        let (first, last) = (channel.times[0], channel.times[channel.times.len() - 1]);
        // Other tools take a clip's length from its keys, so a clip that grows needs keys at its new ends.
        let changes = channel.times.len() > 1;
        let from = if first < start || changes && start < old_start { curve::key_for(channel, start) } else { 0 };
        let to = match last > end || changes && end > old_end {
            true => curve::key_for(channel, end),
            false => channel.times.len() - 1,
        };
        let (from, to) = if changes { (from, to.max(from)) } else { (from, from) };
        let kept: Vec<_> = (from..=to).map(|key| (key, moved(channel.times[key]))).collect();
        curve::select(channel, &kept);
    }
    clip.events.retain(|event| (start..=end).contains(&event.time));
    clip.events.iter_mut().for_each(|event| event.time = moved(event.time));
    clip.end = moved(end);
    Ok(())
}

/// Adds an event after the clip's others.
pub fn add_event(clip: &mut Clip, name: impl Into<String>, time: f32) -> Result<(), EditError> {
    clip.events.push(ClipEvent { name: name.into(), time: inside(clip, time)? });
    Ok(())
}

/// A time in a clip. One that is outside only by rounding becomes the end that it is near.
pub(super) fn inside(&Clip { start, end, .. }: &Clip, time: f32) -> Result<f32, EditError> {
    let near = (start - SAME_TIME..=end + SAME_TIME).contains(&time);
    near.then(|| time.max(start).min(end)).ok_or(EditError::Outside { time, start, end })
}
