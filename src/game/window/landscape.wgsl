// Turns the atlas's tones into colours. The software renderer does the same sums.
#import bevy_sprite::mesh2d_vertex_output::VertexOutput

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var colours: texture_2d<f32>;

@fragment
fn fragment(quad: VertexOutput) -> @location(0) vec4<f32> {
    let texel = textureSampleLevel(atlas, atlas_sampler, quad.uv, 0.0);
    if texel.a < 0.002 {
        discard;
    }
    let warm = max(texel.r - texel.b, 0.0);
    let cold = max(texel.g - texel.b, 0.0);
    let grey = max(texel.a - warm - cold, 0.0);
    let tone = i32(min(texel.b / max(grey, 0.001), 1.0) * 255.0 + 0.5);
    let row = i32(quad.color.r + 0.5);
    let accents = i32(textureDimensions(colours).y) - 1;
    let colour = textureLoad(colours, vec2(tone, row), 0).rgb * grey
        + textureLoad(colours, vec2(0, accents), 0).rgb * warm
        + textureLoad(colours, vec2(1, accents), 0).rgb * cold;
    // The camera composites in sRGB, as the art was drawn, so the colour goes out as it is.
#ifdef ADDITIVE
    return vec4(colour, texel.a * (1.0 - quad.color.g));
#else
    return vec4(colour, texel.a);
#endif
}
