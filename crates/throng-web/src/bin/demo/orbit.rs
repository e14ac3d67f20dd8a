//! A camera that follows a shot until the visitor takes it.

use throng::scene::{Camera, Extent, Shot};

pub struct Orbit {
    shot: Shot,
    /// How far the shot has got.
    seconds: f64,
    /// The visitor's yaw, pitch and factor of the distance.
    taken: Option<[f32; 3]>,
}

impl Orbit {
    pub fn new(shot: Shot) -> Self {
        Self { shot, seconds: 0.0, taken: None }
    }

    pub fn turn(&mut self, yaw: f32, pitch: f32, zoom: f32) {
        let [a, b, c] = self.taken.unwrap_or([0.0, 0.0, 1.0]);
        self.taken = Some([a + yaw, b + pitch, c * zoom]);
    }

    pub fn go_home(&mut self) {
        self.taken = None;
    }

    pub fn advance(&mut self, extent: Extent, step: f64) -> Camera {
        self.seconds += if self.taken.is_none() { step } else { 0.0 };
        let camera = self.shot.camera(extent, self.seconds);
        let Some([yaw, pitch, zoom]) = &mut self.taken else { return camera };
        *pitch = pitch.clamp(0.02 - camera.pitch, 1.5 - camera.pitch);
        let furthest = camera.distance + 4.0 * (extent.radius + extent.size);
        *zoom = zoom.min(furthest / camera.distance).max(extent.size / camera.distance);
        Camera { yaw: camera.yaw + *yaw, pitch: camera.pitch + *pitch, distance: camera.distance * *zoom, ..camera }
    }
}
