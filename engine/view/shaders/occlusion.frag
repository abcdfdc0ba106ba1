// How much of the sky each pixel sees, judged from the depths around it. Each pixel of a 4 by 4
// square looks in other directions, and smoothing.frag averages the square.
uniform sampler2D occlusion_map; // the depths
out vec4 result;                 // the share that is open, and the depth in UU

const int TAPS = 10;
const float REACH = 60.0; // UU

// In the camera's axes, with Z ahead.
vec3 place(ivec2 pixel) {
    ivec2 size = textureSize(occlusion_map, 0);
    float stored = texelFetch(occlusion_map, clamp(pixel, ivec2(0), size - 1), 0).r;
    float depth = planes.x / (1.0 - stored + stored * planes.x / planes.y);
    return vec3(((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0) * lens.xy, 1.0) * depth;
}

// Of the steps to the two neighbours, the one that stays on this surface.
vec3 along_surface(ivec2 pixel, vec3 here, ivec2 side) {
    vec3 after = place(pixel + side) - here, before = here - place(pixel - side);
    ivec2 last = textureSize(occlusion_map, 0) - 1;
    bool has_after = all(lessThanEqual(pixel + side, last));
    bool has_before = all(greaterThanEqual(pixel, side));
    return !has_before || (has_after && abs(after.z) < abs(before.z)) ? after : before;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 here = place(pixel);
    vec3 n = normalize(cross(along_surface(pixel, here, ivec2(0, 1)),
                             along_surface(pixel, here, ivec2(1, 0))));
    ivec2 size = textureSize(occlusion_map, 0);
    float reach = min(REACH + 0.02 * here.z, 0.3 * here.z * lens.y);
    float pixels = reach / (here.z * lens.y) * 0.5 * float(size.y);
    int cell = (pixel.x & 3) * 4 + (pixel.y & 3);
    float turn = float(cell * 7 & 15) * 0.3927, stagger = (float(cell) + 0.5) / 16.0;
    mat2 turned = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    float hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float out_by = (float(i) + stagger) / float(TAPS);
        vec2 offset = turned * normalize(spiral(i, TAPS)) * (1.5 + out_by * sqrt(out_by) * pixels);
        ivec2 tap = clamp(pixel + ivec2(round(offset)), ivec2(0), size - 1);
        vec3 to = place(tap) - here;
        float apart = length(to) + 1e-3;
        float rise = (dot(to, n) - 0.0004 * here.z) / apart;
        hidden += max(rise - 0.1, 0.0) * clamp(1.5 - apart / reach, 0.0, 1.0);
    }
    float open = clamp(1.0 - 3.6 * hidden / float(TAPS), 0.0, 1.0);
    result = vec4(mix(open, 1.0, clamp(here.z / 8000.0, 0.0, 1.0)), here.z, 0.0, 0.0);
}
