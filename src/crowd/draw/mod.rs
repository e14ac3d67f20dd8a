//! The draw lists of the last update, as any renderer takes them.

pub mod skinning;

use super::handles::KindId;
use super::passes::Passes;
use super::passes::tables::Command;
use super::residency::Residency;
use super::residency::meshes::Meshes;
use crate::bake::mesh::{Batch, Lists, Purpose};
use crate::error::CrowdError;
use crate::gpu::Gpu;
use crate::gpu::bindings::UNIFORM_STRIDE;

/// The GPU's side of a crowd. It needs nothing of the game's state, so that may be changing on another thread.
#[derive(Clone, Copy)]
pub(crate) struct DrawLists<'a> {
    pub gpu: &'a Gpu,
    pub residency: &'a Residency,
    pub passes: &'a Passes,
}

impl<'a> DrawLists<'a> {
    pub fn new(gpu: &'a Gpu, residency: &'a Residency, passes: &'a Passes) -> Self {
        Self { gpu, residency, passes }
    }

    /// Kind by kind.
    pub fn draws(self, view: usize, purpose: Purpose) -> Result<impl Iterator<Item = Draw<'a>>, CrowdError> {
        let group = self.check_view(view)?;
        let draws = move |number: usize| &self.residency.meshes[number].packed.draws;
        let is_ready = move |&number: &usize| self.passes.has_lists(number, &self.residency.meshes[number]);
        let of_kind = move |number: usize| {
            (0..draws(number).batches.len()).map(move |index| Draw { lists: self, group, view, number, index })
        };
        let all = (0..self.residency.meshes.len()).filter(is_ready).flat_map(of_kind);
        Ok(all.filter(move |draw| draw.batch().purposes.contains(&purpose) && draw.commands() > 0))
    }

    /// Gives group 0.
    pub fn check_view(self, view: usize) -> Result<&'a wgpu::BindGroup, CrowdError> {
        let group = self.passes.draw_group.as_ref().filter(|_| view < self.passes.drawn_views());
        group.ok_or(CrowdError::OutOfRange {
            what: "a view's index",
            allowed: "that of a view in the crowd's last update",
        })
    }

    /// Binds group 0, for a view that has been checked.
    pub fn bind_view(self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, self.passes.draw_group.as_ref(), &[view as u32 * UNIFORM_STRIDE]);
    }

    /// The same with the palettes' mirror.
    pub fn bind_mirrored_view(self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, self.passes.mirror_group.as_ref(), &[view as u32 * UNIFORM_STRIDE]);
    }
}

/// One draw call: triangles of one material of one kind of character, for some of the actors in a view.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    lists: DrawLists<'a>,
    group: &'a wgpu::BindGroup,
    view: usize,
    number: usize,
    /// Among its kind's batches.
    index: usize,
}

/// What [`Draw::record`] binds and draws, for an engine that records its own calls. It is good until the crowd is next changed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawBuffers<'a> {
    /// The two bind groups, each with its one dynamic offset.
    pub groups: [(&'a wgpu::BindGroup, wgpu::DynamicOffset); 2],
    /// The whole of it is the vertex buffer.
    pub vertices: &'a wgpu::Buffer,
    /// The whole of it is the index buffer, of [`wgpu::IndexFormat::Uint32`].
    pub indices: &'a wgpu::Buffer,
    /// With the arguments of indexed indirect draws, one after another.
    pub indirect: &'a wgpu::Buffer,
    /// In bytes, of this draw's first arguments.
    pub offset: wgpu::BufferAddress,
    /// How many indirect draws it is.
    pub count: u32,
}

impl<'a> Draw<'a> {
    /// Whose draw it is.
    pub fn kind(&self) -> KindId {
        KindId { owner: self.source().owner, index: self.number as u32 }
    }

    /// Among the materials of that kind's [character](crate::Crowd::character).
    pub fn material(&self) -> usize {
        self.batch().material
    }

    /// Whether its UVs suit only the base colour, as the coarsest meshes' do. Give it the average of its material's other maps.
    pub fn is_painted(&self) -> bool {
        self.batch().averaged
    }

    /// Binds groups 0 and 1 and the buffers, and draws with the pipeline that the pass has.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        self.lists.bind_view(pass, self.view);
        self.bind_meshes(pass);
        self.record_batch(pass);
    }

    /// What [`Self::record`] binds and draws.
    pub fn buffers(&self) -> DrawBuffers<'a> {
        let (meshes, passes) = (self.source(), self.lists.passes);
        let command = passes.buffers.tables.draw_command(self.view, self.number, self.batch().runs.start);
        DrawBuffers {
            groups: [(self.group, self.view), (&meshes.group, self.index)]
                .map(|(it, at)| (it, at as u32 * UNIFORM_STRIDE)),
            vertices: &meshes.buffers.vertices,
            indices: &meshes.buffers.indices,
            indirect: &passes.buffers.tables.commands.buffer,
            offset: (command * size_of::<Command>()) as u64,
            count: self.commands() as u32,
        }
    }

    /// What all of a kind's draws share.
    pub(crate) fn bind_meshes(&self, pass: &mut wgpu::RenderPass) {
        let meshes = self.source();
        pass.set_vertex_buffer(0, meshes.buffers.vertices.slice(..));
        pass.set_index_buffer(meshes.buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    pub(crate) fn record_batch(&self, pass: &mut wgpu::RenderPass) {
        let DrawBuffers { groups: [_, (batch, at)], indirect, offset, count, .. } = self.buffers();
        pass.set_bind_group(1, batch, &[at]);
        pass.multi_draw_indexed_indirect(indirect, offset, count);
    }

    /// How many of its batch's runs can have actors.
    pub(crate) fn commands(&self) -> usize {
        let (batch, passes) = (self.batch(), self.lists.passes);
        match batch.lists {
            Lists::Outside if passes.views[passes.source_of(self.view)].near_plane().is_none() => 0,
            Lists::Far(_) if passes.far_field(self.view).is_none() => 0,
            _ if passes.coarsens => batch.runs.len(),
            _ => batch.full_runs,
        }
    }

    pub(crate) fn source(&self) -> &'a Meshes {
        &self.lists.residency.meshes[self.number]
    }

    pub(crate) fn batch(&self) -> &'a Batch {
        &self.source().packed.draws.batches[self.index]
    }
}

impl std::fmt::Debug for Draw<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Draw").field("kind", &self.kind()).field("material", &self.material()).finish()
    }
}
