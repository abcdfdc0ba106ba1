// How much of the sun, or indoors of the light from above, reaches a point.
uniform sampler2DShadow shadow_map;
uniform sampler2D shadow_depths;

#ifdef SHADOWS
// A point of the surface's own plane, `offset` across the map.
vec3 beside(vec3 at, vec2 slope, vec2 offset) {
    return at + vec3(offset, dot(slope, offset));
}

// The farther away what casts a shadow is, the wider its edge.
float penumbra(vec3 at, vec2 slope) {
    const float sun_radius = 0.014; // radians; three times the real one
    float widest = 6.0 * shadow_step.x;
    vec2 gaps = vec2(0.0, 1e-4);
    for (int i = 0; i < 8; i++) {
        vec3 tap = beside(at, slope, spiral(i, 8) * (i == 0 ? 0.0 : widest));
        float gap = tap.z - textureLod(shadow_depths, tap.xy, 0.0).r;
        gaps += gap > 0.0 ? vec2(gap, 1.0) : vec2(0.0);
    }
    return clamp(gaps.x / gaps.y * shadow_step.z * sun_radius, 1.4 * shadow_step.x, widest);
}

float filtered(vec3 at, vec2 slope, float radius) {
#if defined(FINEST)
    const int taps = 16;
#elif defined(FINE)
    const int taps = 4;
#else
    const int taps = 1;
#endif
    float lit = 0.0;
    for (int i = 0; i < taps; i++) {
        lit += texture(shadow_map, taps > 1 ? beside(at, slope, spiral(i, taps) * radius) : at);
    }
    return lit / float(taps);
}

float unshadowed(vec3 point, vec3 n) {
    vec3 at = (world_to_shadow * vec4(point + n * toward_sun.w * 1.3, 1.0)).xyz;
    float faded = clamp(max(abs(at.x), abs(at.y)) * 10.0 - 9.0, 0.0, 1.0);
    at = at * 0.5 + 0.5;
    vec3 facing = mat3(world_to_shadow) * n;
    vec2 slope = facing.xy / (max(-facing.z, 1e-9) * shadow_step.z * shadow_step.z);
    slope = clamp(slope, -1.0, 1.0);
#if defined(OUTDOORS) && defined(FINEST)
    float lit = filtered(at, slope, penumbra(at, slope));
#elif defined(OUTDOORS)
    float lit = filtered(at, slope, 1.2 * shadow_step.x);
#else
#ifdef FINEST
    float radius = 6.0 * shadow_step.x;
#else
    float radius = 1.5 * shadow_step.x;
#endif
    // Only what is just overhead counts, or a crate would darken every floor below it.
    vec3 higher = at - vec3(0.0, 0.0, shadow_step.y);
    float lit = 1.0 + filtered(at, slope, radius) - filtered(higher, slope, radius);
#endif
    return max(lit, faded);
}
#else
float unshadowed(vec3 point, vec3 n) {
    return 1.0;
}
#endif
