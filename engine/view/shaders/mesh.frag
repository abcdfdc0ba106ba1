// Built once for each mix of OUTDOORS, SHADOWS, LIGHTS, TEXTURED and BLENDED that is drawn, since a
// software renderer pays for both sides of a branch.
in vec3 world, world_normal;
in vec2 uv, ruled;
in vec4 tint;
flat in vec3 face;

uniform sampler2D picture;
uniform sampler2DShadow shadow_map;
uniform sampler3D light_colors, light_directions;

out vec4 result;

const float GRID = 1.0, BLOCK = 2.0, WATER = 3.0, UNLIT = 4.0;

// Darkens the lines of the grid, or the edges of a block. Both fade out before they would shimmer.
float markings() {
    vec2 pixel = fwidth(ruled) + 1e-4;
    vec2 from_line = abs(fract(ruled / 50.0 + 0.5) - 0.5) * 50.0;
    vec2 lines = clamp((0.6 - from_line) / pixel + 0.5, 0.0, 1.0);
    lines *= clamp(1.2 - pixel / 12.0, 0.0, 1.0);
    vec2 into_square = (abs(fract(ruled / 400.0 + 0.25) - 0.5) - 0.25) * 400.0;
    vec2 squares = clamp(into_square / pixel, -1.0, 1.0);
    float grid = 1.0 - 0.2 * max(lines.x, lines.y) + 0.035 * squares.x * squares.y;
    vec2 rim = clamp((abs(ruled) - face.xy + min(face.xy * 0.15, 1.6)) / pixel + 0.5, 0.0, 1.0);
    return face.z == GRID ? grid : face.z == BLOCK ? 1.0 - 0.38 * max(rim.x, rim.y) : 1.0;
}

float unshadowed(vec3 n) {
#ifdef SHADOWS
    vec3 at = (world_to_shadow * vec4(world + n * toward_sun.w * 1.5, 1.0)).xyz;
    float faded = clamp(max(abs(at.x), abs(at.y)) * 10.0 - 9.0, 0.0, 1.0);
    at = at * 0.5 + 0.5;
#ifdef OUTDOORS
    vec3 apart = vec3(0.5, 0.5, 0.0) * shadow_step.x;
    float lit = 0.5 * (texture(shadow_map, at + apart) + texture(shadow_map, at - apart));
#else
    // Only what is just overhead counts, or a crate would darken every floor below it.
    vec3 higher = at - vec3(0.0, 0.0, shadow_step.y);
    float lit = 1.0 + texture(shadow_map, at) - texture(shadow_map, higher);
#endif
    return max(lit, faded);
#else
    return 1.0;
#endif
}

vec3 lamps(vec3 n) {
#ifdef LIGHTS
    // A cell away from the surface, so that nothing is read from behind it.
    vec3 at = (world + n * grid_origin.w - grid_origin.xyz) * grid_scale.xyz;
    vec4 stored = texture(light_colors, at);
    vec3 direction = texture(light_directions, at).xyz * 2.0 - 1.0;
    // Alpha is the share of nearby cells that light reaches. It falls in corners.
    vec3 root = stored.rgb * 2.0 / max(stored.a, 0.1);
    return root * root * (0.55 + 0.45 * stored.a) * max(0.45 + 0.75 * dot(n, direction), 0.1);
#else
    return vec3(0.0);
#endif
}

vec3 lighting(vec3 n) {
#if defined(PLAIN)
    return vec3(0.5 + 0.36 * dot(n, toward_sun.xyz) + 0.1 * n.z);
#elif defined(OUTDOORS)
    vec3 sky = mix(vec3(0.25, 0.23, 0.21), vec3(0.33, 0.41, 0.55), 0.5 + 0.5 * n.z + 0.12 * n.x);
    float sun = max(dot(n, toward_sun.xyz), 0.0) * unshadowed(n);
    return sky + vec3(1.12, 1.0, 0.80) * sun + lamps(n);
#else
#ifdef LIGHTS
    const float ambient = 0.1;
#else
    const float ambient = 0.6;
#endif
    // Faces that look different ways differ a little, even in even light.
    float relief = 1.0 + dot(n, vec3(0.24, -0.1, 0.38));
    return (ambient + lamps(n)) * relief * (1.0 - 0.55 * max(n.z, 0.0) * (1.0 - unshadowed(n)));
#endif
}

void main() {
    vec3 n = normalize(world_normal);
    vec4 albedo = tint;
#ifdef TEXTURED
    vec4 texel = texture(picture, uv);
    albedo *= vec4(texel.rgb * texel.rgb, texel.a);
#endif
    vec3 to_eye = eye.xyz - world;
    float range = length(to_eye);
    vec3 lit = develop(albedo.rgb * markings() * lighting(n));
    vec3 shown = face.z == UNLIT ? sqrt(albedo.rgb) : lit;
#ifdef BLENDED
    if (face.z == WATER) {
        vec2 wave = sin(world.xy * 0.045 + sin(world.yx * 0.031 + eye.w) * 1.7 + eye.w * 1.3);
        float grazing = 1.0 - abs(dot(normalize(n + vec3(wave * 0.05, 0.0)), to_eye)) / range;
        grazing *= grazing * grazing;
#ifdef OUTDOORS
        shown = mix(shown, horizon, 0.6 * grazing);
#endif
        albedo.a = mix(albedo.a, 1.0, grazing);
    }
#endif
#ifdef OUTDOORS
    float haze = range * grid_scale.w;
    shown = mix(shown, horizon, haze * haze / (1.0 + haze * haze));
#endif
    result = vec4(shown, albedo.a);
}
