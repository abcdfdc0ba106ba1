// Averages the occlusion over the 4 by 4 pixels around, as far as they lie on the same surface.
uniform sampler2D occlusion_map;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(occlusion_map, 0) - 1;
    float depth = texelFetch(occlusion_map, pixel, 0).g;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 tap = clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), last);
        vec2 stored = texelFetch(occlusion_map, tap, 0).rg;
        sum += vec2(stored.r, 1.0) * clamp(2.0 - 40.0 * abs(stored.g / depth - 1.0), 0.0, 1.0);
    }
    result = vec4(sum.x / sum.y, depth, 0.0, 0.0);
}
