//! Shapes in time.

use std::f32::consts::TAU;

/// From 0 to 1, starting and stopping gently. It holds outside that range.
pub fn ease(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cosine, which peaks at each whole number of cycles.
pub fn wave(cycles: f32) -> f32 {
    (cycles * TAU).cos()
}

/// A smooth curve through two or more (time, value) keys, which never overshoots them and is level at both ends.
pub fn curve(keys: &[(f32, f32)], time: f32) -> f32 {
    let secant = |from: usize| (keys[from + 1].1 - keys[from].1) / (keys[from + 1].0 - keys[from].0);
    let slope = |key: usize| {
        let (before, after) =
            if key == 0 || key + 1 == keys.len() { (0.0, 0.0) } else { (secant(key - 1), secant(key)) };
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let next = keys.partition_point(|key| key.0 <= time).clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let t = ((time - start) / (end - start)).clamp(0.0, 1.0);
    from + (to - from) * ease(t) + (slope(next - 1) * (1.0 - t) - slope(next) * t) * t * (1.0 - t) * (end - start)
}
