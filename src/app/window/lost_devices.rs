//! Decides when a window stops replacing its device.

/// In a row. A failure to open a new device counts too.
const MOST_LOSSES: u32 = 10;
/// A frame is presented before the GPU has drawn it, so that proves nothing. But a surface lets only a few frames wait, and
/// a device that has taken this many has finished most of them.
const PROVING_FRAMES: u32 = 30;

#[derive(Default)]
pub struct Losses {
    /// Since a device last proved itself.
    count: u32,
    /// Presented since the last loss.
    frames: u32,
}

impl Losses {
    /// Counts one.
    pub fn is_one_too_many(&mut self) -> bool {
        (self.count, self.frames) = (self.count + 1, 0);
        self.count > MOST_LOSSES
    }

    pub fn count_frame(&mut self) {
        self.frames = self.frames.saturating_add(1);
        if self.frames == PROVING_FRAMES {
            self.count = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_that_each_die_after_a_few_frames_are_given_up_on_and_those_that_last_are_not() {
        let replaced = |frames: u32| {
            let mut losses = Losses::default();
            let goes_on = |_: &u32| {
                (0..frames).for_each(|_| losses.count_frame());
                !losses.is_one_too_many()
            };
            (0..100).take_while(goes_on).count()
        };
        assert_eq!([0, 1, 5, 60].map(replaced), [10, 10, 10, 100]);
    }
}
