//! The materials of each kind in the crowd.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use bevy::prelude::*;
use throng::skinning::Draw;
use throng::{Crowd, KindId, wgpu};

use super::mipmaps::Mipmaps;
use super::upload::{Bound, KindMaterials, Uploader};

#[derive(Resource)]
pub(crate) struct Materials {
    uploader: Arc<Uploader>,
    kinds: HashMap<KindId, KindMaterials>,
}

impl Materials {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { uploader: Arc::new(Uploader { device: device.clone(), queue: queue.clone() }), kinds: default() }
    }

    pub fn uploader(&self) -> Arc<Uploader> {
        self.uploader.clone()
    }

    /// Those that went to a device that has since been lost are dropped.
    pub fn insert(&mut self, kind: KindId, materials: KindMaterials) {
        if Arc::ptr_eq(&materials.uploader, &self.uploader) {
            self.kinds.insert(kind, materials);
        }
    }

    /// A kind that the caller added with no model, or that was on a lost device, is uploaded now.
    pub fn of(&mut self, crowd: &Crowd, draw: &Draw) -> Option<Bound> {
        let materials = match self.kinds.entry(draw.kind()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let character = crowd.character(draw.kind()).ok()?;
                new.insert(self.uploader.clone().upload(character, &Mipmaps::new(character)))
            }
        };
        Some(materials.bound.get(draw.material())?[usize::from(draw.is_painted())].clone())
    }

    pub fn forget_removed(&mut self, crowd: &Crowd) {
        self.kinds.retain(|&kind, _| crowd.character(kind).is_ok());
    }
}
