//! Reading results back from the GPU. A request is served by the next update, and never holds a frame up.

mod vertices;

use std::sync::mpsc;

use glam::{Affine3A, DAffine3, Vec3};

use super::handles::{ActorId, JointId};
use super::lists::{POSE_LISTS, RIDERS, draw_list};
use super::roster::is_host;
use super::twin::to_world;
use super::{Crowd, CrowdError};
use crate::pose::affine::Affine;
use crate::pose::record::Instance;

/// A result that comes once the next update's encoder has been submitted, and the GPU has got through it.
#[must_use]
pub struct Readback<T> {
    device: wgpu::Device,
    result: mpsc::Receiver<Result<T, CrowdError>>,
}

impl<T> Readback<T> {
    /// The result if it has come, once. It never waits.
    pub fn try_take(&mut self) -> Option<Result<T, CrowdError>> {
        let polled = self.device.poll(wgpu::PollType::Poll);
        match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(mpsc::TryRecvError::Empty) if polled.is_ok() => None,
            Err(_) => Some(Err(CrowdError::NotRead)),
        }
    }

    /// Waits for the GPU. This is for tools and tests: in a frame, use [`Self::try_take`].
    pub fn wait(self) -> Result<T, CrowdError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| CrowdError::NotRead)?;
        // Another thread's poll may be running the callback just now.
        self.result.recv_timeout(std::time::Duration::from_secs(1)).unwrap_or(Err(CrowdError::NotRead))
    }
}

/// What one update gave the GPU and the host to do, counted from the lists that the select pass wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// On either processor.
    pub posed_actors: u64,
    /// Joints that move nothing aren't posed.
    pub posed_joints: u64,
    /// Over all the views.
    pub triangles: u64,
}

type Reply<T> = mpsc::Sender<Result<T, CrowdError>>;

/// Records the copies for one readback, after the pose pass.
pub(super) type Request = Box<dyn FnOnce(&Crowd, &mut wgpu::CommandEncoder) + Send + Sync>;

/// Some bytes of a buffer.
struct Span {
    buffer: wgpu::Buffer,
    offset: u64,
    bytes: u64,
}

impl Span {
    fn of<T>(buffer: &wgpu::Buffer, first: u32, count: usize) -> Self {
        let size = size_of::<T>() as u64;
        Self { buffer: buffer.clone(), offset: u64::from(first) * size, bytes: count as u64 * size }
    }
}

/// What to copy, and what to make of those bytes, one span after another.
type Plan<T> = (Vec<Span>, Box<dyn FnOnce(&[u8]) -> T + Send>);

impl Crowd {
    /// Reads some joints back, each as its transform to world space.
    ///
    /// The first request for a joint gives it an entry in the palette of every actor of its kind.
    pub fn read_joints(&mut self, joints: &[(ActorId, JointId)]) -> Result<Readback<Vec<DAffine3>>, CrowdError> {
        let mut wanted = Vec::new();
        for &(actor, joint) in joints {
            let (slot, joint) = self.find_joint(actor, joint)?;
            wanted.push((self.roster.members[slot as usize].kind, joint));
        }
        wanted.sort_unstable();
        wanted.dedup();
        for alike in wanted.chunk_by(|a, b| a.0 == b.0) {
            self.add_sockets(alike[0].0.into(), alike.iter().map(|&(_, joint)| joint))?;
        }
        let joints = joints.to_vec();
        Ok(self.request(move |crowd, _| {
            let (buffers, mut spans) = (&crowd.passes.buffers, Vec::new());
            for (actor, joint) in joints {
                let (slot, joint) = crowd.find_joint(actor, joint)?;
                let entry = crowd.kind_of(slot).rig.socket_entry(joint).ok_or(CrowdError::NotRead)?;
                spans.push(Span::of::<Instance>(&buffers.instances.buffer, slot, 1));
                spans.push(Span::of::<Affine>(&buffers.palettes.buffer, crowd.roster.palette(slot) + entry, 1));
            }
            let joint = |pair: &[u8]| {
                let (instance, socket) = pair.split_at(size_of::<Instance>());
                let socket = Affine3A::from(bytemuck::pod_read_unaligned::<Affine>(socket));
                to_world(&bytemuck::pod_read_unaligned(instance)) * socket.as_daffine3()
            };
            let pair = size_of::<Instance>() + size_of::<Affine>();
            Ok((spans, Box::new(move |bytes| bytes.chunks_exact(pair).map(joint).collect())))
        }))
    }

