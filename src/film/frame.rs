//! One picture of a film.

use image::DynamicImage;

use super::labels::Labels;
use super::passes::Passes;
use crate::scene::{Camera, Caption};

/// What comes with each picture. Each has all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Detail {
    /// Nothing.
    Picture,
    /// [`Frame::passes`].
    Passes,
    /// [`Frame::labels`].
    Labels,
}

/// One picture of a film, with what was asked for beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// In bytes of sRGB with any alpha straight, or in floats of linear light with any alpha premultiplied.
    pub picture: DynamicImage,
    /// On its subject's clock.
    pub seconds: f64,
    /// What it was taken with.
    pub camera: Camera,
    /// If its subject is a figure. It isn't drawn on the picture.
    pub caption: Option<Caption>,
    /// They come from the poses that the picture has.
    pub passes: Option<Passes>,
    /// And so do these.
    pub labels: Option<Labels>,
}

impl Frame {
    /// With nothing beside it.
    pub fn new(picture: impl Into<DynamicImage>, camera: Camera) -> Self {
        Self { picture: picture.into(), seconds: 0.0, camera, caption: None, passes: None, labels: None }
    }
}
