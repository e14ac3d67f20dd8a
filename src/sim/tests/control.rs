//! What a game asks of its walkers.

use super::*;

const HALL: &str = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))";

#[test]
fn an_obstacle_turns_a_walker_to_the_other_gap_until_it_is_removed() {
    let mut routes = routes_in("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (10 2, 11 2, 11 8, 10 8, 10 2))");
    let (trip, mut run) = (trip(&mut routes, rectangle([19.0, 0.0], [20.0, 2.0])), Run::new(routes, 0));
    let walker = run.simulation.add(Walker::at(at(2.0, 1.0)).itinerary(trip)).unwrap();
    let door = run.simulation.routes.add_obstacles([rectangle([10.0, 0.0], [11.0, 2.0])]).unwrap()[0];
    let furthest = |run: &mut Run| {
        let frames = run.watch(40);
        assert!(frames.len() < 80);
        frames.concat().iter().map(|it| -it.position.z).fold(0.0, f64::max)
    };
    assert!(furthest(&mut run) > 8.0);
    run.simulation.routes.remove_obstacle(door).unwrap();
    assert_eq!(run.simulation.routes.remove_obstacle(door), Err(SimError::Stale("obstacle")));
    run.simulation.send(walker, Some(trip)).unwrap();
    run.until(run.simulation.seconds() + 0.1);
    assert!((0.9..2.0).contains(&furthest(&mut run)));
}

#[test]
fn one_on_whom_an_obstacle_falls_walks_out_of_it() {
    let mut run = Run::new(routes_in(HALL), 0);
    run.simulation.add(Walker::at(at(5.0, 5.0))).unwrap();
    assert!(run.until(1.0)[0].position.distance(at(5.0, 5.0)) < 1e-5);
    run.simulation.routes.add_obstacles([Area::disc(at(5.3, 5.0), 2.0)]).unwrap();
    assert!(run.until(9.0)[0].position.distance(at(5.3, 5.0)) > 2.05);
}

#[test]
fn walkers_go_around_a_player_and_whoever_is_near_a_point_is_found() {
    let mut routes = routes_in(HALL);
    let (trip, mut run) = (trip(&mut routes, rectangle([19.0, 0.0], [20.0, 10.0])), Run::new(routes, 0));
    let player = run.simulation.add(Walker::at(at(18.0, 1.0)).speed(0.0)).unwrap();
    run.fill(rectangle([0.0, 0.0], [8.0, 10.0]), 150, trip, 0);
    run.until(1.0);
    run.simulation.put(player, at(12.0, 5.0)).unwrap();
    let all = run.until(6.02);
    let found = run.submit(|simulation, encoder| simulation.near(encoder, at(11.0, 5.0), 2.5)).wait().unwrap();
    let expected =
        Vec::from_iter(all.iter().filter(|it| it.position.distance(at(11.0, 5.0)) <= 2.5).map(|it| it.walker));
    assert!(expected.len() > 10 && found.iter().map(|it| it.walker).eq(expected));
    let last = run.watch(40).pop().unwrap();
    assert!(last.len() == 1 && last[0].position.distance(at(12.0, 5.0)) < 1e-5);
}

#[test]
fn walkers_that_are_added_later_leave_the_others_as_they_were_and_a_saved_crowd_goes_on() {
    let end = |meddles: bool| {
        let mut routes = routes_in(HALL);
        let (trip, mut run) = (trip(&mut routes, rectangle([19.0, 0.0], [20.0, 10.0])), Run::new(routes, 0));
        run.fill(rectangle([6.0, 0.0], [9.0, 10.0]), 30, trip, 0);
        run.until(2.0);
        if meddles {
            run.fill(rectangle([0.0, 0.0], [3.0, 10.0]), 60, trip, 1);
            run.until(3.0);
            run.submit(|simulation, encoder| simulation.save(encoder));
            run.until(3.0);
            run.simulation.rebuild_with(run.stage.crowd.pipelines());
        }
        run.until(4.0)
    };
    assert_eq!(end(true)[..30], end(false));
}

#[test]
fn what_makes_no_sense_is_refused_and_changes_nothing() {
    let (mut other, mut run) = (routes_in(HALL), Run::new(routes_in(HALL), 0));
    let (foreign, good) = (trip(&mut other, rectangle([1.0; 2], [2.0; 2])), Walker::at(at(1.0, 1.0)));
    let bad = [
        Walker::at(at(-1.0, 1.0)),
        Walker::at(DVec3::NAN),
        good.speed(f32::NAN),
        good.itinerary(foreign),
        Walker { radius: 0.5, ..good },
        Walker { delay: -1.0, ..good },
        Walker { accompanies: true, ..good },
    ];
    assert!(bad.into_iter().all(|walker| run.simulation.add(walker).is_err()) && run.simulation.send(0, None).is_err());
    let (routes, outside) = (&mut run.simulation.routes, rectangle([30.0; 2], [31.0; 2]));
    assert!(matches!(routes.add_goal(&[outside]), Err(SimError::OffFloor(_, floors)) if floors.is_empty()));
    let goal = routes.add_goal(&[rectangle([1.0; 2], [2.0; 2])]).unwrap();
    for leg in [Leg::queue(goal, 1.0..=2.0), Leg::wait(None, 2.0..=1.0), Leg::roam(f32::NAN, 1.0..=2.0)] {
        assert!(routes.add_itinerary(&[leg]).is_err());
    }
    assert!(other.add_itinerary(&[Leg::go(goal)]).is_err() && other.add_queue(&[at(1.0, 1.0)]).is_err());
    assert!(
        run.until(1.0).is_empty()
            && run.submit(|simulation, encoder| simulation.near(encoder, DVec3::ZERO, 1.0)).wait().unwrap().is_empty()
    );
}

#[test]
fn an_order_that_is_given_after_a_save_outlives_a_lost_device() {
    let mut routes = routes_in(HALL);
    let (trip, mut run) = (trip(&mut routes, rectangle([19.0, 0.0], [20.0, 10.0])), Run::new(routes, 0));
    let walker = run.simulation.add(Walker::at(at(15.0, 5.0))).unwrap();
    run.until(1.0);
    run.submit(|simulation, encoder| simulation.save(encoder));
    run.simulation.send(walker, Some(trip)).unwrap();
    run.until(1.5);
    run.simulation.rebuild_with(run.stage.crowd.pipelines());
    assert!(run.until(8.0).is_empty());
}
