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

// In the annex, a splat has three quads of its shape, one of its palette entry and its part, and then its swatches.
const SPLAT_QUADS = 36u;
const BANDS = 4u;
const SPECK_BANDS = 16u;

@group(2) @binding(1) var<storage, read_write> field_words: array<atomic<u32>>;

fn is_whole_body(splat: u32) -> bool {
    return LONE_SPECKS || splat == batch.splats.z;
}

// From the unit sphere to positions that are relative to the eye.
fn shape_of(splat: u32, instance: Instance) -> Affine {
    // A shared palette has its frame's speck just before its first entry, and its widening before that.
    var entry = instance.palette - 1u;
    var bound = IDENTITY;
    bound.y.y += batch.likeness.stretch;
    if !is_whole_body(splat) {
        entry = instance.palette + annex[splat + 3u].x;
        bound = Affine(bitcast<vec4f>(annex[splat]), bitcast<vec4f>(annex[splat + 1u]), bitcast<vec4f>(annex[splat + 2u]));
    }
    let placed = compose(instance.to_cell, compose(palette_entry(entry), bound));
    let position = from_eye(instance.cell, origin(placed));
    return Affine(vec4f(placed.x.xyz, position.x), vec4f(placed.y.xyz, position.y), vec4f(placed.z.xyz, position.z));
}

fn swatch_at(point: vec3f, bands: u32) -> u32 {
    let band = min(u32(max(point.y + 1.0, 0.0) * f32(bands / 2u)), bands - 1u);
    return (2u * u32(point.z > 0.0) + u32(point.x > 0.0)) * bands + band;
}

// What the first two words of a sample carry.
fn surface_at(actor: u32, dress: u32, splat: u32, point: vec3f, normal: vec3f) -> vec2u {
    let number = swatch_at(point, select(BANDS, SPECK_BANDS, is_whole_body(splat)));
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

// What a speck adds to its normals, and in w how many times as wide it is, to be more like its body.
fn likeness_of(shape: Affine, widening: vec2f) -> vec4f {
    let column = vec3f(shape.x.y, shape.y.y, shape.z.y);
    let axis = column * inverseSqrt(max(dot(column, column), 1e-37));
    let ray = select(far.distance.xyz, origin(shape), far.flat_w == 0.0);
    let to_eye = ray * -inverseSqrt(max(dot(ray, ray), 1e-37));
    let sine = dot(axis, to_eye);
    let slant = 2.0 * abs(sine) * sqrt(saturate(1.0 - sine * sine));
    return vec4f(batch.likeness.tilt * sine * axis + batch.likeness.facing * to_eye, widening.x + widening.y * slant);
}

fn draw_splat(actor: u32, instance: Instance, splat: u32, is_speck: bool) {
    let shape = shape_of(splat, instance);
    var last_shape = shape;
    if MOVING {
        last_shape = shape_of(splat, last_instances[actor]);
    }
    let is_body = is_whole_body(splat);
    var likeness = vec4f(0.0, 0.0, 0.0, 1.0);
    if is_body {
        likeness = likeness_of(shape, palette_entry(instance.palette - 2u).x.xy);
    }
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
            let surface = surface_at(actor, dress, splat, point, move_normal(shape, point) + likeness.xyz);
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
    loop {
        draw_splat(actor, instance, splat, is_speck);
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
    draw_splat(actor, instances[actor], batch.splats.z, true);
}
