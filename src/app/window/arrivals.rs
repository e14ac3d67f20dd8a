//! Loads the models that are dropped on the window, while the old crowd plays on.

use std::path::PathBuf;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use crate::app::flags::scene::{SceneFlags, is_scene_file};
use crate::offscreen::Gpu;
use crate::scene::{Budget, Scene};

pub struct Arrivals {
    /// The window's own, less those that are about its first models.
    arguments: SceneFlags,
    budget: Budget,
    loading: Option<(Vec<PathBuf>, JoinHandle<Result<Scene>>)>,
    /// The last that were dropped while others were loading.
    waiting: Vec<PathBuf>,
}

impl Arrivals {
    pub fn new(arguments: &SceneFlags, budget: Budget) -> Self {
        let mut arguments = SceneFlags { graph: None, ..arguments.clone() };
        arguments.seats.play.clear();
        Self { arguments, budget, loading: None, waiting: Vec::new() }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Gives up on a scene that is being made on a lost device. The next poll starts on it again.
    pub fn restart(&mut self) {
        if let Some((models, _)) = self.loading.take().filter(|_| self.waiting.is_empty()) {
            self.waiting = models;
        }
    }

    /// Takes the files that were dropped in this frame, and gives a scene of any that have finished loading.
    pub fn poll(&mut self, gpu: &Gpu, dropped: Vec<PathBuf>) -> Option<Result<Scene>> {
        if !dropped.is_empty() {
            // New models take the place of a scene file's cast.
            let kept = self
                .arguments
                .models
                .iter()
                .filter(|path| is_scene_file(path) && !dropped.iter().any(|it| is_scene_file(it)));
            self.waiting = kept.chain(&dropped).cloned().collect();
        }
        let finished = self.loading.take_if(|(_, loading)| loading.is_finished());
        if self.loading.is_none() && !self.waiting.is_empty() {
            let arguments = SceneFlags { models: std::mem::take(&mut self.waiting), ..self.arguments.clone() };
            let (gpu, budget, models) = (gpu.clone(), self.budget, arguments.models.clone());
            let thread = std::thread::spawn(move || arguments.scene(&gpu, &arguments.load()?, budget));
            self.loading = Some((models, thread));
        }
        finished.map(|(_, loading)| loading.join().unwrap_or_else(|_| Err(anyhow!("the model couldn't be loaded"))))
    }
}
