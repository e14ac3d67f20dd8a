// Draws the far actors of one kind in one view into its far field. A thread takes an actor. src/bake/splats packs the splats.

import package::draw::dress::{PAINT, dress_of, dressed_colour, is_hidden, treatment_of};
import package::draw::dye::treated;
import package::draw::output::motion_of;
import package::draw::palettes::palette_entry;
import package::draw::placed::{instances, last_instances, lists};
import package::draw::skin::move_normal;
import package::draw::vertex::{annex, batch};
import package::draw::view::{from_eye, view};
import package::record::actor::Instance;
import package::record::affine::{Affine, IDENTITY, compose, move_point, origin};
import package::record::lists::{SPECKS, SPLATS, WORKGROUP};
import super::ellipse::{Span, ellipse_of, next_span, point_of};
import super::field::{CARRIED, MATTE, TILE, address_of, far, nearness_of, pack_colour, pack_motion, pack_normal};

// Whether any far field has motion vectors.
override MOVING = true;
// Whether it takes only the list of specks, of a kind that has no props.
override LONE_SPECKS = false;

// In the annex, a splat has three quads of its shape, one of its palette entry and its part, and then its swatches. A speck's crown follows.
const SPLAT_QUADS = 36u;
const BANDS = 4u;
const SPECK_BANDS = 16u;

@group(2) @binding(1) var<storage, read_write> field_words: array<atomic<u32>>;

fn is_whole_body(splat: u32) -> bool {
    return LONE_SPECKS || splat == batch.splats.z;
}

fn bound_shape(splat: u32) -> Affine {
    return Affine(bitcast<vec4f>(annex[splat]), bitcast<vec4f>(annex[splat + 1u]), bitcast<vec4f>(annex[splat + 2u]));
}

// Takes a shape in model space to positions that are relative to the eye.
fn placed_shape(posed: Affine, instance: Instance) -> Affine {
    let placed = compose(instance.to_cell, posed);
    let position = from_eye(instance.cell, origin(placed));
    return Affine(vec4f(placed.x.xyz, position.x), vec4f(placed.y.xyz, position.y), vec4f(placed.z.xyz, position.z));
}

// Any but a speck is scaled by the w of `resizing` in model space, and then moved by the rest.
fn shape_of(splat: u32, instance: Instance, resizing: vec4f) -> Affine {
    // A shared palette has its frame's speck just before its first entry, and its widening before that.
    var entry = instance.palette - 1u;
    var bound = IDENTITY;
    bound.y.y += batch.likeness.stretch;
    var by = vec4f(0.0, 0.0, 0.0, 1.0);
    if !is_whole_body(splat) {
        entry = instance.palette + annex[splat + 3u].x;
        bound = bound_shape(splat);
        by = resizing;
    }
    let posed = compose(palette_entry(entry), bound);
    let shifts = mat3x4f(vec4f(vec3f(), by.x), vec4f(vec3f(), by.y), vec4f(vec3f(), by.z));
    return placed_shape(Affine(posed.x * by.w + shifts[0], posed.y * by.w + shifts[1], posed.z * by.w + shifts[2]), instance);
}

fn swatch_at(point: vec3f, bands: u32) -> u32 {
    let band = min(u32(max(point.y + 1.0, 0.0) * f32(bands / 2u)), bands - 1u);
    return (2u * u32(point.z > 0.0) + u32(point.x > 0.0)) * bands + band;
}

// The first two words of a sample carry this. `number` is its swatch's.
fn surface_at(actor: u32, dress: u32, splat: u32, number: u32, normal: vec3f) -> vec2u {
    let pair = annex[splat + 4u + number / 2u];
    let swatch = select(pair.xy, pair.zw, number % 2u == 1u);
    let roots = mat2x3f(unpack4x8unorm(swatch.x).rgb, unpack4x8unorm(swatch.y).rgb);
    var colour = roots[1] * roots[1] * roots[0] * roots[0];
    var finish = swatch.x >> 24u;
    if dress != 0u {
        let treatment = treatment_of(dress);
        colour = treated(dressed_colour(dress, swatch.y >> 24u, roots[1] * roots[1]), roots[0] * roots[0], treatment);
        finish = select(finish, MATTE, treatment == PAINT);
    }
    let dither = f32(((actor + number * 7u + splat) * 0x9e3779b9u) >> 22u) / 1024.0;
    return vec2u(pack_colour(colour, dither), pack_normal(normal) | (finish << 10u));
}

// How a shape is seen.
struct Aspect {
    // Its Y, and the way to the eye.
    axis: vec3f,
    to_eye: vec3f,
    // Of the eye's angle above its equator.
    sine: f32,
    // How much of what holds from straight above does so from there.
    steepness: f32,
}

fn aspect_of(shape: Affine) -> Aspect {
    let column = vec3f(shape.x.y, shape.y.y, shape.z.y);
    let axis = column * inverseSqrt(max(dot(column, column), 1e-37));
    let ray = select(far.distance.xyz, origin(shape), far.flat_w == 0.0);
    let to_eye = ray * -inverseSqrt(max(dot(ray, ray), 1e-37));
    let sine = dot(axis, to_eye);
    let squared = saturate(sine) * saturate(sine);
    return Aspect(axis, to_eye, sine, squared * squared);
}

// What a speck adds to its normals, and in w how many times as wide it is, to be more like its body.
fn likeness_of(aspect: Aspect, widening: vec2f) -> vec4f {
    let slant = 2.0 * abs(aspect.sine) * sqrt(saturate(1.0 - aspect.sine * aspect.sine));
    let lean = batch.likeness.tilt * aspect.sine * aspect.axis + batch.likeness.facing * aspect.to_eye;
    let girth = 1.0 + batch.likeness.girth * aspect.steepness;
    // The top of a body is flatter than an ellipsoid's, so its normals turn less with the eye.
    let upright = 0.5 * (aspect.sine * aspect.axis - aspect.to_eye);
    return vec4f(mix(lean, upright, aspect.steepness), (widening.x + widening.y * slant) * girth);
}

