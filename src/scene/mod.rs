//! Whole scenes: a cast, a set, who stands or walks where, and a camera. They work with any models, in any units.
//!
//! ```no_run
//! use throng::scene::{Casting, Model, Scene, SceneOptions};
//!
//! let gpu = throng::offscreen::Gpu::headless()?;
//! let fox = Model::cast("the fox".into(), throng::load("Fox.glb")?, &Casting::default())?;
//! let scene = Scene::new(&gpu.pipelines, &[fox], SceneOptions::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What a user should hear of, such as a model that had to be turned, goes to `tracing`.

mod attention;
#[cfg(feature = "net")]
mod board;
mod body;
mod camera;
mod caption;
mod cast;
mod error;
mod extent;
mod file;
mod floor;
mod followers;
mod gltf_camera;
mod grid;
mod idle;
mod layer_kit;
mod layout;
mod lending;
mod light;
#[cfg(feature = "replay")]
mod live;
mod options;
mod plaza;
mod population;
#[cfg(feature = "replay")]
mod replay;
mod seating;
mod set;
mod shot;
mod spot;
mod subject;
mod tracks;
mod variation;
mod walking;
mod walks;
mod wardrobe;

#[cfg(feature = "net")]
pub use self::board::Board;
pub use self::body::Body;
pub use self::camera::{Camera, Lens};
pub use self::caption::{Caption, Legend};
pub use self::cast::{Abilities, Casting, Model, Role, Share};
pub use self::error::SceneError;
pub use self::extent::Extent;
pub use self::file::{CastEntry, SceneFile};
pub use self::followers::{Followers, colour_of};
pub use self::gltf_camera::GltfCamera;
pub use self::layer_kit::LayerKit;
pub use self::light::{Fill, Light, LightOptions, Sun};
#[cfg(feature = "replay")]
pub use self::live::Live;
pub use self::options::{Budget, Layout, SceneOptions};
pub use self::population::{Member, Scene};
#[cfg(feature = "replay")]
pub use self::replay::{Colouring, Ramp, Replay, ReplayOptions, Storey};
pub use self::set::Set;
pub use self::shot::Shot;
pub use self::subject::{Moment, Subject};
pub use self::tracks::{Outcome, Row};
pub use self::variation::Variation;
pub use self::walks::Walks;
