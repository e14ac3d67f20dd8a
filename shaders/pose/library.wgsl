// Rigs, baked clips and masks: quads in a texture, row after row. src/crowd/residency/library.rs fills it.

import package::record::affine::Affine;
import package::record::quad::{lane, texel_of};

@group(0) @binding(2) var quads: texture_storage_2d<rgba32uint, read>;

fn library_quad(at: u32) -> vec4u {
    return textureLoad(quads, texel_of(at));
}

// Word `index`, counted from a quad.
fn library_word(at: u32, index: u32) -> u32 {
    return lane(library_quad(at + (index >> 2u)), index);
}

fn library_affine(at: u32) -> Affine {
    return Affine(
        bitcast<vec4f>(library_quad(at)),
        bitcast<vec4f>(library_quad(at + 1u)),
        bitcast<vec4f>(library_quad(at + 2u)),
    );
}
