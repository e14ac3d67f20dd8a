//! Bytes on their way back from the GPU.

use std::sync::{Mutex, PoisonError, mpsc};

use super::{Pipelines, blank_buffer};
use crate::error::CrowdError;

/// A result that comes once its encoder, such as the next update's, has been submitted, and the GPU has got through it.
#[derive(Debug)]
#[must_use]
pub struct Readback<T> {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The lock only lets threads share it.
    result: Mutex<mpsc::Receiver<Result<T, CrowdError>>>,
}

impl<T> Readback<T> {
    pub(crate) fn new(pipelines: &Pipelines) -> (Reply<T>, Self) {
        let (reply, result) = mpsc::channel();
        (reply, Self { device: pipelines.device().clone(), queue: pipelines.queue().clone(), result: result.into() })
    }

    /// The result if it has come, once. It never waits.
    pub fn try_take(&mut self) -> Option<Result<T, CrowdError>> {
        // This runs the finished callbacks as a poll does. A poll panics if it is the first to find the device lost.
        self.queue.submit([]);
        match self.result.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
            Ok(result) => Some(result),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(_) => Some(Err(CrowdError::NotRead)),
        }
    }

    /// Waits for the GPU. This is for tools and tests: in a frame, use [`Self::try_take`].
    ///
    /// wgpu panics if the device is lost during the wait. A browser can't wait, so there it gives only what has come.
    pub fn wait(self) -> Result<T, CrowdError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| CrowdError::NotRead)?;
        // Another thread's poll may be running the callback just now.
        let result = self.result.into_inner().unwrap_or_else(PoisonError::into_inner);
        if cfg!(target_family = "wasm") {
            return result.try_recv().unwrap_or(Err(CrowdError::NotRead));
        }
        result.recv_timeout(std::time::Duration::from_secs(1)).unwrap_or(Err(CrowdError::NotRead))
    }
}

pub(crate) type Reply<T> = mpsc::Sender<Result<T, CrowdError>>;

/// Some bytes of a buffer.
pub(crate) struct Span {
    buffer: wgpu::Buffer,
    offset: u64,
    bytes: u64,
}

impl Span {
    pub fn of<T>(buffer: &wgpu::Buffer, first: u32, count: usize) -> Self {
        let size = size_of::<T>() as u64;
        Self { buffer: buffer.clone(), offset: u64::from(first) * size, bytes: count as u64 * size }
    }
}

/// What to copy, and what to make of those bytes, one span after another.
pub(crate) type Plan<T> = (Vec<Span>, Box<dyn FnOnce(&[u8]) -> T + Send>);

pub(crate) fn fetch<T: Send + 'static>(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    plan: Plan<T>,
    reply: Reply<T>,
) {
    let (spans, decode) = plan;
    let (size, limit) = (spans.iter().map(|span| span.bytes).sum(), device.limits().max_buffer_size);
    if size == 0 {
        return answer(&reply, Ok(decode(&[])));
    }
    if size > limit {
        return answer(&reply, Err(CrowdError::out_of_room::<u8>("results to read back", size, limit)));
    }
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = blank_buffer(device, "readback", usage, size);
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

pub(crate) fn answer<T>(reply: &Reply<T>, result: Result<T, CrowdError>) {
    // It fails only if the caller has dropped the readback.
    reply.send(result).ok();
}

pub(crate) fn elements<T: bytemuck::Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
