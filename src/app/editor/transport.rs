//! The playhead, and the preview of a fade.

/// The playhead and dragged keys stop this many times a second, which suits 24, 30 and 60 frames.
const STOPS: f32 = 120.0;
/// How many seconds each clip of a previewed fade plays alone.
const ALONE: f32 = 1.5;

pub struct Transport {
    /// On the clip's own axis.
    pub time: f32,
    pub playing: bool,
    pub reversed: bool,
    pub rate: f32,
    /// The other clip of a fade, and the fade's seconds.
    pub fade: (usize, f32),
    /// For how many seconds the fade has been previewed.
    pub previewed: Option<f32>,
}

impl Default for Transport {
    fn default() -> Self {
        Self { time: 0.0, playing: false, reversed: false, rate: 1.0, fade: (0, 0.3), previewed: None }
    }
}

pub fn rounded(time: f32) -> f32 {
    (time * STOPS).round() / STOPS
}

impl Transport {
    pub fn signed_rate(&self) -> f32 {
        if self.reversed { -self.rate } else { self.rate }
    }

    pub fn advance(&mut self, step: f32, start: f32, end: f32) {
        if let Some(previewed) = &mut self.previewed {
            *previewed += step;
        } else if self.playing && end > start {
            self.time = start + (self.time - start + step * self.signed_rate()).rem_euclid(end - start);
        }
        self.time = self.time.clamp(start, end);
    }

    pub fn pause(&mut self) {
        (self.playing, self.previewed) = (false, None);
    }

    pub fn go_to(&mut self, time: f32) {
        self.pause();
        self.time = time;
    }

    pub fn switch(&mut self) {
        if self.playing || self.previewed.is_some() {
            self.go_to(rounded(self.time));
        } else {
            self.playing = true;
        }
    }

    /// Whether a preview, which goes to and fro, is heading for the other clip.
    pub fn is_on_other(&self) -> bool {
        let seconds = self.fade.1;
        self.previewed.is_some_and(|previewed| ((previewed + seconds) / (ALONE + seconds)) as u64 % 2 == 1)
    }
}
