//! The demo page's module: the plaza or a replay, on a device of its own. `site` has the page.

mod orbit;

use throng::drive::Trajectories;
use throng::offscreen::{Canvas, Gpu};
use throng::scene::{Casting, Colouring, Followers, Model, Moment, Replay, ReplayOptions};
use throng::scene::{Scene, SceneError, SceneOptions, Shot, Storey, Subject};
use throng::{ClipFormat, CrowdOptions, Processor};
use throng_web::{Thrown, unless_recorded, wrap_texture, write};
use wasm_bindgen::prelude::*;

use self::orbit::Orbit;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A leap of more seconds in a replay is a cut.
const CUT: f64 = 1.0;

fn main() {
    throng_web::throw_panics();
}

/// An adapter's device.
#[wasm_bindgen]
pub struct Device(Gpu);

#[wasm_bindgen]
impl Device {
    /// On the fastest adapter.
    pub async fn request() -> Thrown<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        Ok(Self(Gpu::on(adapter.await?, false).await?))
    }

    /// The `GPUDevice`.
    pub fn handle(&self) -> JsValue {
        self.0.device.as_webgpu().cloned().into()
    }
}

/// The models of a show.
#[wasm_bindgen]
#[derive(Default)]
pub struct Cast(Vec<Model>);

#[wasm_bindgen]
impl Cast {
    /// With none.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// From a baked GLB.
    pub fn add(&mut self, name: &str, glb: &[u8], built_in: bool) -> Thrown {
        let (character, mut casting) = (throng::load_gltf_bytes(&format!("{name}.glb"), glb)?, Casting::default());
        casting.built_in = built_in;
        self.0.push(Model::cast(format!("{name:?}"), character, &casting)?);
        Ok(())
    }
}

/// Who went where.
#[wasm_bindgen]
pub struct Tracks(Trajectories);

#[wasm_bindgen]
impl Tracks {
    /// From a table, or SUMO's XML.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Vec<u8>) -> Thrown<Self> {
        Ok(Self(Trajectories::load_bytes(name, bytes.into(), Default::default(), &Default::default(), drop)?))
    }

    /// What had to be guessed.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }
}

enum Stage {
    Plaza(Box<Scene>),
    /// With the time that it shows, from its first row.
    Replay(Box<Replay>, f64),
}

/// What the page shows.
#[wasm_bindgen]
pub struct Show {
    gpu: Gpu,
    stage: Stage,
    canvas: Canvas,
    orbit: Orbit,
    clock: f64,
}

impl Stage {
    fn subject(&mut self) -> &mut dyn Subject {
        match self {
            Self::Plaza(scene) => &mut **scene,
            Self::Replay(replay, _) => &mut **replay,
        }
    }
}

#[wasm_bindgen]
impl Show {
    /// With one actor.
    pub fn plaza(device: &Device, cast: &Cast) -> Thrown<Self> {
        let mut options = SceneOptions::default();
        options.actors = Some(1);
        let scene = Scene::new(&device.0.pipelines, &cast.0, options)?;
        Self::of(device, Stage::Plaza(scene.into()), Shot::Orbit)
    }

    /// At its first row.
    pub fn replay(device: &Device, cast: &Cast, tracks: &Tracks) -> Thrown<Self> {
        let followers = Followers::new(&device.0.pipelines, &cast.0, CrowdOptions::default(), &[])?;
        let storeys = vec![Storey { tracks: tracks.0.clone(), elevation: 0.0 }];
        let replay = Replay::new(followers, storeys, ReplayOptions::default())?;
        Self::of(device, Stage::Replay(replay.into(), 0.0), Shot::Still)
    }

    fn of(Device(gpu): &Device, mut stage: Stage, shot: Shot) -> Thrown<Self> {
        let light = stage.subject().light();
        let mut canvas = Canvas::for_window(gpu, FORMAT, stage.subject().crowd(), light.lights())?;
        canvas.profiler.is_shown = true;
        Ok(Self { gpu: gpu.clone(), stage, canvas, orbit: Orbit::new(shot), clock: 0.0 })
    }

