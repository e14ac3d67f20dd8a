//! The package's own module: a crowd on the page's device, and the baking of glTF. `js/crowd.ts` documents its calls.

mod actors;
mod columns;
mod drawing;
mod queries;
mod walkers;

use std::collections::HashMap;

use js_sys::Promise;
use throng::graph::Graph;
use throng::scene::Body;
use throng::{CrowdOptions, KindId, LocomotionOptions, Lod, Processor};
use throng_web::Thrown;
use wasm_bindgen::prelude::*;

use self::drawing::Drawing;
use self::walkers::Walkers;

fn main() {
    throng_web::throw_panics();
}

/// Takes a `Job` of `js/job.ts`, and gives its `Outcome`.
#[wasm_bindgen]
pub fn bake(job: JsValue) -> Thrown<JsValue> {
    throng_web::bake::run(job, throng::load_gltf_bytes)
}

/// A device and its queue.
#[wasm_bindgen]
pub struct Device(wgpu::Device, wgpu::Queue);

/// Gives a [`Device`]. It asks for the adapter before it returns, so that `js/device.ts` can answer.
#[wasm_bindgen(js_name = requestDevice)]
pub fn request_device() -> Promise {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = instance.request_adapter(&Default::default());
    wasm_bindgen_futures::future_to_promise(async {
        let adapter = adapter.await.map_err(JsError::from)?;
        let (device, queue) = adapter.request_device(&Default::default()).await.map_err(JsError::from)?;
        Ok(Device(device, queue).into())
    })
}

/// With its renderers and its walkers.
#[wasm_bindgen]
pub struct Crowd {
    crowd: throng::Crowd,
    /// By the numbers that the page has for them, which are never used again.
    kinds: HashMap<u32, KindId>,
    kinds_added: u32,
    drawing: Drawing,
    walkers: Option<Walkers>,
}

#[wasm_bindgen]
impl Crowd {
    /// With nobody in it.
    #[wasm_bindgen(constructor)]
    pub fn new(Device(device, queue): Device) -> Thrown<Self> {
        let crowd = throng::Crowd::new(&device, &queue, CrowdOptions::default())?;
        let (kinds, kinds_added, drawing, walkers) = Default::default();
        Ok(Self { crowd, kinds, kinds_added, drawing, walkers })
    }

    /// After a lost device.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, Device(device, queue): Device) -> Thrown {
        self.crowd.rebuild_on(&device, &queue)?;
        self.drawing = Drawing::default();
        self.walkers.iter_mut().for_each(|walkers| walkers.simulation.rebuild_with(self.crowd.pipelines()));
        Ok(())
    }

    /// By the name of a preset.
    #[wasm_bindgen(js_name = setLod)]
    pub fn set_lod(&mut self, name: &str) -> Thrown {
        let presets = [("off", Lod::OFF), ("low", Lod::LOW), ("medium", Lod::MEDIUM), ("high", Lod::HIGH)];
        let preset = presets.into_iter().find(|(other, _)| *other == name);
        let (_, lod) = preset.ok_or_else(|| JsError::new("the level of detail must be off, low, medium or high"))?;
        Ok(self.crowd.set_lod(lod)?)
    }

    /// Where actors are posed.
    #[wasm_bindgen(js_name = poseOnCpu)]
    pub fn pose_on_cpu(&mut self, on_cpu: bool) {
        self.crowd.set_processor(if on_cpu { Processor::Cpu } else { Processor::Gpu });
    }

    /// From a baked GLB, and the text of any graph file.
    #[wasm_bindgen(js_name = addKind)]
    pub fn add_kind(&mut self, name: &str, glb: &[u8], graph: Option<String>) -> Thrown<u32> {
        let character = throng::load_gltf_bytes(&format!("{name}.glb"), glb)?;
        let graph = graph.map_or_else(|| Ok(Graph::auto(&character)), |text| Graph::from_toml(&character, &text))?;
        let offset = Body::of(&character, Some(1.0))?.offset;
        let kind = self.crowd.add_character_with_graph(&character, &graph)?;
        let mut locomotion = LocomotionOptions::default();
        locomotion.offset = offset;
        self.crowd.set_locomotion(kind, locomotion)?;
        self.kinds_added += 1;
        self.kinds.insert(self.kinds_added, kind);
        Ok(self.kinds_added)
    }

    /// With its actors.
    #[wasm_bindgen(js_name = removeKind)]
    pub fn remove_kind(&mut self, kind: u32) -> Thrown {
        self.crowd.remove_character(self.kind(kind)?)?;
        self.kinds.remove(&kind);
        self.walkers.iter_mut().try_for_each(|walkers| walkers.dismiss_the_despawned(&self.crowd))
    }

    /// How many actors there are.
    pub fn size(&self) -> usize {
        self.crowd.len()
    }

    fn kind(&self, kind: u32) -> Thrown<KindId> {
        self.kinds.get(&kind).copied().ok_or_else(|| JsError::new("the kind has been removed, or is no kind"))
    }
}
