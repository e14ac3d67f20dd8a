// Reads the palettes that the pose pass wrote.

import package::record::affine::Affine;
import package::record::quad::texel_of;

@group(0) @binding(3) var<storage> palettes: array<Affine>;

// Whether they are read from a copy in a texture. Only the library's own pipelines bind one.
@if(MIRROR) override MIRRORED = false;
@if(MIRROR) @group(0) @binding(9) var palette_mirror: texture_2d<u32>;

@if(MIRROR)
fn mirrored_row(at: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(palette_mirror, texel_of(at), 0));
}

fn palette_entry(entry: u32) -> Affine {
    @if(MIRROR)
    if MIRRORED {
        return Affine(mirrored_row(3u * entry), mirrored_row(3u * entry + 1u), mirrored_row(3u * entry + 2u));
    }
    return palettes[entry];
}
