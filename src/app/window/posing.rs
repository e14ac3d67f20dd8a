//! Where the crowd is posed, from what and in what detail, and the live comparison of one actor with its CPU twin.

use glam::Affine3A;

use crate::app::flags::values::{Lod, Mode};
use crate::{ActorId, ClipFormat, Crowd, CrowdError, Processor, Readback};

type Palette = Vec<Affine3A>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Cpu,
    /// One actor on the GPU, and the rest on the CPU.
    Both,
    Gpu,
}

pub struct Posing {
    place: Place,
    packed: bool,
    lod: Lod,
    pub comparison: Option<Comparison>,
}

pub struct Comparison {
    pub actor: ActorId,
    /// The largest difference between any two numbers of the two palettes: in the latest frame, and in any.
    pub error: Option<(f32, f32)>,
    /// The GPU's palette on its way, and the twin's from the same update, once that has been.
    awaited: Option<(Readback<Palette>, Option<Palette>)>,
}

impl Posing {
    pub fn new(mode: Mode, lod: Lod) -> Self {
        let place = if mode == Mode::Cpu { Place::Cpu } else { Place::Gpu };
        Self { place, packed: mode == Mode::GpuPacked, lod, comparison: None }
    }

    pub fn name(&self) -> String {
        let place = match self.place {
            Place::Cpu => "CPU",
            Place::Both => "one actor on the GPU",
            Place::Gpu => "GPU",
        };
        format!("{place}, {} clips", if self.packed { "packed" } else { "float" })
    }

    pub fn compares(&self) -> bool {
        self.place == Place::Both
    }

    pub fn cycle(&mut self, crowd: &mut Crowd) {
        self.place = match self.place {
            Place::Cpu => Place::Both,
            Place::Both => Place::Gpu,
            Place::Gpu => Place::Cpu,
        };
        crowd.set_processor(if self.place == Place::Gpu { Processor::Gpu } else { Processor::Cpu });
    }

    pub fn detail_name(&self) -> String {
        format!("{:?}", self.lod).to_lowercase()
    }

    pub fn cycle_detail(&mut self, crowd: &mut Crowd) -> Result<(), CrowdError> {
        let next = match self.lod {
            Lod::Off => Lod::Low,
            Lod::Low => Lod::Medium,
            Lod::Medium => Lod::High,
            Lod::High => Lod::Off,
        };
        crowd.set_lod(next.preset()).map(|()| self.lod = next)
    }

    pub fn switch_packing(&mut self, crowd: &mut Crowd) -> Result<(), CrowdError> {
        crowd.set_clip_format(if self.packed { ClipFormat::Float } else { ClipFormat::Packed })?;
        self.packed = !self.packed;
        Ok(())
    }

    /// Moves the comparison to the picked actor, and asks for its palette.
    pub fn before_update(&mut self, crowd: &mut Crowd, picked: Option<ActorId>) -> Result<(), CrowdError> {
        let subject = picked.filter(|_| self.compares());
        // The last one may have left the crowd.
        if let Some(last) = self.comparison.take_if(|last| Some(last.actor) != subject)
            && let Ok(mut actor) = crowd.actor(last.actor)
        {
            actor.pose_on(None);
        }
        let Some(actor) = subject else { return Ok(()) };
        if self.comparison.is_none() {
            crowd.actor(actor)?.pose_on(Some(Processor::Gpu));
        }
        let comparison = self.comparison.get_or_insert(Comparison { actor, error: None, awaited: None });
        comparison.collect()?;
        comparison.awaited.get_or_insert_with(|| (crowd.read_palette(actor), None));
        Ok(())
    }

    pub fn forget_readback(&mut self) {
        self.comparison.iter_mut().for_each(|comparison| comparison.awaited = None);
    }

    pub fn after_update(&mut self, crowd: &Crowd) -> Result<(), CrowdError> {
        if let Some(Comparison { actor, awaited: Some((_, twin @ None)), .. }) = &mut self.comparison {
            *twin = Some(crowd.palette(*actor)?);
        }
        Ok(())
    }
}

impl Comparison {
    fn collect(&mut self) -> Result<(), CrowdError> {
        let Some(read) = self.awaited.as_mut().and_then(|(readback, _)| readback.try_take()) else { return Ok(()) };
        let twin = self.awaited.take().and_then(|(_, twin)| twin).ok_or(CrowdError::NotRead)?;
        let numbers = |palette: Palette| palette.into_iter().flat_map(|entry| entry.to_cols_array());
        // In this order a NaN is the largest of all, and so it shows.
        let larger = |a, b| std::cmp::max_by(a, b, f32::total_cmp);
        let error = numbers(read?).zip(numbers(twin)).map(|(a, b)| (a - b).abs()).fold(0.0, larger);
        self.error = Some((error, self.error.map_or(error, |(_, worst)| larger(worst, error))));
        Ok(())
    }
}
