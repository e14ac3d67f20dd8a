//! From a server's bytes to the palettes that the GPU draws with.

use glam::{DVec3, Vec3};

use super::{Listener, player, until, world};
use crate::crowd::tests::stage::Stage;
use crate::drive::Mover;
use crate::drive::net::{ClientOptions, wire};
use crate::graph::Graph;
use crate::{Fit, Follower};

/// The clips play in place, so a foot on the ground goes backwards at the speed that the pose shows.
#[test]
fn read_back_poses_show_each_players_motion_and_heading() {
    let (listener, mut stage, mut follower) = (Listener::new(), Stage::new(), Follower::default());
    let person = crate::people().remove(0);
    let graph = Graph::pedestrian(&person);
    let kind = stage.crowd.add_character_with_graph(&person, &graph).unwrap();
    follower.add_kind(&stage.crowd, kind, Fit::of(&person)).unwrap();
    let foot = stage.crowd.joint(kind, "LeftFoot").unwrap();
    let mut client = listener.client(ClientOptions::default());
    let (mut server, mut frame) = (listener.greet().0, 0);

    for (you, motions, speeds) in [(1, [0, 1, 2, 9], [0.0, 1.8, 3.1, 0.0]), (2, [2, 0, 1, 1], [3.1, 0.0, 1.8, 1.8])] {
        let place = |(id, motion)| wire::Player { motion, yaw: id as f32, ..player(id, id as f32, -2.0) };
        server.send(&world(you, (1..).zip(motions).map(place)));
        until("the world", || {
            client.update(0.0);
            client.you().filter(|&id| id == you)
        });
        let mut trails = Vec::new();
        for _ in 0..80 {
            client.update(1.0 / 60.0);
            follower.follow(&mut stage.crowd, client.players().iter().map(Mover::from)).unwrap();
            let feet = stage.crowd.read_joints(&[1, 2, 3, 4].map(|id| (follower.actor(id).unwrap().0, foot))).unwrap();
            stage.update(f64::from(frame) / 60.0);
            trails.push(feet.wait().unwrap());
            frame += 1;
        }
        for (index, speed) in speeds.into_iter().enumerate() {
            // The fade is over after 15 frames.
            let trail: Vec<DVec3> = trails[16..].iter().map(|feet| feet[index].translation).collect();
            let mut steps: Vec<_> = trail.windows(2).collect();
            steps.sort_by(|a, b| a[0].y.max(a[1].y).total_cmp(&b[0].y.max(b[1].y)));
            let lowest: DVec3 = steps[..4].iter().map(|step| (step[1] - step[0]) * 60.0 / 4.0).sum();
            let id = index as f32 + 1.0;
            let expected = -speed * Vec3::new(id.sin(), 0.0, id.cos());
            assert!(lowest.as_vec3().distance(expected) < 0.15, "player {id}: {lowest}, not {expected}");
            assert!(trail.iter().all(|foot| foot.distance(DVec3::new(id.into(), 0.0, -2.0)) < 1.0));
        }
    }
}