    /// After a lost device.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, Device(gpu): &Device) -> Thrown {
        self.canvas.rebuild(gpu, FORMAT, self.stage.subject().crowd())?;
        (self.gpu, self.canvas.profiler.is_shown) = (gpu.clone(), true);
        if let Stage::Plaza(scene) = &mut self.stage {
            scene.follow_crowd_to_its_device();
        }
        Ok(())
    }

    /// Has the host hear where the walkers are, to go on from if the device is lost.
    pub fn recall(&mut self) {
        if let Stage::Plaza(scene) = &mut self.stage {
            scene.recall();
        }
    }

    /// How many people there are.
    pub fn actors(&self) -> usize {
        match &self.stage {
            Stage::Plaza(scene) => scene.members.len(),
            Stage::Replay(replay, _) => replay.figure().people,
        }
    }

    /// For the plaza.
    pub fn resize(&mut self, actors: usize) -> Thrown {
        if let Stage::Plaza(scene) = &mut self.stage { Ok(scene.resize(actors)?) } else { Ok(()) }
    }

    /// `cpu`, `gpu` or `gpu-packed`.
    #[wasm_bindgen(js_name = setMode)]
    pub fn set_mode(&mut self, mode: &str) -> Thrown {
        let crowd = self.stage.subject().crowd();
        crowd.set_clip_format(if mode == "gpu-packed" { ClipFormat::Packed } else { ClipFormat::default() })?;
        crowd.set_processor(if mode == "cpu" { Processor::Cpu } else { Processor::Gpu });
        Ok(())
    }

    /// Of a replay, in seconds.
    pub fn length(&self) -> Option<f64> {
        let Stage::Replay(replay, _) = &self.stage else { return None };
        Some(replay.span.end() - replay.span.start())
    }

    /// For a replay, from its first row.
    pub fn seek(&mut self, seconds: f64) -> Thrown {
        let Stage::Replay(replay, shown) = &mut self.stage else { return Ok(()) };
        let leap = (seconds - std::mem::replace(shown, seconds)).abs();
        self.clock += leap.min(CUT);
        if leap > CUT { Ok(replay.cut()?) } else { Ok(()) }
    }

    /// For a replay: `clothes`, `speed` or `density`. Gives the legend, as its name, its ends and its colours.
    #[wasm_bindgen(js_name = setColouring)]
    pub fn set_colouring(&mut self, name: &str) -> Thrown<JsValue> {
        let Stage::Replay(replay, _) = &mut self.stage else { return Ok(JsValue::UNDEFINED) };
        replay.set_colouring(match name {
            "speed" => Colouring::Speed,
            "density" => Colouring::Density,
            _ => Colouring::Clothes,
        })?;
        let Some(throng::scene::Legend::Scale { name, range, colours }) = replay.figure().legends.pop() else {
            return Ok(JsValue::UNDEFINED);
        };
        write(&(name, range, Vec::from_iter(colours.into_iter().map(<[f32; 3]>::from))))
    }

    /// In radians, and by a factor of the distance.
    pub fn turn(&mut self, yaw: f32, pitch: f32, zoom: f32) {
        self.orbit.turn(yaw, pitch, zoom);
    }

    /// Gives the camera back to its shot.
    pub fn home(&mut self) {
        self.orbit.go_home();
    }

    /// Draws into a texture of `rgba8unorm`, so many seconds after the last frame. A replay shows the time that was sought.
    pub fn frame(&mut self, texture: JsValue, step: f64) -> Thrown {
        let texture = wrap_texture(&self.gpu.device, &texture)?;
        let mut extent = self.stage.subject().extent();
        extent.aspect = texture.width() as f32 / texture.height() as f32;
        let camera = self.orbit.advance(extent, step);
        match &mut self.stage {
            Stage::Plaza(scene) => {
                self.clock += step;
                scene.direct(&Moment::new(self.clock, camera))?;
            }
            Stage::Replay(replay, seconds) => replay.show(replay.span.start() + *seconds)?,
        }
        let (mut encoder, target) = (self.gpu.encoder(), texture.create_view(&Default::default()));
        let drawn =
            self.stage.subject().draw(&mut encoder, (&mut self.canvas, &target), Moment::new(self.clock, camera));
        self.gpu.queue.submit([encoder.finish()]);
        match drawn {
            Err(SceneError::Crowd(error)) => unless_recorded(error).map(drop)?,
            other => other?,
        }
        Ok(self.gpu.check()?)
    }

    /// The name and the value of each measure of a late frame.
    pub fn profile(&self) -> Thrown<JsValue> {
        write(&self.canvas.profiler.latest.as_ref().map(|profile| profile.rows().to_vec()).unwrap_or_default())
    }
}
