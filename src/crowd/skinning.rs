//! Drawing a crowd with your own shader and pipeline. `docs/embedding.md` shows how.

use std::collections::HashSet;
use std::mem::offset_of;

use wgpu::VertexFormat::{Float32x2, Uint32, Uint32x4, Unorm8x4};

use super::geometry::{Batch, Purpose, Vertex, batch_layout};
use super::gpu::bindings::UNIFORM_STRIDE;
use super::gpu::shaders;
use super::kind::Kind;
use super::passes::{Command, draw_layout};
use super::{Crowd, CrowdError, KindId};

/// In the order of the shader's locations.
const ATTRIBUTES: [wgpu::VertexAttribute; 4] = {
    const fn at(shader_location: u32, format: wgpu::VertexFormat, offset: usize) -> wgpu::VertexAttribute {
        wgpu::VertexAttribute { format, offset: offset as u64, shader_location }
    }
    [
        at(0, Uint32x4, offset_of!(Vertex, words)),
        at(1, Uint32, offset_of!(Vertex, bearing)),
        at(2, Unorm8x4, offset_of!(Vertex, colour)),
        at(3, Float32x2, offset_of!(Vertex, uv)),
    ]
};

/// The one vertex buffer of your pipeline. Its triangles are a list, and their fronts are counter-clockwise.
///
/// Equal vertices are merged and triangles are reordered, so rely on neither order.
pub fn vertex_layout() -> wgpu::VertexBufferLayout<'static> {
    let array_stride = size_of::<Vertex>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Vertex, attributes: &ATTRIBUTES }
}

/// Groups 0 and 1 of your pipeline, which [`Draw::record`] binds. They take 7 of a stage's storage buffers.
pub fn bind_group_layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    [draw_layout(device), batch_layout(device)]
}

/// WGSL to put before your own. Every name that it declares starts with `throng_`, `Throng` or `THRONG_`.
///
/// | Name | Is |
/// |---|---|
/// | `ThrongVertex` | The vertex stage's input. You may read its `uv` and its linear `colour` |
/// | `throng_fine_colour(vertex) -> vec4f` | Its `colour` with 10 bits in the place of 8, which dark ones need |
/// | `throng_place_vertex(vertex, instance_index) -> ThrongPlaced` | Morphs, skins and places it |
/// | `ThrongPlaced` | Its `clip` position, its `position` relative to the eye, its `normal`, and its `actor` |
/// | `throng_dressed(actor, base_colour) -> vec3f` | The material's colour with the actor's zone and tint |
/// | `throng_last_clip(vertex, actor) -> vec4f` | Its clip position in the last frame |
///
/// A `normal` is zero where the mesh is to be shaded flat. Other names may change in any release.
pub fn wgsl() -> String {
    let source = shaders::PLACED.source;
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let declared = |line: &'static str| {
        let starts = ["fn ", "struct ", "const ", "override ", "alias "];
        let binding = || line.strip_prefix("@group")?.split_once(':')?.0.rsplit(' ').next();
        starts.iter().find_map(|start| line.strip_prefix(start)).or_else(binding)?.split(|it| !is_in_word(it)).next()
    };
    let names: HashSet<&str> = source.lines().filter_map(declared).collect();
    let prefixed = |piece: &str| match piece.trim_end_matches(|it| !is_in_word(it)) {
        word if !names.contains(word) => piece.to_owned(),
        word if !word.contains(char::is_lowercase) => format!("THRONG_{piece}"),
        word if word.starts_with(char::is_uppercase) => format!("Throng{piece}"),
        _ => format!("throng_{piece}"),
    };
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.map(|line| line.split_inclusive(|it| !is_in_word(it)).map(prefixed).collect::<String>() + "\n").collect()
}

/// One draw call: triangles of one material of one kind of character, for some of the actors in a view.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    crowd: &'a Crowd,
    view: usize,
    number: usize,
    /// Among its kind's batches.
    index: usize,
}

impl<'a> Draw<'a> {
    /// Whose draw it is.
    pub fn kind(&self) -> KindId {
        KindId { owner: self.source().owner, index: self.number as u32 }
    }

    /// Among the materials of that kind's [character](Crowd::character).
    pub fn material(&self) -> usize {
        self.batch().material
    }

    /// Binds groups 0 and 1 and the buffers, and draws with the pipeline that the pass has.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        self.bind_kind(pass);
        self.record_batch(pass);
    }

    /// What all of a kind's draws in one view share.
    pub(crate) fn bind_kind(&self, pass: &mut wgpu::RenderPass) {
        let geometry = &self.source().geometry;
        self.crowd.bind_view(pass, self.view);
        pass.set_vertex_buffer(0, geometry.buffers.vertices.slice(..));
        pass.set_index_buffer(geometry.buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    pub(crate) fn record_batch(&self, pass: &mut wgpu::RenderPass) {
        let tables = &self.crowd.passes.buffers.tables;
        pass.set_bind_group(1, &self.source().geometry.group, &[self.index as u32 * UNIFORM_STRIDE]);
        let command = tables.draw_command(self.view, self.number, self.batch().runs.start) * size_of::<Command>();
        pass.multi_draw_indexed_indirect(&tables.commands.buffer, command as u64, self.commands() as u32);
    }

    /// How many of its batch's runs can have actors.
    pub(crate) fn commands(&self) -> usize {
        let batch = self.batch();
        match batch.outside && self.crowd.views[self.view].near_plane().is_none() {
            true => 0,
            false if self.crowd.passes.coarsens => batch.runs.len(),
            false => batch.full_runs,
        }
    }

    pub(crate) fn source(&self) -> &'a Kind {
        &self.crowd.kinds[self.number]
    }

    pub(crate) fn batch(&self) -> &'a Batch {
        &self.source().geometry.draws.batches[self.index]
    }
}

impl Crowd {
    /// The draws for one view of the last update, kind by kind. How many there are doesn't depend on the actors' number.
    pub fn draws(&self, view: usize) -> Result<impl Iterator<Item = Draw<'_>>, CrowdError> {
        self.draws_for(view, Purpose::Material)
    }

    pub(crate) fn draws_for(
        &self,
        view: usize,
        purpose: Purpose,
    ) -> Result<impl Iterator<Item = Draw<'_>>, CrowdError> {
        self.check_view(view)?;
        let tables = &self.passes.buffers.tables;
        // A kind that was added or given its levels since the update has no commands yet.
        let is_ready = move |&number: &usize| {
            self.roster.census.of_kind(number) > 0
                && tables.runs(number) == self.kinds[number].geometry.draws.runs.len()
        };
        let of_kind = move |number: usize| {
            (0..self.kinds[number].geometry.draws.batches.len()).map(move |index| Draw {
                crowd: self,
                view,
                number,
                index,
            })
        };
        let draws = (0..self.kinds.len()).filter(is_ready).flat_map(of_kind);
        Ok(draws.filter(move |draw| draw.batch().purposes.contains(&purpose) && draw.commands() > 0))
    }

    pub(crate) fn check_view(&self, view: usize) -> Result<(), CrowdError> {
        CrowdError::check(view < self.views.len(), "a view's index", "that of a view in the crowd's last update")
    }

    /// Binds group 0, for a view that has been checked.
    pub(crate) fn bind_view(&self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, self.passes.draw_group.as_ref(), &[view as u32 * UNIFORM_STRIDE]);
    }
}
