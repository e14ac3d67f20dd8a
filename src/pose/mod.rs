//! From source clips to palettes: baking, the actor record, and the CPU twin of each pose shader.

pub(crate) mod gait;
pub(crate) mod motion;
pub(crate) mod root_motion;
pub(crate) mod track;
