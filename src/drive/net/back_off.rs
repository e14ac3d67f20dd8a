//! How long to wait before connecting again.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(5);
/// A connection that lasted this long was a success.
const STEADY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct BackOff {
    failures: u32,
}

impl BackOff {
    /// The wait after a connection that had worlds for so long. Some of it is left to chance, so that the clients of a
    /// server that comes back don't all call at once.
    pub fn wait(&mut self, served: Duration) -> Duration {
        let failures = if served >= STEADY { 0 } else { self.failures };
        self.failures = (failures + 1).min(16);
        (FIRST * (1 << failures)).min(LONGEST).mul_f32(1.0 - 0.25 * fastrand::f32())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_five_seconds_and_starts_again_after_a_steady_connection() {
        let mut back_off = BackOff::default();
        let failures = [0.25, 0.5, 1.0, 2.0, 4.0].into_iter().chain([5.0; 100]).map(|most| (0.1, most));
        for (served, most) in failures.chain([(1.0, 0.25), (0.0, 0.5)]) {
            let wait = back_off.wait(Duration::from_secs_f32(served)).as_secs_f32();
            assert!((0.749 * most..1.001 * most).contains(&wait), "{wait} s, where {most} s is the most");
        }
    }
}
