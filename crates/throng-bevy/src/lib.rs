//! Crowds of skinned characters in Bevy, posed on the GPU by [`throng`]. `docs/bevy.md` is the manual.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use throng_bevy::{Actor, Speed, ThrongPlugin};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Actor(assets.load("person.glb")), Transform::from_xyz(0.0, 0.0, -3.0), Speed(1.4)));
//!     commands.spawn(Camera3d::default());
//! }
//!
//! App::new().add_plugins((DefaultPlugins, ThrongPlugin::default())).add_systems(Startup, spawn).run();
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load a character | [`Model`], [`ModelSettings`] |
//! | Put it in the world | [`Actor`], [`Phase`], [`RootMotion`] |
//! | Drive its graph | [`Speed`], [`GraphAppExt`] |
//! | Hear its clips' events | [`ClipEvents`], [`ClipEvent`] |
//! | Have a joint carry an entity | [`OnJoint`] |
//! | Have a whole crowd walk by itself | [`Walkers`] |
//! | Do all else that the library does | [`Throng`], [`InCrowd`] |

#![allow(clippy::type_complexity, reason = "a system's queries are its signature")]

mod actor;
pub mod convert;
mod crowd;
mod error;
mod events;
mod filled_buffer;
mod follow;
mod frame;
mod kinds;
mod loader;
mod model;
mod parameters;
mod placing;
mod plugin;
mod render;
mod riding;
mod shadow_box;
mod views;
mod walkers;

pub use actor::{Actor, InCrowd, Phase};
pub use crowd::Throng;
pub use error::{Cause, ThrongError};
pub use events::{ClipEvent, ClipEvents};
pub use follow::RootMotion;
pub use loader::{ModelError, ModelSettings};
pub use model::Model;
pub use parameters::{GraphAppExt, ParameterValue, Speed};
pub use plugin::{ThrongPlugin, ThrongSystems};
pub use riding::OnJoint;
pub use throng;
pub use walkers::Walkers;
