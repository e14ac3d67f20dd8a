//! Animates and draws crowds of skinned characters, with the whole pose computed on the GPU.
//!
//! You own the device, the encoder, the passes and the clock. Units are metres, seconds and radians. Y is up, and a
//! character faces +Z. Use the [`wgpu`] and [`glam`] that are exported here, so that the versions match.
//!
//! ```no_run
//! use throng::glam::DVec3;
//! use throng::{Crowd, CrowdOptions, Placement, RenderOptions, Renderer, View, graph::Graph, wgpu};
//!
//! # fn run(device: &wgpu::Device, queue: &wgpu::Queue, yours: wgpu::RenderPassDescriptor) -> Result<(), Box<dyn std::error::Error>> {
//! let fox = throng::load("Fox.glb")?;
//! let graph = Graph::auto(&fox);
//! let mut crowd = Crowd::new(device, queue, CrowdOptions::default())?;
//! let kind = crowd.add_character_with_graph(&fox, &graph)?;
//! let actor = crowd.spawn(kind, Placement::at(DVec3::ZERO).scale(0.012))?;
//! crowd.actor(actor)?.set(graph.float("speed")?, 80.0)?;
//! let mut renderer = Renderer::new(device, queue, RenderOptions::new(wgpu::TextureFormat::Bgra8UnormSrgb))?;
//!
//! // In each frame. Your pass has a `Depth32Float` target, cleared to 0.
//! # let seconds = 0.0;
//! let camera = View::perspective(DVec3::new(3.0, 2.0, 4.0), DVec3::ZERO, 0.8, [1280, 720], 0.1);
//! let mut encoder = device.create_command_encoder(&Default::default());
//! crowd.update(&mut encoder, seconds, &[camera])?;
//! renderer.draw(&mut encoder.begin_render_pass(&yours), &crowd, 0)?;
//! queue.submit([encoder.finish()]);
//! # Ok(())
//! # }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Get a [`Character`] | [`load`], [`people`], [`creature`], or build one from [`asset`] |
//! | Merge, retarget, simplify, edit and save it | [`prepare`], [`to_glb`], [`to_collada`] |
//! | Say what actors do | [`Crowd`], [`ActorMut`], [`graph`] |
//! | Have them follow a server or recorded tracks | [`drive`], [`Follower`] |
//! | Have them walk by themselves, or move them from your own shader | [`sim`], [`Crowd::set_placement_buffer`] |
//! | Draw them | [`Renderer`], or [`skinning`] for your own shader |
//! | Save a game, or bring a late joiner up to date | [`Crowd::save`], [`Crowd::load`] |
//! | Have it load at once | [`to_baked_glb`], [`Baked`] |
//! | Stage and film a whole scene | [`scene`], [`offscreen`], [`film`] |
//! | Check that a GPU gives right results | [`doctor`] |
//! | Know how much fits | [`limits`], [`asset::limits`] |
//!
//! Options, meshes and materials may gain fields, so start from `default()` and then set what you need.
//!
//! # Features
//!
//! All are on by default. For the library alone, set `default-features = false`, name those that you need, and depend on
//! `wgpu` 30 yourself to choose its backends.
//!
//! | Feature | Adds |
//! |---|---|
//! | `app` | The `throng` program, as [`app`], and wgpu's default backends |
//! | `threads` | All cores for the actors that are posed on the CPU |
//! | `fbx`, `collada`, `bvh`, `cal3d` | Those importers. glTF is always there |
//! | `ktx2` | Textures in KTX2 files |
//! | `scene` | Whole scenes, a device of their own, pictures, films, files and the benchmark |
//! | `captions` | Titles, clocks, legends and scale bars on a film's frames |
//! | `panoramas` | A scene's environment from an .hdr or .exr file |
//! | `sim` | Navigation and avoidance |
//! | `net` | The game protocol's client and server |
//! | `tables` | Seats and camera paths |
//! | `replay` | Trajectories |

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "app")]
pub mod app;
pub mod asset;
mod bake;
#[cfg(feature = "scene")]
pub mod benchmark;
mod built_in;
#[cfg(test)]
mod corpus;
pub mod creature;
mod crowd;
pub mod doctor;
pub mod drive;
mod error;
mod export;
#[cfg(feature = "scene")]
pub mod files;
#[cfg(feature = "scene")]
pub mod film;
mod follow;
#[cfg(test)]
mod fuzz;
mod gpu;
pub mod graph;
mod import;
#[cfg(feature = "scene")]
pub mod offscreen;
mod pose;
pub mod prepare;
mod render;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(feature = "sim")]
pub mod sim;
mod text;
mod threads;
mod toml_text;
#[cfg(any(feature = "replay", feature = "sim"))]
mod wkt;

pub use asset::Character;
pub use bake::{Baked, ClipFormat, is_baked, to_baked_glb};
pub use built_in::people;
pub use crowd::{
    ActorId, ActorMut, CacheCounts, Crowd, CrowdOptions, Event, Ground, Hit, JointId, KindId, LocomotionOptions, Lod,
    MaterialId, MorphId, Named, PartId, Placement, Prepared, Preparer, Processor, SavedCrowd, Snapshot, TwoBoneIk,
    View, Work, limits, skinning,
};
pub use error::{CrowdError, LoadError};
pub use export::{Collada, ExportError, to_collada, to_glb};
pub use follow::{Fit, Follower};
pub use glam;
pub use gpu::Pipelines;
pub use gpu::readback::Readback;
#[cfg(feature = "scene")]
pub use image;
pub use import::{ImportCause, ImportError, ImportOptions, load, load_bytes, load_gltf_bytes};
pub use pose::chains::{ChainError, Gaze, Limb, Side};
pub use pose::floors::Floors;
pub use pose::gait::clip_speeds;
pub use pose::locomotion::PlacementEntry;
pub use render::{EnvironmentMap, Fog, Lighting, PunctualLight, RenderOptions, Renderer, ShadowMap};
pub use text::decode_text;
pub use wgpu;
