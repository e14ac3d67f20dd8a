//! What people's colours say.

use std::collections::BTreeSet;

use glam::Vec3;

use super::storey::Storey;
use crate::asset::srgb::LINEAR;
use crate::drive::{Sample, Value};
use crate::scene::caption::Legend;
use crate::scene::followers::colour_of;

/// A person is painted again only when their value comes to another of so many steps.
const STEPS: u8 = 64;
/// Okabe and Ito's colours, which the colour-blind can tell apart, in sRGB.
const DISTINCT: [u32; 7] = [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442];
/// For somebody with no value.
const UNKNOWN: Vec3 = Vec3::splat(0.3);

/// What people's colours say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    /// Nothing: they wear everyday clothes.
    #[default]
    Clothes,
    /// How fast they go.
    Speed,
    /// Who they are.
    Id,
    /// How [crowded](crate::drive::densities) they are.
    Density,
    /// Their value in the column that was [chosen](crate::drive::Columns::with_value).
    Column,
}

/// Colours from a low number to a high one. Those who can't tell red from green can read each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Ramp {
    /// From purple through green to yellow
    Viridis,
    /// From blue to yellow, for any kind of colour blindness
    Cividis,
    /// From black through red to yellow
    Inferno,
    /// From pale yellow to dark red
    Heat,
    /// From red through yellow to blue
    RedBlue,
}

fn linear(srgb: [u8; 3]) -> Vec3 {
    Vec3::from(srgb.map(|byte| LINEAR[usize::from(byte)]))
}

/// Colours for numbers.
#[derive(Clone, Debug)]
pub struct Scale {
    pub name: String,
    pub range: [f32; 2],
    pub ramp: Ramp,
}

impl Scale {
    fn colour_at(&self, step: u8) -> Vec3 {
        let gradient = match self.ramp {
            Ramp::Viridis => colorous::VIRIDIS,
            Ramp::Cividis => colorous::CIVIDIS,
            Ramp::Inferno => colorous::INFERNO,
            Ramp::Heat => colorous::YELLOW_ORANGE_RED,
            Ramp::RedBlue => colorous::RED_YELLOW_BLUE,
        };
        linear(gradient.eval_continuous(f64::from(step) / f64::from(STEPS)).as_array())
    }

    /// A number outside the range has the colour of its end.
    pub fn colour(&self, value: f32) -> Vec3 {
        let share = (value - self.range[0]) / (self.range[1] - self.range[0]);
        self.colour_at((share.clamp(0.0, 1.0) * f32::from(STEPS)).round() as u8)
    }

    pub fn legend(&self) -> Legend {
        let colours = (0..=STEPS).map(|step| self.colour_at(step)).collect();
        Legend::Scale { name: self.name.clone(), range: self.range, colours }
    }
}

/// A round number that is no lower.
pub fn rounded_up(number: f32) -> f32 {
    let unit = 10_f32.powf(number.max(1e-6).log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
        .into_iter()
        .map(|it| it * unit)
        .find(|&it| it >= number)
        .unwrap_or(10.0 * unit)
}

/// A colouring, with all that it needs of the files.
pub enum Palette {
    Clothes,
    Id,
    Speed(Scale),
    Density(Scale),
    Numbers(Scale),
    /// A column's name, and its words in order.
    Words(String, Vec<String>),
}

impl Palette {
    /// What isn't given suits the colouring and the files.
    pub fn new(
        colouring: Colouring,
        storeys: &[Storey],
        column: &str,
        range: Option<[f32; 2]>,
        ramp: Option<Ramp>,
    ) -> Self {
        let scale = |name: &str, usual: &dyn Fn() -> [f32; 2], own| Scale {
            name: name.to_owned(),
            range: range.unwrap_or_else(usual),
            ramp: ramp.unwrap_or(own),
        };
        let values = || storeys.iter().flat_map(|storey| storey.tracks.values());
        let words =
            BTreeSet::from_iter(values().filter(|_| colouring == Colouring::Column).filter_map(|value| match value {
                Value::Word(word) => Some(word),
                Value::Number(_) => None,
            }));
        let jammed = || {
            let mut all = Storey::densities(storeys, Storey::busiest(storeys));
            all.sort_by(f64::total_cmp);
            [0.0, rounded_up(all.get(all.len() * 9 / 10).map_or(1.0, |&high| high.clamp(1.0, 10.0) as f32))]
        };
        let spread = || {
            let numbers = values().filter_map(|value| if let Value::Number(it) = value { Some([it; 2]) } else { None });
            let [low, high] = numbers.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
            [low, if high > low { high } else { low + low.abs().max(1.0) }]
        };
        match colouring {
            Colouring::Clothes => Self::Clothes,
            Colouring::Id => Self::Id,
            Colouring::Speed => Self::Speed(scale("Speed (m/s)", &|| [0.0, 1.6], Ramp::RedBlue)),
            Colouring::Density => Self::Density(scale("Density (1/m²)", &jammed, Ramp::Viridis)),
            Colouring::Column if words.is_empty() => Self::Numbers(scale(column, &spread, Ramp::Viridis)),
            Colouring::Column => Self::Words(column.to_owned(), words.into_iter().map(str::to_owned).collect()),
        }
    }

    /// `None` leaves somebody their clothes.
    pub fn colour(&self, Sample { mover, value, .. }: &Sample, density: Option<f64>) -> Option<Vec3> {
        Some(match (self, value) {
            (Self::Clothes, _) => return None,
            (Self::Id, _) => colour_of(mover.id),
            (Self::Speed(scale), _) => scale.colour(mover.speed.hypot(mover.strafe)),
            (Self::Density(scale), _) => density.map_or(UNKNOWN, |density| scale.colour(density as f32)),
            (Self::Numbers(scale), Some(Value::Number(number))) => scale.colour(*number),
            (Self::Words(_, words), Some(Value::Word(word))) => swatch(words.partition_point(|it| it.as_str() < *word)),
            _ => UNKNOWN,
        })
    }

    pub fn legend(&self) -> Option<Legend> {
        match self {
            Self::Clothes | Self::Id => None,
            Self::Speed(scale) | Self::Density(scale) | Self::Numbers(scale) => Some(scale.legend()),
            Self::Words(name, words) => {
                let entries = words.iter().enumerate().map(|(index, word)| (word.clone(), swatch(index)));
                Some(Legend::Swatches { name: name.clone(), entries: entries.collect() })
            }
        }
    }
}

fn swatch(index: usize) -> Vec3 {
    let distinct = DISTINCT.get(index).map(|srgb| srgb.to_be_bytes());
    distinct.map_or_else(|| colour_of(index as u64), |[_, srgb @ ..]| linear(srgb))
}
