// Reads a building's floors under a foot. Its twin, src/pose/floors.rs, describes the texels.

// Whether the crowd has any.
override FLOORS = false;

const FLOORS_HEAD = 3u;
const FLOORS_WIDTH = 4096u;
const TOE = 0.16;
const HEEL = 0.06;
const FLOOR_REACH = 0.6;
const TALLEST = 1.5;

@group(0) @binding(12) var floors: texture_2d<u32>;

fn floors_quad(index: u32) -> vec4u {
    return textureLoad(floors, vec2u(index % FLOORS_WIDTH, index / FLOORS_WIDTH), 0);
}

fn localised(cell: vec3i, offset: vec3f) -> vec3f {
    return vec3f(cell - bitcast<vec3i>(floors_quad(0u).xyz)) + (offset - bitcast<vec3f>(floors_quad(1u).xyz));
}

// The tread and the ramp of the highest floor of a column that isn't far above a level.
fn floor_in(column: vec2i, level: f32) -> vec2f {
    let size = vec2u(floors_quad(0u).w, floors_quad(1u).w);
    let at = bitcast<vec2u>(column);
    var found = vec2f(-1e30);
    var index = select(0u, at.y * size.x + at.x, all(at < size));
    loop {
        let storey = bitcast<vec4f>(floors_quad(FLOORS_HEAD + index));
        found = select(found, storey.xy, storey.y < level + FLOOR_REACH);
        index = u32(storey.z);
        if index == 0u {
            break;
        }
    }
    return found;
}

// The same between the four columns around a point.
fn blended(point: vec2f, level: f32) -> vec2f {
    let at = point * bitcast<f32>(floors_quad(2u).x) - 0.5;
    var sum = vec2f();
    for (var index = 0u; index < 4u; index++) {
        let corner = vec2f(vec2u(index % 2u, index / 2u));
        let storey = floor_in(vec2i(floor(at) + corner), level);
        let shares = 1.0 - abs(at - floor(at) - corner);
        sum += shares.x * shares.y * select(vec2f(level), storey, storey.y > level - FLOOR_REACH);
    }
    return sum;
}

// How far the floor under a sole is above that of its body, and its two slopes. A sole that spans two treads is on the upper.
fn floor_under(cell: vec3i, standing: vec3f, ankle: vec3f, facing: vec2f) -> vec3f {
    let ahead = facing / max(length(facing), 1e-9);
    let body = localised(cell, standing);
    let foot = localised(cell, ankle).xz;
    let found = floor_in(vec2i(floor(body.xz * bitcast<f32>(floors_quad(2u).x))), body.y).y;
    let level = max(found, body.y - TALLEST);
    let base = blended(body.xz, level).y;
    let toe = blended(foot + ahead * TOE, level).x;
    let heel = blended(foot - ahead * HEEL, level).x;
    let stepped = saturate((abs(toe - heel) - 0.03) / 0.04);
    let height = mix(mix(heel, toe, HEEL / (TOE + HEEL)), max(toe, heel), stepped);
    let under = vec3f(height - base, ahead * ((toe - heel) / (TOE + HEEL) * (1.0 - stepped)));
    return select(under, vec3f(), found < level);
}
