//! A model may hold several copies of a skeleton: two figures, or one for the body and one for each garment.

use std::collections::{HashMap, HashSet};

use super::pairing::unqualified;
use crate::asset::{Channel, Skeleton, Target};

/// For each bone, those of its name in other copies of its skeleton.
pub(super) struct Twins(HashMap<usize, Vec<usize>>);

impl Twins {
    pub fn of(skeleton: &Skeleton) -> Self {
        let joints = &skeleton.joints;
        let (mut named, mut sizes) = (HashMap::<&str, Vec<[usize; 2]>>::new(), vec![0; joints.len()]);
        for (joint, bone) in joints.iter().enumerate().filter(|(_, joint)| joint.is_bone) {
            let root = skeleton.lineage(joint).filter(|&it| joints[it].is_bone).last().unwrap_or(joint);
            let namesakes = named.entry(unqualified(&bone.name)).or_default();
            if namesakes.iter().all(|&[_, other]| other != root) {
                namesakes.push([joint, root]);
                sizes[root] += 1;
            }
        }
        let pairs = named.values().flat_map(|all| all.iter().flat_map(move |&a| all.iter().map(move |&b| (a, b))));
        let pairs = pairs.filter(|(a, b)| a != b);
        let (mut shared, mut twins) = (HashMap::<_, usize>::new(), HashMap::<_, Vec<_>>::new());
        pairs.clone().for_each(|([_, a], [_, b])| *shared.entry([a, b]).or_default() += 1);
        // A horse has a spine and a head as its rider does, but little else.
        for ([joint, _], [twin, _]) in
            pairs.filter(|&([_, a], [_, b])| 4 * shared[&[a, b]] > 3 * sizes[a].min(sizes[b]))
        {
            twins.entry(joint).or_default().push(twin);
        }
        Self(twins)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Has each twin that no channel moves follow one that some do. False if one has other axes, and is left at rest.
    pub fn follow(&self, skeleton: &Skeleton, channels: &mut Vec<Channel>) -> bool {
        let mut taken: HashSet<Target> = channels.iter().map(|channel| channel.target).collect();
        let moved: HashSet<usize> = taken.iter().filter_map(|target| target.joint()).collect();
        let (mut copies, mut all_follow) = (Vec::new(), true);
        for (joint, channel) in channels.iter().filter_map(|channel| Some((channel.target.joint()?, channel))) {
            for &twin in self.0.get(&joint).into_iter().flatten().filter(|twin| !moved.contains(twin)) {
                let [rest, own] = [joint, twin].map(|it| skeleton.joints[it].rest);
                let mut copy = channel.clone();
                copy.target = match channel.target {
                    Target::Translation(_) => Target::Translation(twin),
                    Target::Rotation(_) => Target::Rotation(twin),
                    _ => Target::Scale(twin),
                };
                if copy.target == Target::Translation(twin) {
                    copy.keys_mut().for_each(|value| *value += (own.translation - rest.translation).extend(0.0));
                }
                let is_alike = rest.rotation.angle_between(own.rotation) < 0.5;
                all_follow &= is_alike;
                copies.extend(Some(copy).filter(|copy| is_alike && taken.insert(copy.target)));
            }
        }
        channels.append(&mut copies);
        all_follow
    }
}
