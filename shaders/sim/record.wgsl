// What a step knows of a walker and of the world. Its twin, src/sim/step/record.rs, describes each field.

const STEP = 0.05;
const NONE = 0xffffffffu;

const LEAVE = 0u;
const GO = 1u;
const WAIT = 2u;
const WANDER = 3u;
const MEET = 4u;
const QUEUE = 5u;
const SIT = 6u;

const APPROACHING = 0u;
const ASKING = 1u;
const SETTLING = 2u;
const BUSY = 3u;

struct WalkerRecord {
    position: vec3f,
    speed: f32,
    direction: vec2f,
    heading: vec2f,
    leg: u32,
    stage: u32,
    timer: u32,
    spot: u32,
    home: vec3f,
    home_facing: u32,
    pace: f32,
    radius: f32,
    partner: u32,
    dice: u32,
    moved: vec3f,
    passages: u32,
    facing: vec2f,
    stalled: u32,
    gesture: u32,
}

struct LegRecord {
    action: u32,
    ways: u32,
    next: u32,
    gesture: u32,
    steps: vec2u,
    first_spot: u32,
    spots: u32,
    reach: f32,
    settling: u32,
}

struct Spot {
    position: vec3f,
    facing: u32,
}

struct World {
    columns: vec2u,
    buckets: vec2u,
    spacing: f32,
    walkers: u32,
    early: f32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<storage, read_write> walkers: array<WalkerRecord>;
@group(0) @binding(4) var<storage> legs: array<LegRecord>;
@group(0) @binding(5) var<storage> spots: array<Spot>;
// For each bucket, 1 more than its first walker. Then the highest bid for each spot.
@group(0) @binding(6) var<storage, read_write> heads: array<atomic<u32>>;

// The one that this thread takes.
var<private> walker: WalkerRecord;

fn is_present() -> bool {
    return walker.passages % 2u == 1u;
}

fn hash(word: u32) -> u32 {
    let once = (word ^ (word >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}

// From 0 to 1.
fn chance(seed: u32, salt: u32) -> f32 {
    return f32(hash(seed + salt * 0x9e3779b9u) >> 8u) / 16777216.0;
}

// `otherwise` for one that is too short to have a direction.
fn unit_or(vector: vec2f, otherwise: vec2f) -> vec2f {
    let square = dot(vector, vector);
    return select(otherwise, vector * inverseSqrt(max(square, 1e-8)), square > 1e-8);
}

// What glam gives the twin.

fn perp(vector: vec2f) -> vec2f {
    return vec2f(-vector.y, vector.x);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return dot(perp(a), b);
}
