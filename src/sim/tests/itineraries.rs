//! Queues, benches, pairs, meetings, wandering and arrivals.

use std::collections::HashSet;

use super::*;

const HALL: &str = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))";

#[test]
fn a_queue_forms_a_line_and_serves_one_at_a_time_in_the_order_of_joining() {
    let mut routes = routes_in(HALL);
    let queue = routes.add_queue(&[at(15.0, 5.0), at(11.0, 5.0)]).unwrap();
    let exit = routes.add_goal(&[rectangle([19.0, 0.0], [20.0, 2.0])]).unwrap();
    let trip = routes.add_itinerary(&[Leg::queue(queue, 4.0..=4.0), Leg::go(exit), Leg::leave()]).unwrap();
    let mut run = Run::new(routes, 0);
    // It has six places, so some wait to join.
    run.fill(rectangle([1.0, 1.0], [5.0, 9.0]), 10, trip, 0);
    let frames = run.watch(100);
    let standing_at = |frame: &[Sighting], x: f64| {
        frame.iter().find(|it| it.position.distance(at(x, 5.0)) < 0.3 && it.velocity.length() < 0.3).map(|it| it.walker)
    };
    let line =
        frames.iter().find_map(|frame| (0..5).map(|place| standing_at(frame, 15.0 - 0.7 * f64::from(place))).collect());
    let (line, served): (Vec<u32>, _) =
        (line.unwrap(), Vec::from_iter(frames.iter().filter_map(|frame| standing_at(frame, 15.0))));
    let turns = Vec::from_iter(served.chunk_by(|a, b| a == b));
    assert!(
        frames.len() < 200 && turns.len() == 10 && turns.iter().all(|turn| (7..=10).contains(&turn.len())),
        "{served:?}"
    );
    assert!(
        Vec::from_iter(turns.iter().map(|turn| turn[0])).windows(5).any(|order| order == line),
        "{line:?} {served:?}"
    );
}

#[test]
fn each_seat_of_a_bench_takes_one_who_faces_away_from_it_and_the_rest_stand() {
    for line in [[at(9.0, 4.2), at(11.1, 4.2)], [at(11.1, 4.2), at(9.0, 4.2)]] {
        let mut routes = routes_in("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (8 3.5, 12 3.5, 12 4, 8 4, 8 3.5))");
        let bench = routes.add_bench(&line).unwrap();
        let (rest, mut run) =
            (routes.add_itinerary(&[Leg::sit(bench, 99.0..=99.0).gesture(2)]).unwrap(), Run::new(routes, 0));
        run.fill(rectangle([1.0, 0.5], [19.0, 2.5]), 5, rest, 0);
        let last = run.watch(35).pop().unwrap();
        let records = run.submit(|simulation, encoder| simulation.read(encoder, |all| all)).wait().unwrap();
        let seated = Vec::from_iter(last.iter().filter(|it| records[it.walker as usize].gesture == 2));
        assert!(seated.len() == 3 && last.iter().all(|it| it.velocity.length() == 0.0), "{last:?}");
        assert!(seated.iter().all(|it| (it.position.z + 4.2).abs() < 0.08 && it.yaw.cos() < -0.99), "{seated:?}");
    }
}

#[test]
fn partners_walk_abreast_through_a_crowd() {
    let mut routes = routes_in("POLYGON ((0 0, 60 0, 60 10, 0 10, 0 0))");
    let trips = [59.0, 0.0].map(|x| trip(&mut routes, rectangle([x, 0.0], [x + 1.0, 10.0])));
    let mut run = Run::new(routes, 0);
    run.simulation.add(Walker::at(at(4.0, 5.0)).itinerary(trips[0])).unwrap();
    run.simulation.add(Walker { accompanies: true, ..Walker::at(at(2.0, 4.0)).itinerary(trips[0]) }).unwrap();
    run.fill(rectangle([25.0, 0.0], [58.0, 10.0]), 50, trips[1], 0);
    let offsets =
        Vec::from_iter(run.watch(35).iter().skip(14).map(|frame| (frame[0].position - frame[1].position).abs()));
    let abreast = offsets.iter().filter(|offset| offset.x < 0.4 && (0.4..1.0).contains(&offset.z)).count();
    assert!(abreast > offsets.len() * 3 / 4 && offsets.iter().all(|offset| offset.length() < 2.0), "{offsets:?}");
}

#[test]
fn those_with_one_luck_part_and_meet_again_together() {
    let mut routes = Routes::new(Navigation::open());
    let round = routes.add_round(&[Leg::meet(20.0..=40.0), Leg::roam(5.0, 10.0..=20.0)]).unwrap();
    let (mut run, homes) = (Run::new(routes, 0), [at(-0.6, 0.0), at(0.6, 0.0), at(0.0, 1.0)]);
    for home in homes {
        run.simulation.add(Walker { luck: Some(7), yaw: Some(1.0), ..Walker::at(home).itinerary(round) }).unwrap();
    }
    let frames = run.watch(200);
    let is_home = |it: &Sighting| it.position.distance(homes[it.walker as usize]) < 0.2 && (it.yaw - 1.0).abs() < 0.1;
    let together = Vec::from_iter(frames.iter().map(|frame| frame.iter().all(is_home)));
    assert!(together.chunk_by(|a, b| a == b).filter(|spell| spell[0] && spell.len() > 15).count() >= 4);
    let furthest = frames.concat().iter().map(|it| it.position.length()).fold(0.0, f64::max);
    assert!((5.0..10.0).contains(&furthest), "{furthest}");
}

