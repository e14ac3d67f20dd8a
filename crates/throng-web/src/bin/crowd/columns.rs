//! The page's typed arrays, which have some numbers for each actor, or the same for all.

use throng::glam::{DVec3, Quat};
use throng::{ActorId, Placement};
use throng_web::Thrown;
use wasm_bindgen::prelude::*;

/// A handle fits a JavaScript number for the first two billion spawns.
pub fn handle(actor: ActorId) -> f64 {
    u64::from(actor) as f64
}

pub fn actor(handle: f64) -> Thrown<ActorId> {
    let actor = ActorId::try_from(handle as u64).ok().filter(|_| handle.fract() == 0.0);
    actor.ok_or_else(|| JsError::new(&format!("{handle} is no actor\n  Give what `spawn` gave.")))
}

/// It has `N` numbers in a row.
pub struct Column<'a, const N: usize>(&'a [[f64; N]]);

impl<'a, const N: usize> Column<'a, N> {
    pub fn new(name: &str, numbers: &'a [f64], actors: usize) -> Thrown<Self> {
        if numbers.len() != N && numbers.len() != N * actors {
            let (count, all) = (numbers.len(), N * actors);
            let remedy = format!("Give {all}, or {N} for all alike.");
            return Err(JsError::new(&format!("there are {count} numbers in {name}, for {actors} actors\n  {remedy}")));
        }
        Ok(Self(numbers.as_chunks().0))
    }

    pub fn row(&self, index: usize) -> [f64; N] {
        self.0[index % self.0.len()]
    }
}

/// Any may be left out.
#[wasm_bindgen]
pub struct Placements {
    positions: Option<Vec<f64>>,
    yaws: Option<Vec<f64>>,
    scales: Option<Vec<f64>>,
    velocities: Option<Vec<f64>>,
}

#[wasm_bindgen]
impl Placements {
    /// It copies them.
    #[wasm_bindgen(constructor)]
    pub fn new(
        positions: Option<Vec<f64>>,
        yaws: Option<Vec<f64>>,
        scales: Option<Vec<f64>>,
        velocities: Option<Vec<f64>>,
    ) -> Self {
        Self { positions, yaws, scales, velocities }
    }
}

impl Placements {
    pub fn has_positions(&self) -> bool {
        self.positions.is_some()
    }

    /// Gives what changes the placement of the actor at an index.
    pub fn changes(&self, actors: usize) -> Thrown<impl Fn(usize, Placement) -> Placement> {
        fn column<'a, const N: usize>(
            name: &str,
            of: &'a Option<Vec<f64>>,
            actors: usize,
        ) -> Thrown<Option<Column<'a, N>>> {
            of.as_ref().map(|numbers| Column::new(name, numbers, actors)).transpose()
        }
        let (positions, yaws) = (column("positions", &self.positions, actors)?, column("yaws", &self.yaws, actors)?);
        let scales = column("scales", &self.scales, actors)?;
        let velocities = column("velocities", &self.velocities, actors)?;
        Ok(move |index, mut placement: Placement| {
            positions.iter().for_each(|it| placement.position = it.row(index).into());
            velocities.iter().for_each(|it| placement.velocity = DVec3::from(it.row(index)).as_vec3());
            yaws.iter()
                .map(|it| it.row(index))
                .for_each(|[yaw]| placement.rotation = Quat::from_rotation_y(yaw as f32));
            scales.iter().map(|it| it.row(index)).for_each(|[scale]| placement.scale = scale as f32);
            placement
        })
    }
}
