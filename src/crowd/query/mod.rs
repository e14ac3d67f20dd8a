//! Questions about a crowd. The GPU's answers come after the next update, and never hold a frame up.

pub(crate) mod gather;
pub(crate) mod pick;
mod requests;
pub(crate) mod vertices;
pub(crate) mod work;

pub use self::pick::Hit;
pub(super) use self::requests::Requests;
pub use self::work::Work;
