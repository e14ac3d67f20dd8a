//! The window of `throng replay`: its people, and a timeline to scrub. `docs/replay.md` lists the keys.

use anyhow::Result;
use egui::{Key, Sense, Ui};

use super::Show;
use super::clock::Stopwatch;
use super::controls::Controls;
use super::panels::{self, Notices, Transport};
use super::recorder::keep_still;
use crate::offscreen::{Canvas, Gpu};
use crate::scene::{Moment, Replay, Shot, Subject};

/// A scrub of more seconds than this is a cut, with no fade from the poses before it.
const CUT: f64 = 0.5;

pub struct ReplayView {
    replay: Replay,
    canvas: Canvas,
    controls: Controls,
    transport: Transport,
    /// The files' time in the last frame.
    shown: f64,
    /// The crowd's time. It runs forwards whichever way the files' does, so that fades always end.
    clock: f64,
    stopwatch: Stopwatch,
    shadows: bool,
    /// For a still. With none, that has no captions.
    title: Option<String>,
    /// Whether this frame is to be kept as one.
    keeps: bool,
    notices: Notices,
    quitting: bool,
}

impl ReplayView {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        mut replay: Replay,
        (shot, title): (Shot, Option<String>),
        start: f64,
        speed: f32,
    ) -> Result<Self> {
        let light = replay.light();
        Ok(Self {
            canvas: Canvas::for_window(gpu, format, replay.crowd(), light.lights())?,
            title,
            keeps: false,
            notices: Notices::default(),
            controls: Controls::new(shot, replay.extent()),
            transport: Transport { seconds: start, speed, playing: true, held: false, colouring: replay.colouring() },
            shown: start,
            clock: 0.0,
            stopwatch: Stopwatch::default(),
            shadows: true,
            quitting: false,
            replay,
        })
    }

    fn press(&mut self, key: Key, shift: bool) {
        let (transport, leap) = (&mut self.transport, if shift { 10.0 } else { 1.0 });
        match key {
            Key::Space => transport.play_or_pause(&self.replay.span),
            Key::ArrowLeft => transport.seconds -= leap,
            Key::ArrowRight => transport.seconds += leap,
            Key::Comma => (transport.seconds, transport.playing) = (transport.seconds - 0.04, false),
            Key::Period => (transport.seconds, transport.playing) = (transport.seconds + 0.04, false),
            Key::ArrowUp => transport.speed = (2.0 * transport.speed).min(256.0),
            Key::ArrowDown => transport.speed = (0.5 * transport.speed).max(1.0 / 16.0),
            Key::C => {
                let all = self.replay.colourings();
                let next = all.iter().position(|it| it.0 == transport.colouring).map_or(0, |at| at + 1);
                transport.colouring = all[next % all.len()].0;
            }
            Key::K => self.keeps = true,
            Key::F2 => self.shadows = !self.shadows,
            Key::Home => self.controls.go_home(),
            Key::Escape => self.quitting = true,
            _ => {}
        }
    }

    /// Brings the people to the transport's time, after it has played on for a frame of this length.
    fn advance(&mut self, step: f32) -> Result<()> {
        let (transport, (start, end)) = (&mut self.transport, self.replay.span.clone().into_inner());
        let scrubbed = (transport.seconds - self.shown).abs();
        let played = if transport.playing && !transport.held { f64::from(step * transport.speed) } else { 0.0 };
        transport.seconds = (transport.seconds + played).clamp(start, end);
        transport.playing &= transport.seconds < end;
        self.clock += (transport.seconds - std::mem::replace(&mut self.shown, transport.seconds)).abs().min(10.0);
        self.replay.set_colouring(transport.colouring)?;
        if scrubbed > CUT {
            self.replay.cut()?;
        }
        Ok(self.replay.show(self.shown)?)
    }
}

impl Show for ReplayView {
    fn frame(&mut self, gpu: &Gpu, ui: &mut Ui, target: &wgpu::TextureView) -> Result<()> {
        let step = self.stopwatch.step();
        let stage = ui.interact(ui.ctx().viewport_rect(), egui::Id::unique("stage"), Sense::CLICK | Sense::DRAG);
        for event in ui.input(|input| input.events.clone()) {
            if let egui::Event::Key { key, pressed: true, modifiers, .. } = event {
                self.press(key, modifiers.shift);
            }
        }
        self.advance(step)?;
        let extent = self.replay.extent();
        self.controls.update(&stage, extent, step, self.shown - self.replay.span.start());
        let (camera, mut encoder) = (self.controls.camera(self.replay.crowd(), extent), gpu.encoder());
        let moment = Moment { shadows: self.shadows, ..Moment::new(self.clock, camera) };
        self.replay.draw(&mut encoder, (&mut self.canvas, target), moment)?;
        gpu.submit(encoder.finish())?;
        if std::mem::take(&mut self.keeps) {
            let size = [target.texture().width(), target.texture().height()];
            let kept = keep_still(gpu, &mut self.replay, moment, size, self.title.as_deref());
            let kept = kept.map(|wrote| self.notices.add(wrote));
            self.notices.report(kept);
        }
        let (figure, colourings) = (self.replay.figure(), self.replay.colourings());
        let colours = (&colourings[..], &figure.legends[..]);
        panels::timeline(ui.ctx(), &mut self.transport, &self.replay.span, &figure.headcount(), colours);
        self.notices.show(ui.ctx());
        Ok(())
    }

    fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()> {
        Ok(self.canvas.rebuild(gpu, format, self.replay.crowd())?)
    }

    fn title(&self) -> String {
        let people = self.replay.figure().headcount();
        match self.transport.playing {
            true => "throng: replay".to_owned(),
            false => format!("throng: replay, paused at {:.2} s with {people}", self.shown),
        }
    }

    fn quitting(&self) -> bool {
        self.quitting
    }
}