// What gives an actor's splats its girth: they are scaled about its trunk, whose axes are the speck's own shape.
fn resizing_of(instance: Instance) -> vec4f {
    let trunk = compose(palette_entry(instance.palette + annex[batch.splats.z + 3u].x), bound_shape(batch.splats.z));
    let scale = sqrt(1.0 + batch.likeness.girth * aspect_of(placed_shape(trunk, instance)).steepness);
    return vec4f(origin(trunk) * (1.0 - scale), scale);
}

fn draw_splat(actor: u32, instance: Instance, splat: u32, is_speck: bool, resizing: vec4f) {
    let shape = shape_of(splat, instance, resizing);
    var last_shape = shape;
    if MOVING {
        last_shape = shape_of(splat, last_instances[actor], resizing);
    }
    let is_body = is_whole_body(splat);
    var likeness = vec4f(0.0, 0.0, 0.0, 1.0);
    var steepness = 0.0;
    if is_body {
        let aspect = aspect_of(shape);
        likeness = likeness_of(aspect, palette_entry(instance.palette - 2u).x.xy);
        steepness = aspect.steepness;
    }
    let rounding = vec3f(1.0, 1.0 / (1.0 - batch.likeness.roundness * steepness), 1.0);
    // The steeper the view, the more specks show their crowns.
    let shows_crown = f32((actor * 0x9e3779b9u) >> 22u) / 1024.0 < steepness;
    let ellipse = ellipse_of(shape, select(1.0, 1.0 + batch.likeness.stretch, is_body), likeness.w, is_speck);
    var span = next_span(ellipse, ellipse.rows.x, is_speck);
    let is_prop = !is_whole_body(splat) && splat >= batch.splats.y;
    let dress = dress_of(actor);
    if is_prop && dress != 0u && is_hidden(dress, annex[splat + 3u].y) {
        span = Span();
    }
    if span.start >= span.end {
        return;
    }
    loop {
        let point = point_of(ellipse, span, is_speck);
        let distance = dot(ellipse.distance, vec4f(point, 1.0));
        let tile = span.row / (TILE * far.samples) * far.tiles.x + span.start / TILE;
        if atomicLoad(&field_words[tile]) == 0u {
            atomicStore(&field_words[tile], 1u);
        }
        let at = address_of(span.start, span.row);
        let clip = view.to_clip * vec4f(move_point(shape, point), 1.0);
        let nearness = nearness_of(distance);
        let key = nearness & ~CARRIED;
        // What is clipped or already hidden takes no atomics.
        if (clip.z >= 0.0) & (clip.z <= clip.w) & ((nearness | CARRIED) >= atomicLoad(&field_words[at])) {
            let depth = dot(point, ellipse.axes[2]);
            let banded = vec3f(point.x, select(point.y, 2.0 * depth * depth - 1.0, shows_crown), point.z);
            let number = swatch_at(banded, select(BANDS, SPECK_BANDS, is_body)) + select(0u, 4u * SPECK_BANDS, shows_crown);
            let surface = surface_at(actor, dress, splat, number, move_normal(shape, point * rounding) + likeness.xyz);
            atomicMax(&field_words[at], select(key | surface.x, nearness, far.words == 1u));
            if far.words > 1u {
                atomicMax(&field_words[at + 1u], key | surface.y);
            }
            if MOVING && far.words > 2u {
                let motion = pack_motion(motion_of(clip, view.to_last_clip * vec4f(move_point(last_shape, point), 1.0)).xy);
                atomicMax(&field_words[at + 2u], key | motion.x);
                atomicMax(&field_words[at + 3u], key | motion.y);
            }
        }
        continuing {
            span.start++;
            if span.start == span.end {
                span = next_span(ellipse, span.row + 1u, is_speck);
            }
            break if span.start >= span.end;
        }
    }
}

// The props lie between the body and the speck, so either goes with them.
fn draw_all_splats(actor: u32, instance: Instance, is_speck: bool) {
    var splat = select(batch.splats.x, batch.splats.y, is_speck);
    let end = batch.splats.z + select(0u, SPLAT_QUADS, is_speck);
    let resizing = resizing_of(instance);
    loop {
        draw_splat(actor, instance, splat, is_speck, resizing);
        continuing {
            splat += SPLAT_QUADS;
            break if splat >= end;
        }
    }
}

// The place in the lists of a thread's actor, counted from the start of one list. The specks follow the splats.
fn place_from(list: u32, thread: u32) -> u32 {
    return lists[2u * (view.lists + batch.list + list)] + thread;
}

fn end_of_specks() -> u32 {
    return lists[2u * (view.lists + batch.list + SPECKS) + 1u];
}

@compute @workgroup_size(WORKGROUP)
fn draw_splats(@builtin(global_invocation_id) id: vec3u) {
    let at = place_from(SPLATS, id.x);
    if at >= end_of_specks() {
        return;
    }
    let actor = lists[at];
    draw_all_splats(actor, instances[actor], at >= place_from(SPECKS, 0u));
}

// With LONE_SPECKS.
@compute @workgroup_size(WORKGROUP)
fn draw_specks(@builtin(global_invocation_id) id: vec3u) {
    let at = place_from(SPECKS, id.x);
    if at >= end_of_specks() {
        return;
    }
    let actor = lists[at];
    draw_splat(actor, instances[actor], batch.splats.z, true, vec4f());
}
