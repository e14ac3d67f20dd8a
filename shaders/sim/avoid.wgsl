// How a walker keeps clear of the others. Its twin, src/sim/step/avoid.rs, names the model and describes each number.

import super::neighbours::{LINK_BITS, SIGHT, bodies, bucket_of, neighbour, place_of};
import super::record::{STEP, heads, is_present, perp_dot, unit_or, walker};

const PARTS = 4096.0;
const REPULSION = 0.85;
const REPULSION_RANGE = 0.096;
const SPREADING_RANGE = 0.28;
const TIME_GAP = 0.4;
const SQUEEZE = 0.76;
const HORIZON = 1.2;
const MARGIN = 0.1;

struct Crowding {
    push: vec2f,
    sidestep: f32,
    headway: f32,
    safe: f32,
    density: f32,
    room: f32,
}

// `wish` is the velocity that it would like.
fn avoid(index: u32, wish: vec2f, spreads: bool) -> Crowding {
    let range = select(REPULSION_RANGE, SPREADING_RANGE, spreads);
    let position = walker.position.xz;
    let centre = position + walker.direction * (0.5 * SIGHT);
    let ahead = unit_or(wish, vec2f());
    var sums = vec4i();
    var least = vec3f(1e3);
    // One loop goes through all nine buckets, so that no thread waits for another's longest list in each.
    var bucket = 0u;
    var link = 0u;
    loop {
        if link == 0u {
            link = atomicLoad(&heads[bucket_of(place_of(centre) + vec2i(vec2u(bucket % 3u, bucket / 3u)) - 1)]);
            bucket++;
        }
        let other_index = link - 1u;
        let is_another = link != 0u && other_index != index;
        let body = bodies[select(index, other_index, link != 0u)];
        link = select(0u, body.link & ((1u << LINK_BITS) - 1u), link != 0u);
        let nearness = 1.0 - dot(body.position - centre, body.position - centre) / (SIGHT * SIGHT);
        let other = neighbour(body);
        // Of two who wait to come in at one place, the first goes first.
        let waits = other.radius < 0.0 && (is_present() || other_index > index);
        if is_another && nearness > 0.0 && other.is_on_same_floor && !waits {
            let offset = other.position - position;
            let reach = walker.radius + abs(other.radius);
            let apart = max(length(offset), 1e-3);
            let towards = offset / apart;
            let gap = apart - reach;
            let slack = max(apart - SQUEEZE * reach, 0.0);
            let along = dot(towards, walker.direction);
            // Each takes at most half of what lies between them.
            let safe = slack / (2.0 * STEP * max(along, 1e-6));
            let grazing = saturate((abs(perp_dot(walker.direction, offset)) / (SQUEEZE * reach) - 0.85) / 0.15);
            let headway = max(gap, 0.0) / TIME_GAP / max(1.0 - grazing, 1e-6) + 0.6 * grazing + 1e3 * floor(grazing);
            least = min(least, vec3f(select(vec2f(1e3), vec2f(headway, safe), along > 0.0), gap));
            let pressing = select(0.0, 2.0 * max(1.0 - slack / 0.03, 0.0), along > 0.0);
            let repulsion = REPULSION * (0.62 + 0.38 * dot(towards, ahead)) * exp(min(-gap / range, 4.0));

            let closing = wish - other.direction * other.speed;
            let soon = clamp(dot(offset, closing) / max(dot(closing, closing), 1e-3), 0.0, HORIZON);
            let miss = offset - closing * soon;
            let threat = max(1.0 - length(miss) / (reach + MARGIN), 0.0) * (1.0 - soon / HORIZON);
            let against = 0.52 - 0.48 * dot(other.direction, ahead);
            // Where either side would do, everybody takes the same one.
            let side = clamp(0.6 - 20.0 * perp_dot(ahead, miss), -1.0, 1.0);
            let heeds = dot(offset, ahead) > 0.0 && other_index != walker.partner;
            let sidestep = select(0.0, 1.25 * threat * against * side, heeds);

            sums += vec4i(vec4f(towards * -(repulsion + pressing), sidestep, nearness * nearness) * PARTS);
        }
        if link == 0u && bucket == 9u {
            break;
        }
    }
    let total = vec4f(sums) / PARTS;
    return Crowding(total.xy, clamp(total.z, -1.0, 1.0), least.x, least.y, 0.55 * total.w, least.z);
}
