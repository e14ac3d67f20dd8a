//! What a figure says beside its picture.

use glam::Vec3;

/// What a figure says beside its picture, at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Caption {
    /// For its clock.
    pub seconds: f64,
    /// How many are there.
    pub people: usize,
    /// The height at which a scale bar is true.
    pub floor: f64,
    /// What its colours mean.
    pub legends: Vec<Legend>,
}

/// What some colours mean. They are linear.
#[derive(Clone, Debug, PartialEq)]
pub enum Legend {
    /// Numbers.
    Scale {
        /// With any unit.
        name: String,
        /// The numbers at its ends.
        range: [f32; 2],
        /// In even steps from the first end to the last.
        colours: Vec<Vec3>,
    },
    /// Words.
    Swatches {
        /// Of what they tell apart.
        name: String,
        /// Each word with its colour.
        entries: Vec<(String, Vec3)>,
    },
}

impl Caption {
    /// How many people there are, in words.
    pub fn headcount(&self) -> String {
        if self.people == 1 { "1 person".to_owned() } else { format!("{} people", self.people) }
    }
}
