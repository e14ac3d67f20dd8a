//! Why a scene can't be made or drawn.

use crate::asset::InvalidCharacter;
use crate::error::CrowdError;
use crate::graph::GraphError;

/// A scene can't be made as it was asked for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// Where another of these arose: a model, or a line of a table.
    #[error("{0}: {1}")]
    At(String, Box<Self>),
    /// A model has nothing to draw.
    #[error("it has no mesh to show\n  Export it again with its mesh.")]
    NoMesh,
    /// All of a model is at one point.
    #[error("its meshes have no size, so there is nothing to show\n  Export it again.")]
    NoSize,
    /// The scale that was given makes a model so many metres across.
    #[error("its scale makes it {0:e} m across, and it must be from 0.01 to 10000 m")]
    Scale(f32),
    /// So many seats are too few for so many actors.
    #[error("there are {0} seats, for {1} actors\n  Ask for no more actors than that.")]
    Seats(usize, usize),
    /// A seat's model is none of these.
    #[error("there is no model {0:?}\n  Name one of {1:?}, or give its number from 1.")]
    NoModel(String, Vec<String>),
    /// A seat's model may be any of these.
    #[error("the model {0:?} may be any of {1:?}\n  Give its folder too, or its number from 1.")]
    ManyModels(String, Vec<String>),
    /// A cut at this height leaves nothing of a set.
    #[error("all of it is above {0} m")]
    CutAway(f64),
    /// A file that should have a camera has none.
    #[error("it has no camera\n  Export it again with its cameras.")]
    NoCamera,
    /// An environment map isn't where it should be.
    #[error("there is no such file\n  Give an .hdr or .exr file that is twice as wide as it is high.")]
    NoPanorama,
    /// An environment map can't be used, for this reason.
    #[error("it is no panorama: {0}\n  Give an .hdr or .exr file that is twice as wide as it is high.")]
    Panorama(String),
    /// An export would have nobody in it.
    #[error("nobody is there in that time\n  Give more actors, or another time.")]
    Nobody,
    /// An export can't be made.
    #[error(transparent)]
    Export(#[from] crate::export::ExportError),
    /// A model can't do what a benchmark's tier needs, for this reason.
    #[error("the tier needs more than this model has: it {0}")]
    Lacks(String),
    /// A scene file has this mistake.
    #[error("{0}")]
    Mistake(String),
    /// A scene has walkers, and no model for them.
    #[error("none of the models has a clip that walks\n  Add one, with `anim` in the scene file.")]
    NoGait,
    /// Walkers are asked for at so many seconds.
    #[error("walkers are simulated for up to 86400 s, and not {0}\n  Give an earlier time.")]
    TooLate(f64),
    /// A floor can't be walked as it was asked for.
    #[error(transparent)]
    Sim(#[from] crate::sim::SimError),
    /// A model breaks a rule or a limit.
    #[error(transparent)]
    Invalid(#[from] InvalidCharacter),
    /// A graph doesn't fit a model.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The crowd refused something.
    #[error(transparent)]
    Crowd(#[from] CrowdError),
    /// The device failed.
    #[error(transparent)]
    Device(#[from] crate::offscreen::DeviceError),
}

impl SceneError {
    pub(super) fn at(self, place: impl ToString) -> Self {
        Self::At(place.to_string(), Box::new(self))
    }

    /// Without the places where it arose.
    pub fn cause(&self) -> &Self {
        if let Self::At(_, cause) = self { cause.cause() } else { self }
    }
}
