//! Work on a character that is done once, and never in a frame.

#[allow(dead_code)]
pub(crate) mod levels;
