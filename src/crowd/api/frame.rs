//! Updating a crowd, and moving it to another device.

use crate::bake::mesh::Purpose;
use crate::crowd::draw::{Draw, DrawLists};
use crate::crowd::kinds::Kind;
use crate::crowd::lod::Lod;
use crate::crowd::passes::Passes;
use crate::crowd::passes::frame::Inputs;
use crate::crowd::passes::locomotion::LocomotionPass;
use crate::crowd::passes::occlusion::check_depth;
use crate::crowd::query::Requests;
use crate::crowd::residency::meshes::Meshes;
use crate::crowd::view::View;
use crate::crowd::{Crowd, check_device, limits};
use crate::error::CrowdError;
use crate::gpu::{Gpu, Pipelines};

impl Crowd {
    /// Brings the crowd to a time, and records the passes that pose the actors that some views can see.
    ///
    /// With no views, every actor is posed, as far as the palette budget goes.
    ///
    /// `seconds` is on any clock of the caller's. An actor that nobody has touched costs the host nothing.
    ///
    /// It submits nothing. Submit the encoder before the next update, because each one writes to the same buffers through
    /// the queue. Dropping it loses nothing, but the next update may then upload everything again.
    ///
    /// An error about room or a budget concerns some actors only, and the frame has still been recorded. They keep
    /// their old records if the side pool is full, and aren't drawn if their clips fit nowhere.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
        views: &[View],
    ) -> Result<(), CrowdError> {
        CrowdError::check_count("views", views.len(), limits::VIEWS)?;
        views.iter().try_for_each(View::check)?;
        CrowdError::check_count("views with occlusion", views.iter().filter(|view| view.has_occlusion()).count(), 1)?;
        let now = self.actors.clock.read(seconds)?;
        if self.gpu.lost_commands() {
            self.start_over();
        }
        self.hear_recall();
        self.actors.animator.rewinds = self.options.lod.repeatable;
        let advanced = self.actors.advance(now);
        let fitted = self.upload(encoder, views);
        self.take_placement_buffer(encoder);
        self.passes.record(encoder, &self.residency);
        self.requests.record(encoder, &mut self.actors, DrawLists::new(&self.gpu, &self.residency, &self.passes));
        advanced.and(fitted)
    }

    /// The second phase of a [view with occlusion](View::with_occlusion). Gives the index of a view to draw it with.
    ///
    /// In the first phase, that view has only the actors that are likely to show. Draw those and all your own that is opaque,
    /// end the pass, and call this with its depth. It records the passes that find and pose the other actors that show.
    /// Then draw them in a pass that loads the same targets.
    ///
    /// The view must cover the whole of `depth`, which needs [`wgpu::TextureUsages::TEXTURE_BINDING`]. As with drawing, call
    /// this before the crowd is next changed.
    pub fn reveal(&mut self, encoder: &mut wgpu::CommandEncoder, depth: &wgpu::Texture) -> Result<usize, CrowdError> {
        let awaits = self.passes.awaiting().is_some();
        CrowdError::check(awaits, "a call of `reveal`", "the first after an update that has a view `with_occlusion`")?;
        check_depth(depth)?;
        // If this encoder is dropped, what it was to pose isn't.
        self.gpu.watch_frame(encoder);
        self.passes.reveal(&mut self.gpu, encoder, &self.residency, depth);
        self.upload_bytes += std::mem::take(&mut self.gpu.uploaded);
        self.requests.count(encoder, &self.actors, DrawLists::new(&self.gpu, &self.residency, &self.passes));
        Ok(self.passes.views.len())
    }

    /// Builds the pipelines of [`Self::reveal`], for a depth with this many samples. Without it, the first call does.
    pub fn warm_up_occlusion(&self, samples: u32) {
        self.passes.occlusion(&self.gpu.pipelines, samples);
    }

    /// The only step of a frame that needs both the game's state and the GPU's.
    pub(in crate::crowd) fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        views: &[View],
    ) -> Result<(), CrowdError> {
        let Self { actors, gpu, residency, passes, requests, options, .. } = self;
        let fitted = residency.fit_budgets(actors);
        requests.flag_wanted(&mut actors.table);
        let is_counted = requests.start_counting();
        let stale = residency.upload(gpu, encoder, actors);
        passes.prepare(gpu, encoder, &Inputs { actors, residency, stale, views, lod: options.lod, is_counted });
        self.upload_bytes = std::mem::take(&mut gpu.uploaded);
        fitted
    }

    /// Has the next update write four timestamps from `first` on: the start and the end of its select pass, and then
    /// those of its pose pass. The device needs [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn time_next_update(&mut self, queries: &wgpu::QuerySet, first: u32) {
        self.passes.timestamps = Some((queries.clone(), first));
    }

    /// The draws for one view of the last update, kind by kind. They have every actor as a mesh, however far, and how many
    /// there are doesn't depend on the actors' number.
    pub fn draws(&self, view: usize) -> Result<impl Iterator<Item = Draw<'_>>, CrowdError> {
        self.lists().draws(view, Purpose::Material)
    }

    pub(crate) fn lists(&self) -> DrawLists<'_> {
        DrawLists::new(&self.gpu, &self.residency, &self.passes)
    }

    /// Takes effect at the next update. The first that allows coarser meshes makes them, which takes a moment.
    pub fn set_lod(&mut self, lod: Lod) -> Result<(), CrowdError> {
        lod.check()?;
        for index in (0..self.actors.kinds.len()).filter(|_| lod.mesh_error > 0.0) {
            let kind = &self.actors.kinds[index];
            if !kind.coarsened {
                let baked = kind.with_levels().map_err(CrowdError::unusable(&kind.character))?;
                self.residency.replace_meshes(&mut self.gpu, index, &baked)?;
                self.actors.kinds.set_baked(index, baked);
            }
        }
        self.residency.stale.poses |= std::mem::replace(&mut self.options.lod, lod) != lod;
        Ok(())
    }

    /// The levels of detail in force.
    pub fn lod(&self) -> Lod {
        self.options.lod
    }

    /// Makes everything again on another device, after the old one was lost. Every handle stays good, and every actor
    /// goes on from where it is. Make a new [`Renderer`](crate::Renderer) and any placement buffer too, and update before you draw.
    ///
    /// Until then, calls to a crowd whose device is lost still take effect. Readbacks that are under way fail.
    /// wgpu reports errors meanwhile, so the device needs a handler for them that doesn't panic.
    ///
    /// DirectX 12 gives no new device while anything holds the lost one. Move the crowd to a device of wgpu's `noop`
    /// backend first, and drop all else that came from the old adapter.
    pub fn rebuild_on(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), CrowdError> {
        self.rebuild_with(&Pipelines::new(device, queue))
    }

    /// As [`Self::rebuild_on`], on the device of some pipelines.
    pub fn rebuild_with(&mut self, pipelines: &Pipelines) -> Result<(), CrowdError> {
        check_device(pipelines.device())?;
        let mut gpu = Gpu::new(pipelines);
        self.actors.table.check_fits(gpu.binding_limit)?;
        let upload = |(index, kind): (usize, &Kind)| Meshes::new(&mut gpu, index, kind.owner, kind);
        self.residency.meshes = self.actors.kinds.iter().enumerate().map(upload).collect::<Result<_, _>>()?;
        self.requests = Requests::new(pipelines);
        self.restart(pipelines);
        Ok(())
    }

    /// Restarts on the same device, with what the caller has set there.
    pub(super) fn start_over(&mut self) {
        let (timestamps, source) = (self.passes.timestamps.take(), self.locomotion.take().map(|pass| pass.source));
        self.restart(&self.gpu.pipelines.clone());
        self.passes.timestamps = timestamps;
        self.locomotion = source.map(|source| LocomotionPass::new(&mut self.gpu, source));
    }

    /// Starts again with empty buffers, but for the meshes'.
    fn restart(&mut self, pipelines: &Pipelines) {
        (self.gpu, self.locomotion) = (Gpu::new(pipelines), None);
        self.residency.restart(&mut self.gpu, &mut self.actors);
        self.passes = Passes::new(&mut self.gpu, self.options.motion_vectors);
        self.passes.pose.allow_for_floors(self.actors.field.floors.is_some());
        self.actors.kinds.iter().for_each(|kind| self.passes.pose.allow_for(&kind.rig, kind.format));
    }

    /// The pipelines of the crowd and of the renderers that draw it.
    ///
    /// A crowd builds its own when it is made, when it gets a character, and when its clip format changes. So
    /// [`Self::update`] never waits for the shader compiler.
    pub fn pipelines(&self) -> &Pipelines {
        &self.gpu.pipelines
    }

    /// The bytes that went to the GPU for the last update, and since the one before it.
    pub fn upload_bytes(&self) -> u64 {
        self.upload_bytes
    }

    /// The bytes in the crowd's buffers and textures.
    pub fn gpu_bytes(&self) -> u64 {
        self.residency.bytes() + self.passes.bytes() + self.locomotion.as_ref().map_or(0, LocomotionPass::bytes)
    }

    /// The part of [`Self::gpu_bytes`] that holds palettes, both actors' own and shared.
    pub fn palette_bytes(&self) -> u64 {
        self.residency.palettes.bytes()
    }

    /// The part of [`Self::gpu_bytes`] that holds the views' [far fields](Lod::far_field). It follows their pixels, and not the actors.
    pub fn far_field_bytes(&self) -> u64 {
        self.passes.far.bytes()
    }
}