    /// Reads an actor's palette back: the matrices, in model space, that its vertices are skinned with.
    pub fn read_palette(&mut self, actor: ActorId) -> Readback<Vec<Affine3A>> {
        self.request(move |crowd, _| {
            let slot = crowd.roster.find(actor)?;
            let (palettes, length) = (&crowd.passes.buffers.palettes.buffer, crowd.kind_of(slot).rig.palette_len());
            let span = Span::of::<Affine>(palettes, crowd.roster.palette(slot), length);
            Ok((vec![span], Box::new(|bytes| elements::<Affine>(bytes).map(Affine3A::from).collect())))
        })
    }

    /// Reads an actor's vertices back, in model space and mesh after mesh, from the vertex stage's own skinning.
    pub fn read_vertices(&mut self, actor: ActorId) -> Readback<Vec<Vec3>> {
        self.request(move |crowd, encoder| {
            let slot = crowd.roster.find(actor)?;
            let (geometry, palettes) = (&crowd.kind_of(slot).geometry, &crowd.passes.buffers.palettes.buffer);
            let spans = vertices::skin(&crowd.gpu.device, encoder, geometry, palettes, crowd.roster.palette(slot));
            Ok((spans, Box::new(|bytes| elements::<glam::Vec4>(bytes).map(|vertex| vertex.truncate()).collect())))
        })
    }

    /// Counts the work of the next update. This reads every list back, so it isn't for every frame of a large crowd.
    pub fn read_work(&mut self) -> Readback<Work> {
        self.request(|crowd, _| {
            let walked: Vec<u64> = crowd.kinds.iter().map(|kind| kind.rig.walked() as u64).collect();
            let triangles: Vec<u64> = crowd.kinds.iter().map(|kind| kind.geometry.triangles()).collect();
            let kinds: Vec<u8> = crowd.roster.members.iter().map(|member| member.kind).collect();
            let on_host: Vec<u32> =
                crowd.roster.live().filter(|&slot| is_host(crowd.roster.records[slot as usize].info)).collect();
            let count = move |bytes: &[u8]| {
                let lists: Vec<u32> = elements(bytes).collect();
                let between = |first: usize, end: usize| &lists[lists[first] as usize..lists[end] as usize];
                let on_gpu = (0..POSE_LISTS).filter(|list| list % 4 != RIDERS).flat_map(|list| between(list, list + 1));
                let posed = on_gpu.chain(&on_host);
                let drawn = |kind: usize| between(draw_list(kind, 0), draw_list(kind + 1, 0)).len() as u64;
                Work {
                    posed_actors: posed.clone().count() as u64,
                    posed_joints: posed.map(|&slot| walked[usize::from(kinds[slot as usize])]).sum(),
                    triangles: triangles.iter().enumerate().map(|(kind, each)| each * drawn(kind)).sum(),
                }
            };
            let lists = &crowd.passes.buffers.lists.buffer;
            Ok((vec![Span::of::<u8>(lists, 0, lists.size() as usize)], Box::new(count)))
        })
    }

    fn request<T: Send + 'static>(
        &mut self,
        plan: impl FnOnce(&Crowd, &mut wgpu::CommandEncoder) -> Result<Plan<T>, CrowdError> + Send + Sync + 'static,
    ) -> Readback<T> {
        let (reply, result) = mpsc::channel();
        self.requests.push(Box::new(move |crowd, encoder| match plan(crowd, encoder) {
            Ok(plan) => fetch(&crowd.gpu.device, encoder, plan, reply),
            Err(error) => answer(&reply, Err(error)),
        }));
        Readback { device: self.gpu.device.clone(), result }
    }

    pub(super) fn record_readbacks(&mut self, encoder: &mut wgpu::CommandEncoder) {
        std::mem::take(&mut self.requests).into_iter().for_each(|request| request(self, encoder));
    }
}

fn fetch<T: Send + 'static>(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, plan: Plan<T>, reply: Reply<T>) {
    let (spans, decode) = plan;
    let (size, limit) = (spans.iter().map(|span| span.bytes).sum(), device.limits().max_buffer_size);
    if size == 0 {
        return answer(&reply, Ok(decode(&[])));
    }
    if size > limit {
        return answer(&reply, Err(CrowdError::out_of_room::<u8>("results to read back", size, limit)));
    }
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size,
        usage,
        mapped_at_creation: false,
    });
    let mut offset = 0;
    for span in spans {
        encoder.copy_buffer_to_buffer(&span.buffer, span.offset, &staging, offset, span.bytes);
        offset += span.bytes;
    }
    encoder.map_buffer_on_submit(&staging.clone(), wgpu::MapMode::Read, .., move |mapped| {
        let bytes = mapped.ok().and_then(|()| staging.get_mapped_range(..).ok());
        answer(&reply, bytes.map(|bytes| decode(&bytes)).ok_or(CrowdError::NotRead));
    });
}

fn answer<T>(reply: &Reply<T>, result: Result<T, CrowdError>) {
    // It fails only if the caller has dropped the readback.
    reply.send(result).ok();
}

fn elements<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
