// Gives a colour another hue and shade, unless it could be skin. src/prepare/dye.rs is its twin.

import super::dress::{FIRST_DYE, PAINT};

const HUES = 12u;

// From 0 to 1. Skin of any tone is between red and yellow, and neither grey nor as strong as cloth can be.
fn likeness_to_skin(colour: vec3f) -> f32 {
    let roots = sqrt(max(colour, vec3f(0.0)));
    let most = max(roots.r, max(roots.g, roots.b));
    let chroma = most - min(roots.r, min(roots.g, roots.b));
    let strength = chroma / max(most, 1e-3);
    // Red is 0, and yellow 1.
    let hue = (roots.g - roots.b) / max(chroma, 1e-3);
    let strongest = 0.6 + 0.24 * saturate(hue / 0.3);
    let margins = vec4f(strength - 0.02, strongest - strength, hue + 0.35, 0.95 - hue);
    let shares = saturate(margins / vec4f(0.03, 0.06, 0.15, 0.15));
    return select(0.0, shares.x * shares.y * shares.z * shares.w, roots.r >= most);
}

fn dyed(colour: vec3f, dye: u32) -> vec3f {
    let turn = f32(dye % HUES) * (3.0 / f32(HUES));
    let shares = saturate(1.0 - abs(turn - vec4f(0.0, 1.0, 2.0, 3.0)));
    let turned = (shares.x + shares.w) * colour + shares.y * colour.brg + shares.z * colour.gbr;
    return mix(min(turned * (1.25 - 0.27 * f32(dye / HUES)), vec3f(1.0)), colour, likeness_to_skin(colour));
}

// From an actor's own colour for a surface, and what its texture and its vertices multiply that by.
fn treated(own: vec3f, pattern: vec3f, treatment: u32) -> vec3f {
    if treatment >= FIRST_DYE {
        return dyed(own * pattern, treatment - FIRST_DYE);
    }
    return select(own * pattern, own, treatment == PAINT);
}
