// glTF's metallic-roughness model for light from one direction: GGX, with Smith's height-correlated masking.

// What a surface sends to the eye, in three terms that don't depend on its colour, so that lights can be summed.
struct Direct {
    // If it is matte and white.
    matte: vec3f,
    // Its highlight is the first times its reflectance head on, plus the second.
    head_on: vec3f,
    grazing: vec3f,
}

// Schlick's approximation: the share that a surface reflects whatever its colour.
fn grazing_share(cosine: f32) -> f32 {
    let away = 1.0 - cosine;
    return away * away * away * away * away;
}

// `arriving` is what a matte white surface that faces the light shows. A position is relative to the eye.
fn reflected(arriving: vec3f, to_light: vec3f, position: vec3f, normal: vec3f, roughness: f32) -> Direct {
    let to_eye = -normalize(position);
    let between = to_eye + to_light;
    let halfway = between * inverseSqrt(max(dot(between, between), 1e-12));
    let facing = vec2f(max(dot(normal, to_eye), 1e-3), max(dot(normal, to_light), 1e-3));
    // No light is a point, so even a mirror's highlight has a size.
    let alpha = max(roughness * roughness, 0.01);
    let spread = mix(1.0, alpha * alpha, saturate(dot(normal, halfway)) * saturate(dot(normal, halfway)));
    let masking = dot(facing.yx, sqrt(mix(facing * facing, vec2f(1.0), alpha * alpha)));
    let highlight = alpha * alpha / (spread * spread) * 0.5 / masking;
    let grazing = grazing_share(saturate(dot(to_eye, halfway)));
    let matte = arriving * max(dot(normal, to_light), 0.0);
    return Direct(matte, matte * (highlight * (1.0 - grazing)), matte * (highlight * grazing));
}

fn together(a: Direct, b: Direct) -> Direct {
    return Direct(a.matte + b.matte, a.head_on + b.head_on, a.grazing + b.grazing);
}
