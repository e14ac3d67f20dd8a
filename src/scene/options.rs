//! What a scene holds, beside its models.

use super::cast::Share;
use super::light::LightOptions;
use super::set::Set;
use super::walks::Walks;
use crate::crowd::CrowdOptions;
use crate::drive::Seats;

/// What the actors may cost together, where the user doesn't say how many there are.
#[derive(Clone, Copy)]
pub struct Budget {
    /// However cheap they are.
    pub actors: usize,
    /// It counts only where everyone has the full mesh.
    pub triangles: usize,
}

impl Budget {
    /// What any GPU draws smoothly.
    pub const GPU: Self = Self { actors: 4000, triangles: 40_000_000 };
}

/// Where the actors are.
#[derive(Debug, Default)]
#[non_exhaustive]
pub enum Layout {
    /// People cross it, and meet to talk. With a set, they wander over that instead.
    #[default]
    Plaza,
    /// In rows, and in place.
    Grid,
    /// On the seats of a table, with how messages name it.
    Seats(String, Seats),
    /// As a [scene file](super::SceneFile) says.
    Walks(Box<Walks>),
}

/// Start from `default()`, and set what you need.
#[derive(Default)]
#[non_exhaustive]
pub struct SceneOptions {
    /// For its crowd.
    pub crowd: CrowdOptions,
    /// With none, every seat is filled, or else as many as the budget allows. With 0, a camera frames as many.
    pub actors: Option<usize>,
    /// With none, that of a GPU.
    pub budget: Option<Budget>,
    /// Where the actors are.
    pub layout: Layout,
    /// Clips to deal out by weight, and to play in place.
    pub play: Vec<Share>,
    /// What is drawn around them.
    pub set: Option<Set>,
    /// Chooses who stands where, and what they wear and do.
    pub seed: u64,
    /// By what share an actor may be larger or smaller than its model, up to 0.25. With none, 0.06.
    pub size_variation: Option<f32>,
    /// How many sets of colours the actors of one model have among them. With none, each has its own.
    pub looks: Option<std::num::NonZeroU64>,
    /// The sun, the sky and the ground.
    pub light: LightOptions,
}