#[test]
fn wanderers_keep_to_their_place_cover_it_and_are_never_cornered() {
    let mut routes = routes_in("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (4 4, 6 4, 6 6, 4 6, 4 4))");
    let place = routes.add_goal(&[rectangle([0.0; 2], [10.0; 2])]).unwrap();
    let (stroll, mut run) =
        (routes.add_itinerary(&[Leg::wander(Some(place), 999.0..=999.0)]).unwrap(), Run::new(routes, 0));
    run.fill(rectangle([0.0; 2], [10.0; 2]), 20, stroll, 0);
    let frames = run.watch(120);
    let squares: HashSet<_> = frames.concat().iter().map(|it| (it.position / 2.0).as_ivec3()).collect();
    assert!(
        squares.iter().filter(|square| square.x < 5).count() == 24
            && frames.concat().iter().all(|it| it.position.x < 11.5)
    );
    for spell in frames.chunks_exact(40) {
        assert!(
            (0..20).all(|walker| spell
                .iter()
                .any(|frame| frame[walker].position.distance(spell[0][walker].position) > 1.0))
        );
    }
}

#[test]
fn those_who_come_in_at_one_place_wait_for_room_and_come_again() {
    let mut routes = routes_in(HALL);
    let exit = routes.add_goal(&[rectangle([19.0, 0.0], [20.0, 10.0])]).unwrap();
    let (round, mut run) = (routes.add_round(&[Leg::go(exit), Leg::leave()]).unwrap(), Run::new(routes, 0));
    for _ in 0..8 {
        run.simulation.add(Walker { delay: 2.0, ..Walker::at(at(1.0, 5.0)).itinerary(round) }).unwrap();
    }
    assert_eq!([1.9, 2.2, 12.0].map(|seconds| run.until(seconds).len()), [0, 1, 8]);
    run.watch(27);
    assert_eq!(run.submit(|simulation, encoder| simulation.headcount(encoder)).wait().unwrap().departures, [2; 8]);
}

#[test]
fn those_who_wait_in_a_room_leave_its_door_free_for_the_rest() {
    let mut routes = routes_in(
        "POLYGON ((0 0, 10 0, 10 4.4, 10.3 4.4, 10.3 0, 18 0, 18 10, 10.3 10, 10.3 5.6, 10 5.6, 10 10, 0 10, 0 0))",
    );
    let room = routes.add_goal(&[rectangle([10.3, 0.0], [18.0, 10.0])]).unwrap();
    let (stay, mut run) = (routes.add_itinerary(&[Leg::wait(Some(room), 999.0..=999.0)]).unwrap(), Run::new(routes, 0));
    run.fill(rectangle([0.0; 2], [10.0; 2]), 150, stay, 0);
    let last = run.until(150.0);
    assert_eq!(last.iter().filter(|it| it.position.x > 10.2).count(), 150);
    assert!(last.iter().filter(|it| it.velocity.length() > 0.05).count() < 8);
}

#[test]
fn a_queue_between_rails_is_joined_at_its_mouth_and_one_through_a_wall_is_refused() {
    let rails = "(10 4.4, 15 4.4, 15 4.5, 10 4.5, 10 4.4), (10 5.5, 15 5.5, 15 5.6, 10 5.6, 10 5.5)";
    let mut routes = routes_in(&format!("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), {rails})"));
    assert!(matches!(routes.add_queue(&[at(12.0, 4.8), at(12.0, 2.0)]), Err(SimError::Walled(..))));
    let (queue, exit) =
        (routes.add_queue(&[at(15.0, 5.0), at(10.6, 5.0)]).unwrap(), rectangle([19.0, 0.0], [20.0, 10.0]));
    let legs = [Leg::queue(queue, 1.0..=1.0), Leg::go(routes.add_goal(&[exit]).unwrap()), Leg::leave()];
    let (trip, mut run) = (routes.add_itinerary(&legs).unwrap(), Run::new(routes, 0));
    run.fill(rectangle([10.0, 0.0], [12.0, 3.0]), 6, trip, 0);
    assert!(run.watch(60).len() < 120);
}

#[test]
fn wanderers_keep_to_a_small_place_too() {
    let mut routes = routes_in(HALL);
    let place = routes.add_goal(&[rectangle([4.0; 2], [6.0; 2])]).unwrap();
    let (stroll, mut run) =
        (routes.add_itinerary(&[Leg::wander(Some(place), 999.0..=999.0)]).unwrap(), Run::new(routes, 0));
    run.fill(rectangle([4.0; 2], [6.0; 2]), 3, stroll, 0);
    assert!(run.watch(60).concat().iter().all(|it| (it.position - at(5.0, 5.0)).abs().max_element() < 1.25));
}

#[test]
fn one_whose_way_in_is_taken_for_good_comes_in_beside_it_and_not_behind_a_wall() {
    let mut run = Run::new(routes_in("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (5 1, 5.1 1, 5.1 9, 5 9, 5 1))"), 0);
    for y in [2.0, 4.0, 6.0, 8.0] {
        for delay in [0.0, 1.0] {
            run.simulation.add(Walker { delay, ..Walker::at(at(4.7, y)) }).unwrap();
        }
    }
    let last = run.until(9.0);
    assert!(last.len() == 8 && last.iter().all(|it| (3.1..4.9).contains(&it.position.x)), "{last:?}");
}
