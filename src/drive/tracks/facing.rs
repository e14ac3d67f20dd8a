//! Tells how a table's `yaw` is counted, from the ways that its people walk.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

use super::notes::Column;
use super::track::Point;

/// The yaw that an angle of 0 stands for, the way that it grows, and that in words. Ours is first.
const COUNTINGS: [(f32, f32, &str); 4] = [
    (0.0, 1.0, "anticlockwise from -y"),
    (FRAC_PI_2, 1.0, "anticlockwise from +x"),
    (PI, -1.0, "clockwise from +y"),
    (FRAC_PI_2, -1.0, "clockwise from +x"),
];
/// In metres a second.
const WALKING: f64 = 0.4;

/// Makes the column's angles into yaws in radians. `headings` are those that follow from the sorted points.
pub fn settle(yaws: &mut Column, points: &[Point], headings: &[f32], warnings: &mut Vec<String>) {
    let given = || yaws.cells.iter().filter(|angle| angle.is_finite());
    let may_be_radians = given().all(|angle| angle.abs() <= TAU + 0.01) && given().any(|angle| angle.fract() != 0.0);
    if yaws.unit.is_empty() && may_be_radians {
        warnings
            .push("its yaws are small, so they are taken as radians. If they aren't, call the column yaw (deg)".into());
    } else if !yaws.unit.starts_with("rad") {
        yaws.cells.iter_mut().for_each(|angle| *angle = (*angle % 360.0).to_radians());
    }

    let (mut agreements, mut ways, mut steps, mut people) = ([0.0; COUNTINGS.len()], Vec2::ZERO, 0.0, Vec::new());
    // A sample is enough, and its sums stay exact.
    for (index, [from, to]) in points.array_windows().enumerate().step_by(points.len() / 100_000 + 1) {
        let walks = from.person == to.person && from.at.distance(to.at) > WALKING * (to.seconds - from.seconds);
        if let Some(angle) = yaws.number(index).filter(|_| walks) {
            for (sum, (zero, sign, _)) in agreements.iter_mut().zip(COUNTINGS) {
                *sum += (zero + sign * angle - headings[index]).cos();
            }
            (ways, steps) = (ways + Vec2::from_angle(headings[index]), steps + 1.0);
            people.extend((people.last() != Some(&from.person)).then_some(from.person));
        }
    }
    if agreements[0] >= 0.5 * steps {
        return;
    }
    let best = (2..COUNTINGS.len()).fold(1, |best, at| if agreements[at] > agreements[best] { at } else { best });
    if agreements[best] > 0.8 * steps {
        let (zero, sign, words) = COUNTINGS[best];
        // One or two who keep to one way may well be stepping sideways.
        if people.len() > 2 || ways.length() < 0.9 * steps {
            yaws.cells.iter_mut().for_each(|angle| *angle = zero + sign * *angle);
            warnings.push(format!("its yaws are taken as {words}, since people then face the way that they walk"));
        } else {
            warnings.push(format!("its yaws are taken as {}, though they would also suit {words}", COUNTINGS[0].2));
        }
    } else if people.len() > 2 && yaws.cells.iter().all(|&angle| angle == 0.0) {
        yaws.cells.clear();
        warnings.push("its yaws are all 0, whichever way people walk, so they are left out".into());
    } else if people.len() > 2 {
        warnings.push(format!(
            "its yaws are taken as {}, and most people then don't face the way that they walk",
            COUNTINGS[0].2
        ));
    }
}
