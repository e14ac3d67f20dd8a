//! Questions about a crowd. The GPU's answers come after the next update, and never hold a frame up.

mod body;
mod bounds;
#[cfg(feature = "scene")]
mod drawn;
pub(crate) mod gather;
mod index;
pub(crate) mod pick;
#[cfg(feature = "scene")]
mod portrait;
mod ray;
mod region;
mod requests;
mod tree;
pub(crate) mod vertices;
pub(crate) mod work;

pub(super) use self::index::LazyIndex;
pub use self::pick::Hit;
pub(super) use self::requests::Requests;
pub use self::work::Work;
