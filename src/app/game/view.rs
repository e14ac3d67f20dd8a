//! What `throng connect` shows: the board, from a camera that stays with your player.

use anyhow::Result;
use egui::{Align2, Color32, Key, Pos2, RawInput, Rect, Response, Sense, Ui};
use glam::DVec3;
use image::RgbImage;

use super::plates;
use super::walk_keys::WalkKeys;
use crate::app::window::clock::Stopwatch;
use crate::app::window::interface::{CAUTION, Easel};
use crate::app::window::{Show, controls, panels};
use crate::drive::net::{Client, ClientState, Fault};
use crate::offscreen::{Canvas, Gpu, Picture};
use crate::scene::{Board, Camera, Light, Moment};

const FIRST_CAMERA: Camera = Camera {
    target: DVec3::new(0.0, 1.0, 0.0),
    distance: 17.0,
    yaw: 0.0,
    pitch: 0.55,
    lens: crate::scene::Lens::USUAL,
};
/// The camera's target stays this many metres inside the board's edge, so that the board fills the picture.
const INSET: f32 = 4.5;
const PICTURE_SIZE: [u32; 2] = [1280, 720];

pub struct Game {
    client: Client,
    address: String,
    board: Board,
    canvas: Canvas,
    camera: Camera,
    /// The player that the camera has found.
    followed: Option<u32>,
    walk_keys: WalkKeys,
    seconds: f64,
    stopwatch: Stopwatch,
    quitting: bool,
}

impl Game {
    pub fn in_window(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        board: Board,
        client: Client,
        address: &str,
    ) -> Result<Self> {
        Ok(Self::new(
            Canvas::for_window(gpu, format, &board.followers.crowd, Light::default().lights())?,
            board,
            client,
            address,
        ))
    }

    fn new(canvas: Canvas, board: Board, client: Client, address: &str) -> Self {
        let (followed, walk_keys, seconds, stopwatch, quitting) = Default::default();
        let (address, camera) = (address.to_owned(), FIRST_CAMERA);
        Self { client, address, board, canvas, camera, followed, walk_keys, seconds, stopwatch, quitting }
    }

    /// What a window would show first of a board whose crowd has got to some time.
    pub fn picture(gpu: &Gpu, board: Board, client: Client, address: &str, seconds: f64) -> Result<RgbImage> {
        let canvas = Canvas::for_picture(gpu, Picture::FORMAT, &board.followers.crowd, Light::default().lights())?;
        let mut game = Self { seconds, ..Self::new(canvas, board, client, address) };
        let picture = Picture::new(gpu, PICTURE_SIZE)?;
        game.follow(0.0)?;
        let screen = Rect::from_min_size(Pos2::ZERO, PICTURE_SIZE.map(|side| side as f32).into());
        let (input, mut drawn) = (RawInput { screen_rect: Some(screen), ..Default::default() }, Ok(()));
        Easel::new(gpu, Picture::FORMAT)
            .frame(gpu, input, &picture.view, |ui| drawn = game.draw(gpu, ui, &picture.view));
        drawn.and_then(|()| Ok(picture.read(gpu)?))
    }

    /// Brings the actors and the camera to where the client has the players, in a frame of `step` seconds.
    fn follow(&mut self, step: f32) -> Result<()> {
        if let Some(own) = self.client.players().iter().find(|player| Some(player.id) == self.client.you()) {
            let closeness = self.camera.distance / FIRST_CAMERA.distance;
            let [x, z] = [own.x, own.z].map(|at| {
                // A server that doesn't give its board's size may have a larger one.
                let half = (self.client.board() / 2.0).max(at.abs());
                let reach = (half - INSET * closeness * closeness).max(0.0);
                f64::from(at.clamp(-reach, reach))
            });
            let left = if self.followed.replace(own.id) == Some(own.id) { (-4.0 * step).exp() } else { 0.0 };
            self.camera.target = DVec3::new(x, self.camera.target.y, z).lerp(self.camera.target, left.into());
        }
        Ok(self.board.follow(&self.client)?)
    }

    fn draw(&mut self, gpu: &Gpu, ui: &Ui, target: &wgpu::TextureView) -> Result<()> {
        let (mut encoder, extent) = (gpu.encoder(), self.board.extent());
        let moment = Moment::new(self.seconds, self.camera);
        moment.draw(
            &mut encoder,
            (&mut self.canvas, target),
            &mut self.board.followers.crowd,
            (extent, &Light::default()),
        )?;
        gpu.submit(encoder.finish())?;
        let view = self.camera.view([target.texture().width(), target.texture().height()]);
        plates::draw(ui.painter(), &view, ui.ctx().viewport_rect(), &self.client);
        Ok(())
    }

    fn take_input(&mut self, stage: &Response) {
        controls::turn(&mut self.camera, stage.drag_delta());
        self.camera.pitch = self.camera.pitch.max(0.0);
        let furthest = (2.0 * self.client.board()).max(2.0 * FIRST_CAMERA.distance);
        self.camera.distance = (self.camera.distance * controls::zoom(stage)).clamp(6.0, furthest);
        stage.ctx.input(|input| {
            self.client.steer(self.walk_keys.input(input, self.camera.yaw));
            self.quitting |= input.key_pressed(Key::Escape);
        });
    }

    fn headcount(&self) -> String {
        let count = self.client.players().len();
        format!("{count} player{}", if count == 1 { "" } else { "s" })
    }

    fn show_state(&self, context: &egui::Context) {
        panels::panel(context, "state", Align2::LEFT_TOP, |ui| {
            ui.set_width(250.0);
            let state = self.client.state();
            let colour = match state {
                ClientState::Connected => Color32::LIGHT_GREEN,
                ClientState::Connecting { .. } => CAUTION,
                _ => Color32::LIGHT_RED,
            };
            ui.colored_label(colour, format!("{}: {state}", self.address));
            match state {
                ClientState::Connected => ui.label(self.headcount()),
                ClientState::Waiting { fault: Fault::TurnedAway | Fault::WrongToken, .. } => {
                    ui.label("It may need --token or --login")
                }
                _ if self.client.you().is_none() => ui.label("`throng serve` starts a server"),
                _ => ui.label(format!("{}, as last seen", self.headcount())),
            };
            ui.small("W A S D walks, and Shift runs. Drag to orbit, scroll to zoom");
        });
    }
}

impl Show for Game {
    fn frame(&mut self, gpu: &Gpu, ui: &mut Ui, target: &wgpu::TextureView) -> Result<()> {
        let step = self.stopwatch.lap().unwrap_or(0.0);
        self.seconds += f64::from(step);
        self.take_input(&ui.interact(ui.ctx().viewport_rect(), egui::Id::unique("stage"), Sense::DRAG));
        self.client.update(step);
        self.follow(step)?;
        self.draw(gpu, ui, target)?;
        self.show_state(ui.ctx());
        Ok(())
    }

    fn rebuild(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<()> {
        Ok(self.canvas.rebuild(gpu, format, &mut self.board.followers.crowd)?)
    }

    fn title(&self) -> String {
        let state = match self.client.state() {
            ClientState::Connected => self.headcount(),
            _ => "not connected".to_owned(),
        };
        format!("throng: {}, {state}", self.address)
    }

    fn quitting(&self) -> bool {
        self.quitting
    }
}
