// Morphs and skins a vertex from an actor's palette.

import package::record::affine::{Affine, compose, handedness, move_point, origin};
import super::palettes::palette_entry;
import super::vertex::{SHARE_BITS, SHARE_STEP, Vertex, WHOLE_SHARE, annex, batch, is_long, is_rigid, normal_of};

struct Skinned {
    position: vec3f,
    // Of unit length, or zero.
    normal: vec3f,
}

// The weights come heaviest first, and the first is not 0. Most vertices have one or two, so it ends at the first 0.
fn influences(start: Affine, first_entries: vec4u, first_weights: vec4f) -> Affine {
    var sum = start;
    var entries = first_entries;
    var weights = first_weights;
    loop {
        let m = palette_entry(entries.x);
        sum = Affine(sum.x + m.x * weights.x, sum.y + m.y * weights.x, sum.z + m.z * weights.x);
        continuing {
            entries = entries.yzww;
            weights = vec4f(weights.yzw, 0.0);
            break if weights.x == 0.0;
        }
    }
    return sum;
}

// By the inverse transpose, so that a normal stays at right angles to its surface under any scale.
fn move_normal(m: Affine, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(m.y.xyz, m.z.xyz), cross(m.z.xyz, m.x.xyz), cross(m.x.xyz, m.y.xyz));
    let moved = normal * cofactors * handedness(m);
    return moved * inverseSqrt(max(dot(moved, moved), 1e-36));
}

fn halves(words: vec2u) -> vec4u {
    return (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

// `palette` is the actor's first entry. The result is in the space that `placed` leads to from model space.
fn skin(vertex: Vertex, palette: u32, placed: Affine) -> Skinned {
    let on_grid = batch.grid_origin + vec3f(vertex.words.xyz >> vec3u(SHARE_BITS)) * batch.grid_step;
    var position = bitcast<vec3f>(select(bitcast<vec3u>(on_grid), vertex.words.xyz, is_rigid(vertex)));
    var normal = normal_of(vertex);
    var entries = (vec4u(vertex.words.w) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    var shares = (vertex.words.xyz & vec3u((1u << SHARE_BITS) - 1u)) * select(SHARE_STEP, 0u, is_rigid(vertex));
    var left = 1.0;
    var blended = Affine();
    if is_long(vertex) {
        let record = vertex.words.w;
        position = bitcast<vec3f>(vertex.words.xyz);
        normal *= inverseSqrt(max(dot(normal, normal), 1.0));
        let end = annex[record].y;
        for (var at = record + 3u; at < end; at += 2u) {
            let moves = annex[at];
            let turns = annex[at + 1u];
            let weight = dot(origin(palette_entry(palette + moves.w)), vec3f(vec3u(turns.w) == vec3u(0u, 1u, 2u)));
            position += bitcast<vec3f>(moves.xyz) * weight;
            normal += bitcast<vec3f>(turns.xyz) * weight;
        }
        let all_entries = annex[record + 1u];
        let all_shares = annex[record + 2u];
        entries = halves(all_entries.xy);
        shares = halves(all_shares.xy).yzw;
        if all_shares.z != 0u {
            let lightest = vec4f(halves(all_shares.zw)) / f32(WHOLE_SHARE);
            blended = influences(blended, palette + halves(all_entries.zw), lightest);
            left -= dot(lightest, vec4f(1.0));
        }
    }
    let lighter = vec3f(shares) / f32(WHOLE_SHARE);
    blended = influences(blended, palette + entries, vec4f(left - lighter.x - lighter.y - lighter.z, lighter));
    let whole = compose(placed, blended);
    return Skinned(move_point(whole, position), move_normal(whole, normal));
}
