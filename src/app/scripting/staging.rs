//! What one call's film is of.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::settings::Settings;
use crate::app::flags::figure;
use crate::app::flags::film::Timing;
use crate::app::flags::tracks::absence;
use crate::app::flags::values::LATEST;
use crate::drive::Seats;
use crate::film::{Detail, Film};
use crate::offscreen::Gpu;
use crate::scene::{Followers, LightOptions, Model, Replay, Set, Storey, Subject};

/// A film's subject, before there is a device.
pub struct Staging {
    pub settings: Settings,
    pub models: Arc<[Model]>,
    /// With none, it is the scene's own crowd.
    pub storeys: Vec<Storey>,
    /// That of the first tracks, if it suits a video.
    pub rate: Option<f32>,
}

impl Staging {
    pub fn timing(&self, moves: bool) -> Result<Timing> {
        let Settings { time, fps, speed, shots, ref scene, .. } = self.settings;
        if !self.storeys.is_empty() {
            if let Some(absence) = time.and_then(|at| absence(&self.storeys, at)) {
                bail!("{absence}\n  Give a --time between those.");
            }
            return Ok(Timing::of_tracks(&self.storeys, time, moves, fps.or(self.rate), speed));
        }
        let start = time.unwrap_or(0.0);
        ensure!((0.0..=LATEST).contains(&start), "--time is {start}: it must be a number from 0 to {LATEST}");
        let (timing, speed) = (Timing::of_scene(start, fps, scene.camera.as_ref()), f64::from(speed));
        let timing = Timing { speed, seconds: timing.seconds / speed, ..timing };
        shots.map_or(Ok(timing), |shots| Ok(timing.varied(shots, scene.seed()?)))
    }

    pub fn film_in_memory(&self, timing: Timing, moves: bool) -> Result<Film> {
        let Settings { film, detail, .. } = &self.settings;
        ensure!(film.labels.is_none(), "--labels is a file to save\n  A frame in memory has its labels with it.");
        let film = film.film(timing, moves)?;
        Ok(Film { detail: Detail::max(film.detail, *detail), ..film })
    }

    /// For people who follow tracks or the caller. A scene file gives what the keywords don't.
    pub fn surroundings(&self) -> Result<(Option<Set>, LightOptions)> {
        let (scene, file) = (&self.settings.scene, self.settings.scene.file()?);
        let set = scene.set.load(file.as_ref().and_then(|file| file.set.as_deref()), &scene.casting.import)?;
        let light = scene.light.clone().or(file.map(|file| file.light).unwrap_or_default());
        let light = figure::light(light, &self.settings.shot()?, set.as_ref());
        Ok((set, light))
    }

    pub fn followers(&self, gpu: &Gpu) -> Result<Followers> {
        let scene = &self.settings.scene;
        Ok(Followers::new(&gpu.pipelines, &self.models, scene.casting.options(gpu), &scene.seats.play)?)
    }

    pub fn subject(self, gpu: &Gpu) -> Result<Box<dyn Subject + Send>> {
        let scene = &self.settings.scene;
        if self.storeys.is_empty() {
            return Ok(Box::new(scene.scene_to_film(gpu, &self.models)?));
        }
        let mut options = self.settings.figure.options()?;
        (options.set, options.light) = self.surroundings()?;
        options.seats = match scene.file()?.and_then(|file| file.seats) {
            Some(path) => Some((format!("{path:?}"), Seats::load(path)?)),
            None => scene.seats.load()?,
        };
        Ok(Box::new(Replay::new(self.followers(gpu)?, self.storeys, options)?))
    }
}
