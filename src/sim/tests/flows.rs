//! The model against measured crowds.

use glam::{DVec2, Vec2, Vec3Swizzles};

use super::*;

/// A room of 12 m, with a door in the middle of a wall that is 1 m thick, and another room behind it.
fn two_rooms(width: f64) -> Routes {
    let [low, high] = [6.0 - width / 2.0, 6.0 + width / 2.0];
    routes_in(&format!(
        "POLYGON ((0 0, 12 0, 12 {low}, 13 {low}, 13 0, 25 0, 25 12, 13 12, 13 {high}, 12 {high}, 12 12, 0 12, 0 0))"
    ))
}

#[test]
fn speed_falls_with_density_as_in_weidmanns_curve() {
    let mut faster = f32::MAX;
    for people_to_a_square_metre in [0.3, 0.6, 1.0, 1.5, 2.0, 2.5, 3.0, 3.7] {
        let mut routes = routes_in("POLYGON ((0 0, 90 0, 90 4, 0 4, 0 0))");
        let (trip, mut run) = (trip(&mut routes, rectangle([89.0, 0.0], [90.0, 4.0])), Run::new(routes, 1));
        run.fill(rectangle([0.0, 0.0], [70.0, 4.0]), (280.0 * people_to_a_square_metre) as usize, trip, 1);
        // Neither end of the crowd is felt in the middle before this is over.
        let frames = (10..20).flat_map(|second| run.until(second.into()));
        let speeds = Vec::from_iter(frames.filter(|it| (35.0..45.0).contains(&it.position.x)).map(|it| it.velocity.x));
        let (density, speed) = (speeds.len() as f32 / 400.0, speeds.iter().sum::<f32>() / speeds.len() as f32);
        let weidmann = 1.34 * (1.0 - (-1.913 * (1.0 / density - 1.0 / 5.4)).exp());
        assert!((speed - weidmann).abs() < 0.16 && speed < faster, "{speed} m/s at {density}, and not {weidmann}");
        faster = speed;
    }
}

#[test]
fn a_door_passes_about_as_many_for_each_metre_whatever_its_width() {
    for width in [0.9, 1.5, 3.0] {
        let mut routes = two_rooms(width);
        let (trip, mut run) = (trip(&mut routes, rectangle([18.0, 0.0], [25.0, 12.0])), Run::new(routes, 2));
        let count = (100.0 * width) as usize;
        run.fill(rectangle([1.0, 1.0], [11.0, 11.0]), count, trip, 2);
        let waiting = run.watch(90).into_iter().map(|frame| frame.iter().filter(|it| it.position.x < 12.5).count());
        let halves = waiting.filter(|waiting| (count / 10..count - count / 10).contains(waiting)).count();
        let flow = 0.8 * count as f64 / (halves as f64 / 2.0) / width;
        assert!((1.55..2.2).contains(&flow), "{flow} through {width} m");
    }
}

#[test]
fn no_arch_closes_the_narrowest_door_for_good_and_nobody_is_pressed_into_a_wall() {
    for seed in 0..4 {
        let mut routes = two_rooms(0.7);
        let (trip, mut run) = (trip(&mut routes, rectangle([14.0, 0.0], [25.0, 12.0])), Run::new(routes, seed));
        run.fill(rectangle([6.0, 1.0], [12.0, 11.0]), 80, trip, seed);
        let frames = run.watch(100);
        assert!(frames.len() < 200);
        for Sighting { position, .. } in frames.concat() {
            let from_the_jambs =
                (0.35 - (position.z + 6.0).abs()).max(0.0).hypot(((position.x - 12.5).abs() - 0.5).max(0.0));
            assert!(from_the_jambs > 0.11, "{position}");
        }
    }
}

#[test]
fn two_crowds_get_through_one_door_from_both_sides_and_nobody_spins() {
    let mut routes = two_rooms(1.2);
    let trips = [24.0, 0.0].map(|x| trip(&mut routes, rectangle([x, 0.0], [x + 1.0, 12.0])));
    let mut run = Run::new(routes, 3);
    for (x, trip) in [4.0, 15.0].into_iter().zip(trips) {
        run.fill(rectangle([x, 2.0], [x + 6.0, 10.0]), 25, trip, 3);
    }
    let frames = run.watch(150);
    assert!(frames.len() < 300);
    let (all, mut turned) = (frames.concat(), 0.0);
    for walker in 0..50 {
        let ways = Vec::from_iter(all.iter().filter(|it| it.walker == walker).map(|it| Vec2::from_angle(it.yaw)));
        let mut wound = 0.0_f32;
        for turn in ways.windows(2).map(|pair| pair[0].angle_to(pair[1])) {
            (wound, turned) = (wound + turn, turned + turn.abs());
            assert!(wound.abs() < 4.0, "{walker} has turned by {wound}");
        }
    }
    assert!(turned / (all.len() as f32 / 2.0) < 0.4, "{turned} radians in {} s", all.len() / 2);
}

#[test]
fn a_seed_gives_one_result_however_the_time_is_divided_and_another_seed_another() {
    let end = |seed, frames: u32| {
        let mut routes = two_rooms(1.2);
        let (trip, mut run) = (trip(&mut routes, rectangle([24.0, 0.0], [25.0, 12.0])), Run::new(routes, seed));
        run.fill(rectangle([1.0, 1.0], [11.0, 11.0]), 300, trip, 0);
        (1..=frames).map(|frame| run.until(12.03 * f64::from(frame) / f64::from(frames))).last().unwrap()
    };
    assert!(end(1, 1) == end(1, 371) && end(1, 1) != end(2, 1));
}

#[test]
fn nobody_is_left_in_a_corner_or_pressed_into_one_where_two_crowds_meet_in_a_narrow_bend() {
    for (seed, angle) in (0..6).zip([0.0, 0.0, 0.3, 0.6, 0.785, 1.2]) {
        let turned = |[x, y]: [f64; 2]| DVec2::from_angle(angle).rotate(DVec2::new(x + 0.013 * seed as f64, y));
        let area = |corners: &[[f64; 2]]| Area::outlined(corners.iter().copied().map(turned), 0.0);
        let lane = |y: f64, end: f64| area(&[[0.0, y], [end, y], [end, y + 1.0], [0.0, y + 1.0]]);
        let floor =
            area(&[[0.0, 0.0], [15.0, 0.0], [15.0, 2.1], [0.0, 2.1], [0.0, 1.1], [14.0, 1.1], [14.0, 1.0], [0.0, 1.0]]);
        let mut routes = Routes::new(Navigation::of_area(&floor).unwrap());
        let (trips, mut run) = ([1.1, 0.0].map(|y| trip(&mut routes, lane(y, 1.0))), Run::new(routes, seed));
        [0.0, 1.1].into_iter().zip(trips).for_each(|(y, trip)| run.fill(lane(y, 13.0), 15, trip, seed));
        let frames = run.watch(200);
        let nearest = frames.concat().iter().map(|it| floor.depth(it.position.xz()).0).fold(f64::MAX, f64::min);
        assert!(frames.len() < 400 && nearest > 0.11, "{nearest} m from a wall, and {:?} left", frames.last());
    }
}
