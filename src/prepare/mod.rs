//! Work on a character that is done once, and never in a frame.

pub(crate) mod levels;
