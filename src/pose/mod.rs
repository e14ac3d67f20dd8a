//! From source clips to palettes: baking, the actor record, and the CPU twin of each pose shader.

pub(crate) mod track;
