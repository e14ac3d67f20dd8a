//! What can be walked on, in plans and in sets.

use super::*;
use crate::doctor::walking::{block, house};

#[test]
fn people_take_the_stairs_at_half_their_speed_or_pass_beneath_and_the_floor_is_each_tread() {
    let mut routes = Routes::new(Navigation::of_triangles(&house()).unwrap());
    let trips = [2.4, 0.0].map(|floor| trip(&mut routes, rectangle([14.0, 6.0], [16.0, 8.0]).floor(floor)));
    let mut run = Run::new(routes, 0);
    for (y, trip) in [1.0, 7.0].into_iter().zip(trips) {
        run.simulation.add(Walker::at(at(1.0, y)).itinerary(trip)).unwrap();
    }
    let all = run.watch(40).concat();
    let [up, beneath] = [0, 1].map(|walker| Vec::from_iter(all.iter().filter(|it| it.walker == walker)));
    assert!(beneath.iter().all(|it| it.position.y.abs() < 0.01) && (18..23).contains(&beneath.len()));
    assert!((up[up.len() - 1].position.y - 2.4).abs() < 0.01 && up.len() < 60);
    let climbing = Vec::from_iter(up.iter().filter(|it| (7.0..10.0).contains(&it.position.x)));
    for Sighting { position, velocity, .. } in climbing.iter().copied() {
        let tread = 0.15 * ((position.x - 6.0) / 0.3).ceil();
        assert!((run.simulation.routes.navigation().floor_height(*position).unwrap() - tread).abs() < 1e-4);
        assert!(
            (position.y - tread).abs() < 0.13 && (0.55..0.8).contains(&velocity.x) && velocity.y > 0.2,
            "{position} {velocity}"
        );
    }
    assert!(climbing.len() > 6);
}

#[test]
fn a_way_is_open_if_it_is_wide_and_high_enough_and_its_step_low_enough() {
    let leads = |width: f64, lintel: f64, step: f64| {
        let walls = [[0.0, 2.0], [2.0 + width, 5.0]].map(|[from, to]| block([4.0, from, 0.0], [4.03, to, 3.0]));
        let parts = [
            block([0.0, 0.0, -0.2], [8.0, 5.0, 0.0]),
            block([4.0, 0.0, lintel], [4.03, 5.0, 3.0]),
            block([5.0, 0.0, -0.1], [8.0, 5.0, step]),
        ];
        let mut routes = Routes::new(Navigation::of_triangles(&[walls.concat(), parts.concat()].concat()).unwrap());
        let goal = routes.add_goal(&[rectangle([6.0, 1.0], [7.0, 4.0]).floor(step)]).unwrap();
        routes.leads(at(1.0, 2.0), goal).unwrap()
    };
    assert!(leads(0.7, 1.9, 0.24));
    assert_eq!([leads(0.3, 1.9, 0.24), leads(0.7, 1.7, 0.24), leads(0.7, 1.9, 0.3)], [false; 3]);
}

#[test]
fn no_route_leaps_a_thin_wall_on_any_grid_and_polygons_that_touch_are_one_floor() {
    for side in [10.0, 700.0] {
        let leads = |gap: f64| {
            let half = |from: f64, to: f64| format!("(({from} 0, {to} 0, {to} {side}, {from} {side}, {from} 0))");
            let mut routes = routes_in(&format!("MULTIPOLYGON ({}, {})", half(0.0, 5.03), half(5.03 + gap, side)));
            let goal = routes.add_goal(&[rectangle([7.0, 2.0], [9.0, 8.0])]).unwrap();
            routes.leads(at(2.0, 5.0), goal).unwrap()
        };
        assert_eq!([leads(0.01), leads(0.0), leads(-1.0)], [false, true, true], "{side} m");
    }
}

#[test]
fn the_main_floor_is_not_a_larger_roof() {
    let parts = [house(), block([-3.0, -3.0, 6.0], [19.0, 11.0, 6.3])].concat();
    let navigation = Navigation::of_triangles(&parts).unwrap();
    let [min, max] = navigation.bounds();
    assert!(min.y.abs() < 0.01 && (max.y - 2.4).abs() < 0.01, "{min} {max}");
}

#[test]
fn a_floor_that_is_too_large_too_small_or_not_finite_is_refused() {
    let of_side = |side| Navigation::of_area(&rectangle([0.0; 2], [side; 2])).map(drop);
    assert_eq!([of_side(1500.0), of_side(0.3)], [Err(SimError::TooLarge(1500.0, 1500.0, 0.0)), Err(SimError::NoFloor)]);
    assert!(of_side(f64::NAN).is_err() && Navigation::of_triangles(&[]).is_err());
    assert!(Navigation::of_triangles(&[[DVec3::NAN; 3]]).is_err());
}

#[test]
fn nobody_starts_in_the_hollow_of_a_pillar() {
    let parts = [block([0.0, 0.0, -0.2], [20.0, 10.0, 0.0]), block([8.0, 3.0, 0.0], [12.0, 7.0, 3.0])];
    let mut routes = Routes::new(Navigation::of_triangles(&parts.concat()).unwrap());
    let (stay, mut run) = (routes.add_itinerary(&[Leg::wait(None, 9.0..=9.0)]).unwrap(), Run::new(routes, 0));
    run.fill(rectangle([7.0, 2.0], [13.0, 8.0]), 30, stay, 0);
    assert!(run.until(0.0).iter().all(|it| (it.position - at(10.0, 5.0)).abs().max_element() > 2.0));
}

#[test]
fn a_ramp_that_lies_askew_is_walked_at_its_own_height_but_not_one_that_is_too_steep() {
    let on_ramp = |x: f64, y: f64, rise: f64| {
        glam::DQuat::from_rotation_y(0.5) * at(x, y).with_y(rise * ((x - 4.0) / 6.0).clamp(0.0, 1.0))
    };
    for (rise, is_walked) in [(0.5, true), (3.0, true), (7.0, false)] {
        let strip = |[from, to]: [f64; 2]| [[[from, 0.0], [to, 0.0], [to, 2.0]], [[from, 0.0], [to, 2.0], [from, 2.0]]];
        let triangles = [[0.0, 4.0], [4.0, 10.0], [10.0, 14.0]].map(strip).concat();
        let triangles = Vec::from_iter(triangles.into_iter().map(|corners| corners.map(|[x, y]| on_ramp(x, y, rise))));
        let mut routes = Routes::new(Navigation::of_triangles(&triangles).unwrap());
        let (trip, mut run) = (trip(&mut routes, Area::disc(on_ramp(13.0, 1.0, rise), 0.8)), Run::new(routes, 0));
        run.simulation.add(Walker::at(on_ramp(1.0, 1.0, rise)).itinerary(trip)).unwrap();
        let frames = run.watch(20);
        assert_eq!(frames.len() < 40, is_walked, "{rise}");
        for Sighting { position, .. } in frames.concat() {
            let height = on_ramp((glam::DQuat::from_rotation_y(-0.5) * position).x, 0.0, rise).y;
            let floor = run.simulation.routes.navigation().floor_height(position).unwrap();
            assert!((floor - height).abs() < 1e-3 && (position.y - height).abs() < 0.08, "{position} over {height}");
        }
    }
}
