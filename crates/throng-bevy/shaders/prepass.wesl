// Writes what a camera's prepass asks for. With no targets, as in a shadow map, it only cuts holes.

import throng_bevy::material::{albedo_of, bumped_normal, cut_holes, smooth_normal};
import throng_bevy::surface::Surface;

@if(THRONG_NORMALS || THRONG_MOTION)
struct Written {
    @if(THRONG_NORMALS) @location(0) normal: vec4f,
    // Since the last frame, in widths and heights of the picture, to the right and down.
    @if(THRONG_MOTION) @location(1) motion: vec2f,
}

@if(THRONG_NORMALS || THRONG_MOTION)
@fragment
fn describe(surface: Surface, @builtin(front_facing) is_front: bool) -> Written {
    var written: Written;
    @if(THRONG_NORMALS) {
        let normal = bumped_normal(surface, smooth_normal(surface, is_front), is_front);
        written.normal = vec4f((normal + 1.0) / 2.0, 1.0);
    }
    @if(THRONG_MOTION) {
        let moved = surface.now.xy / surface.now.z - surface.before.xy / surface.before.z;
        written.motion = vec2f(moved.x, -moved.y) / 2.0;
    }
    cut_holes(surface, albedo_of(surface).a);
    return written;
}

@if(!THRONG_NORMALS && !THRONG_MOTION)
@fragment
fn cut(surface: Surface) {
    cut_holes(surface, albedo_of(surface).a);
}
