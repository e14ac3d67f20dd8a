//! The flags that several commands share, and what they ask of the library.

pub mod camera;
pub mod casting;
#[cfg(feature = "replay")]
pub mod figure;
pub mod film;
pub mod import;
pub mod run;
pub mod scene;
pub mod seats;
pub mod set;
#[cfg(feature = "replay")]
pub mod tracks;
pub mod values;
