//! Draws the character, and a crowd around it that plays the edited clip.

use std::f32::consts::TAU;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Quat, Vec3};

use super::layout::Layout;
use crate::graph::{ClipId, Play, RootMotion};
use crate::offscreen::{Canvas, Gpu};
use crate::scene::{Body, Camera, Extent, Light, Model, Moment, Role};
use crate::{ActorId, Character, Crowd, CrowdOptions, Placement};

/// A clip that takes longer than this to bake waits for the end of a drag.
const QUICK: Duration = Duration::from_millis(25);

pub struct Stage {
    pub crowd: Crowd,
    role: Role,
    canvas: Canvas,
    hero: ActorId,
    pub extras: Vec<ActorId>,
    /// How many extras there are while the crowd is shown.
    actors: usize,
    /// The revision and the index of the clip that was last brought up to date, and how long the last bake took.
    baked: (Option<(u64, usize)>, Duration),
    cue: Option<Cue>,
    seconds: f64,
}

/// What was last played. The crowd plays on until it changes.
#[derive(Clone, Copy, PartialEq)]
struct Cue {
    clip: ClipId,
    seconds: f32,
    rate: f32,
    previews: bool,
}

impl Stage {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        (path, character): (&Path, &Character),
        actors: Option<usize>,
    ) -> Result<Self> {
        let mut shown = character.clone();
        crate::prepare::draw_bare_bones(&mut shown)?;
        let mut crowd = Crowd::with_pipelines(&gpu.pipelines, CrowdOptions::default())?;
        let role = Role::new(&mut crowd, &Model::new(format!("{path:?}"), shown), &[])?;
        let Body { scale, offset, .. } = role.abilities.body;
        let hero = crowd.spawn(role.kind, Placement::at(offset * scale).scale(scale))?;
        let usual = if gpu.is_software() { 60 } else { 1000 };
        let (canvas, actors) =
            (Canvas::for_window(gpu, format, &crowd, Light::default().lights())?, actors.unwrap_or(usual));
        let (extras, baked, cue, seconds) = Default::default();
        Ok(Self { crowd, role, canvas, hero, extras, actors, baked, cue, seconds })
    }

    pub fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()> {
        Ok(self.canvas.rebuild(gpu, format, &mut self.crowd)?)
    }

    pub fn body(&self) -> Body {
        self.role.abilities.body
    }

    /// Has the actors do what the layout says.
    pub fn direct(&mut self, layout: &Layout) -> Result<()> {
        let (document, transport) = (&layout.document, &layout.document.transport);
        let previews = transport.previewed.is_some();
        // The source keys give the pose at once, and the baked clip under it gives the morphs.
        let mut hero = self.crowd.actor(self.hero)?;
        if previews { hero.release_pose(0.0) } else { hero.set_pose(&document.pose(), 0.0) }?;
        self.fill(if layout.viewport.shows_crowd { self.actors } else { 0 })?;

        let index = if transport.is_on_other() { transport.fade.0 } else { document.index };
        let Some(clip) = document.character().clips.get(index) else { return Ok(()) };
        let wanted = Some((document.history().revision(), index));
        if self.baked.0 != wanted && (!document.dragging || self.baked.1 < QUICK) {
            self.baked.0 = wanted;
            self.bake(document.character(), index).context("the crowd can't play this clip")?;
        }
        let Some(id) = self.crowd.clips(self.role.kind)?.nth(index) else { return Ok(()) };
        let seconds = self.crowd.character(self.role.kind)?.clips[index].seconds();
        let cue = Cue { clip: id, seconds, rate: transport.signed_rate(), previews };
        let last = self.cue.replace(cue);
        if last != Some(cue) {
            self.play(cue, if previews && last.is_some_and(|last| last.previews) { transport.fade.1 } else { 0.0 })?;
        }
        if !previews {
            let still = Play::new(id).hold().rate(0.0).start_at((transport.time - clip.start).into());
            self.crowd.actor(self.hero)?.play(still, 0.0)?;
        }
        Ok(())
    }

    /// Only a clip that is to be played is brought up to date.
    fn bake(&mut self, character: &Character, index: usize) -> Result<()> {
        let kind = self.role.kind;
        for clip in character.clips.iter().take(index + 1).skip(self.crowd.clips(kind)?.count()) {
            self.crowd.add_clip(kind, clip.clone())?;
        }
        if let Some(id) = self.crowd.clips(kind)?.nth(index)
            && self.crowd.character(kind)?.clips[index] != character.clips[index]
        {
            let start = Instant::now();
            self.crowd.replace_clip(id, character.clips[index].clone())?;
            self.baked.1 = start.elapsed();
        }
        // A clip that mirrors the character has it drawn on both sides.
        Ok(self.canvas.renderer.warm_up(&self.crowd)?)
    }

    fn play(&mut self, cue: Cue, fade: f32) -> Result<()> {
        let (play, mut dice) =
            (Play::new(cue.clip).rate(cue.rate).root_motion(RootMotion::Remove), fastrand::Rng::with_seed(0));
        self.crowd.actor(self.hero)?.play(play, fade)?;
        for &actor in &self.extras {
            self.crowd
                .actor(actor)?
                .play(play.start_at(self.seconds * f64::from(cue.rate) + 1e3 * dice.f64()), fade)?;
        }
        Ok(())
    }

    /// Adds or removes extras. They stand in a sunflower's spiral, whose middle is left to the character.
    fn fill(&mut self, count: usize) -> Result<()> {
        let Body { scale, offset, .. } = self.body();
        for index in self.extras.len()..count {
            let at = Quat::from_rotation_y(index as f32 * 0.381_966 % 1.0 * TAU) * Vec3::Z * self.radius(index);
            self.extras.push(self.crowd.spawn(self.role.kind, Placement::at(at + offset * scale).scale(scale))?);
            self.cue = None;
        }
        Ok(self.extras.drain(count..).try_for_each(|actor| self.crowd.despawn(actor))?)
    }

    fn radius(&self, extras: usize) -> f32 {
        0.6 * self.body().size() * (extras as f32 + 7.0).sqrt()
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::TextureView, camera: Camera, step: f32) -> Result<()> {
        self.seconds += f64::from(step);
        let (mut encoder, extent) =
            (gpu.encoder(), Extent::of(std::slice::from_ref(&self.role), self.radius(self.extras.len())));
        let moment = Moment::new(self.seconds, camera);
        moment.draw(&mut encoder, (&mut self.canvas, target), &mut self.crowd, (extent, &Light::default()))?;
        Ok(gpu.submit(encoder.finish())?)
    }
}
