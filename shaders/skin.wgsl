// Morphs and skins a vertex from an actor's palette. src/crowd/geometry.rs writes the vertices.

// Whether any vertex has more than 4 influences.
override WIDE = true;
// Whether any vertex has morph targets.
override MORPHS = true;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) part: u32,
    @location(2) entries: vec4u,
    @location(3) more_entries: vec4u,
    @location(4) weights: vec4f,
    @location(5) more_weights: vec4f,
    // Zero for flat shading.
    @location(6) normal: vec4f,
    @location(7) colour: vec4f,
    @location(8) uv: vec2f,
    // Its first Delta, and how many it has.
    @location(9) deltas: vec2u,
}

// What one morph does to one vertex. The weight is on an axis of a palette entry's translation.
struct Delta {
    position: vec3f,
    entry: u32,
    normal: vec3f,
    axis: u32,
}

struct Skinned {
    position: vec3f,
    // Of unit length, or zero.
    normal: vec3f,
}

@group(0) @binding(3) var<storage> palettes: array<Affine>;
@group(1) @binding(0) var<storage> deltas: array<Delta>;

// The weights come heaviest first, and the first is not 0. Most vertices have one or two, so it ends at the first 0.
fn influences(start: Affine, first_entries: vec4u, first_weights: vec4f) -> Affine {
    var sum = start;
    var entries = first_entries;
    var weights = first_weights;
    loop {
        let m = palettes[entries.x];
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

// `palette` is the actor's first entry. The result is in the space that `placed` leads to from model space.
fn skin(vertex: Vertex, palette: u32, placed: Affine) -> Skinned {
    var position = vertex.position;
    var normal = vertex.normal.xyz;
    if MORPHS {
        for (var index = 0u; index < vertex.deltas.y; index++) {
            let delta = deltas[vertex.deltas.x + index];
            let weight = origin(palettes[palette + delta.entry])[delta.axis];
            position += delta.position * weight;
            normal += delta.normal * weight;
        }
    }
    var blended = influences(Affine(), palette + vertex.entries, vertex.weights);
    if WIDE && vertex.more_weights.x != 0.0 {
        blended = influences(blended, palette + vertex.more_entries, vertex.more_weights);
    }
    let whole = compose(placed, blended);
    return Skinned(move_point(whole, position), move_normal(whole, normal));
}
