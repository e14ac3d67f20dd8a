//! From source clips to palettes: baking, the actor record, and the CPU twin of each pose shader.

pub(crate) mod affine;
pub(crate) mod chains;
pub(crate) mod channel;
pub(crate) mod feet;
pub(crate) mod floors;
pub(crate) mod gait;
pub(crate) mod goal;
pub(crate) mod goals;
pub(crate) mod ground;
pub(crate) mod ik;
pub(crate) mod inputs;
pub(crate) mod locomotion;
pub(crate) mod look;
pub(crate) mod motion;
pub(crate) mod place;
pub(crate) mod quad;
pub(crate) mod random;
pub(crate) mod record;
pub(crate) mod rig;
pub(crate) mod root_motion;
pub(crate) mod sample;
pub(crate) mod shape;
pub(crate) mod supplied;
pub(crate) mod track;
pub(crate) mod turn;
pub(crate) mod walk;
