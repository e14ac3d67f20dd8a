//! The scene that `docs/performance.md` defines, and the timing of its frames.

use std::time::Instant;

use glam::{DVec2, DVec3};

use crate::crowd::{CrowdOptions, Lod};
use crate::error::CrowdError;
use crate::graph::{Layer, Play};
use crate::offscreen::{Canvas, Gpu, Picture};
use crate::scene::{LayerKit, SceneError};
use crate::sim::{Leg, Navigation, Routes, Simulation, Walker};
use crate::{ActorId, Character, Crowd, Ground, KindId, Placement, RenderOptions, View};

const SPACING: f64 = 2.0;
const STEP: f64 = 1.0 / 60.0;
const SIZE: [u32; 2] = [1280, 720];
/// Frames that aren't timed.
pub const WARM_UP: u32 = 5;
/// The most samples along the side of the uneven ground.
const GROUND_SAMPLES: usize = 1024;

/// What is timed.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The indices of the two clips that are blended half and half.
    pub clips: [usize; 2],
    /// How many there are.
    pub actors: usize,
    /// Multiplies the model's size.
    pub scale: f32,
    /// How much each actor does.
    pub tier: Tier,
    /// With no camera, its levels of detail are off.
    pub options: CrowdOptions,
    /// With none, actors are only posed.
    pub camera: Option<Camera>,
    /// Whether the sun's shadows are drawn too.
    pub shadows: bool,
    /// The share of the actors that gets a new placement and new weights in each frame.
    pub changing: f32,
    /// Whether a simulation moves them all, with their own gaits in place of the two clips.
    pub walking: bool,
}

/// How much each actor does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Tier {
    /// Blends the two clips
    #[default]
    Simple,
    /// Also plays a third on the upper body, and a fourth as an additive layer
    Layers,
    /// Also looks at the camera, and plants its feet on uneven ground
    Ik,
}

/// Where the crowd is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Camera {
    /// From above, with most of the crowd in view
    #[default]
    Overview,
    /// From eye level at the near edge, towards a far corner
    Street,
}

/// What one frame took.
pub struct Frame {
    /// Until the submit.
    pub host_ms: f64,
    /// Until the device was idle.
    pub frame_ms: f64,
    /// With those for shadows.
    pub draw_calls: u32,
}

/// The scene, ready for its frames.
pub struct Benchmark<'a> {
    gpu: &'a Gpu,
    /// Its actors.
    pub crowd: Crowd,
    /// Their one kind.
    pub kind: KindId,
    /// The actors that change in every frame.
    changing: Vec<(ActorId, Placement)>,
    simulation: Option<Simulation>,
    views: Vec<View>,
    /// What is drawn into, if there is a camera.
    pub target: Option<(Canvas, Picture)>,
    frames: u32,
}

impl Setup {
    fn columns(&self) -> usize {
        (self.actors as f64).sqrt().ceil() as usize
    }

    fn side(&self) -> f64 {
        self.columns() as f64 * SPACING
    }

    /// Of a column or a row, from the middle.
    fn offset(&self, cell: usize) -> f64 {
        (cell as f64 - (self.columns() - 1) as f64 / 2.0) * SPACING
    }

    fn view(&self) -> View {
        let side = self.side();
        let (eye, target) = match self.camera.unwrap_or_default() {
            Camera::Overview => (DVec3::new(0.0, 0.25 * side + 2.0, 0.75 * side + 4.0), DVec3::ZERO),
            Camera::Street => {
                let gap = self.offset(self.columns() / 2) - SPACING / 2.0;
                (DVec3::new(gap, 1.7, side / 2.0), DVec3::new(side / 2.0, 1.7, -side / 2.0))
            }
        };
        View::perspective(eye, target, 45_f32.to_radians(), SIZE, 0.1)
    }

    /// Waves of 0.2 m either way, under the whole grid.
    fn uneven_ground(&self) -> Result<Ground, SceneError> {
        let side = self.side() + 2.0 * SPACING;
        let samples = (2 * side as usize).min(GROUND_SAMPLES);
        let spacing = (side / (samples - 1) as f64) as f32;
        let height = |index: usize| {
            let [x, z] = [index % samples, index / samples].map(|at| at as f32 * spacing);
            0.1 * ((1.3 * x + 0.4 * z).sin() + (1.1 * z - 0.5 * x).sin())
        };
        Ok(Ground::new(DVec2::splat(-side / 2.0), spacing, samples, (0..samples * samples).map(height).collect())?)
    }
}

impl<'a> Benchmark<'a> {
    /// Builds every pipeline that its frames need.
    pub fn new(gpu: &'a Gpu, character: &Character, setup: &Setup) -> Result<Self, SceneError> {
        let mut options =
            CrowdOptions { lod: setup.camera.map_or(Lod::OFF, |_| setup.options.lod), ..setup.options.clone() };
        if options.lod == Lod::OFF {
            options.palette_budget = u64::MAX;
        }
        let mut crowd = Crowd::with_pipelines(&gpu.pipelines, options)?;
        let kind = crowd.add_character(character)?;
        let mut benchmark = Self {
            gpu,
            crowd,
            kind,
            changing: Vec::new(),
            simulation: None,
            views: Vec::new(),
            target: None,
            frames: 0,
        };
        benchmark.populate(setup)?;
        if setup.camera.is_some() {
            benchmark.aim(setup)?;
        }
        Ok(benchmark)
    }

    fn populate(&mut self, setup: &Setup) -> Result<(), SceneError> {
        let Self { crowd, kind, .. } = self;
        let (blended, all) = (setup.clips, Vec::from_iter(crowd.clips(*kind)?));
        CrowdError::check(
            blended.iter().all(|&clip| clip < all.len()),
            "a clip's index",
            "that of one of the character's",
        )?;
        let (mut layers, mut goals) = (None, None);
        if setup.tier != Tier::Simple {
            let LayerKit { masked, additive, gaze, legs, .. } = LayerKit::new(crowd, *kind, &blended)?;
            layers = Some((masked.map_err(SceneError::Lacks)?, additive.map_err(SceneError::Lacks)?));
            if setup.tier == Tier::Ik {
                goals = Some((gaze.map_err(SceneError::Lacks)?, legs.map_err(SceneError::Lacks)?));
                crowd.set_ground(Some(&setup.uneven_ground()?));
            }
        }

        let mut routes = Routes::new(Navigation::open());
        let stroll = routes.add_round(&[Leg::roam(5.0, 60.0..=60.0)])?;
        let mut simulation =
            setup.walking.then(|| Simulation::new(crowd.pipelines(), routes, Default::default())).transpose()?;
        let (columns, eye) = (setup.columns(), setup.view().eye());
        let changes = |count: usize| (count as f64 * f64::from(setup.changing)).round();
        for index in 0..setup.actors {
            let position = DVec3::new(setup.offset(index % columns), 0.0, setup.offset(index / columns));
            let placement = Placement::at(position).yaw(index as f32).scale(setup.scale);
            let placement = if goals.is_some() { placement.on_ground() } else { placement };
            let id = crowd.spawn(*kind, placement)?;
            let (mut actor, play) =
                (crowd.actor(id)?, |clip| Play::new(clip).start_at((0.618_034 * index as f64).fract()));
            actor.blend(&blended.map(|clip| play(all[clip]).weight(0.5)), 0.0)?;
            if let Some(((gesture, mask), accent)) = layers {
                actor.layer(0, Layer::replace(play(gesture)).mask(mask), 0.0)?.layer(
                    1,
                    Layer::add(play(accent)),
                    0.0,
                )?;
            }
            if let Some((gaze, legs)) = &goals {
                actor.look_at(gaze, eye, 1.0, 0.0)?.plant_feet(legs, 1.0, 0.0)?;
            }
            if let Some(simulation) = &mut simulation {
                let walker = Walker { yaw: Some(index as f32), ..Walker::at(position).itinerary(stroll) };
                actor.place_from_buffer(Some(simulation.add(walker)?))?;
            }
            // Spread through the crowd, as a game's changes would be.
            if changes(index + 1) > changes(index) {
                self.changing.push((id, placement));
            }
        }
        self.simulation = simulation;
        let mut encoder = self.gpu.encoder();
        self.walk(&mut encoder, 0.0)?;
        Ok(self.gpu.finish(encoder.finish())?)
    }

    fn walk(&mut self, encoder: &mut wgpu::CommandEncoder, seconds: f64) -> Result<(), SceneError> {
        let Some(simulation) = &mut self.simulation else { return Ok(()) };
        simulation.advance(encoder, seconds)?;
        let (buffer, origin) = simulation.placements();
        Ok(self.crowd.set_placement_buffer(buffer, origin)?)
    }

    /// Sets up the camera and the sun.
    fn aim(&mut self, setup: &Setup) -> Result<(), SceneError> {
        let mut options = RenderOptions::new(Picture::FORMAT);
        if !setup.shadows {
            options.shadow_size = 0;
        }
        let canvas = Canvas::without_backdrop(self.gpu, options, &self.crowd)?;
        self.views.push(setup.view());
        if setup.shadows {
            // From the nearest row to the furthest corner.
            let side = setup.side() as f32;
            let nearest = if setup.camera == Some(Camera::Street) { 4.0 } else { 0.3 * side + 4.0 };
            self.views.extend(canvas.renderer.shadow_views(&self.views[0], nearest..1.4 * side + 8.0));
        }
        self.target = Some((canvas, Picture::new(self.gpu, SIZE)?));
        Ok(())
    }

    /// Runs the next frame, and waits for it.
    pub fn frame(&mut self) -> Result<Frame, SceneError> {
        let seconds = f64::from(self.frames) * STEP;
        self.frames += 1;
        // Deciding what changes is the caller's work, so it isn't timed. Nobody strays far from their cell.
        self.changing.iter_mut().for_each(|(_, placement)| placement.position.x += 0.25 * STEP * seconds.cos());
        let weight = 0.5 + 0.25 * seconds.sin() as f32;

        let start = Instant::now();
        self.crowd.place_many(&self.changing)?;
        for &(actor, _) in &self.changing {
            self.crowd.actor(actor)?.set_weights(&[weight, 1.0 - weight], 0.0)?;
        }
        let mut encoder = self.gpu.encoder();
        self.walk(&mut encoder, seconds)?;
        let draw_calls = match &mut self.target {
            Some((canvas, picture)) => {
                canvas.draw(&mut encoder, (&mut self.crowd, seconds, &self.views), &picture.view)?
            }
            None => self.crowd.update(&mut encoder, seconds, &[]).map(|()| 0)?,
        };
        let commands = encoder.finish();
        let host_ms = milliseconds(start);
        self.gpu.finish(commands)?;
        Ok(Frame { host_ms, frame_ms: milliseconds(start), draw_calls })
    }

    /// Runs several.
    pub fn frames(&mut self, count: u32) -> Result<Vec<Frame>, SceneError> {
        (0..count).map(|_| self.frame()).collect()
    }
}

/// How many have passed.
pub fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// Of one of the times of some frames. With no frames, it is 0.
pub fn median(frames: &[Frame], time: fn(&Frame) -> f64) -> f64 {
    let mut times: Vec<f64> = frames.iter().map(time).collect();
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).map_or(0.0, |upper| upper.midpoint(times[(times.len() - 1) / 2]))
}
