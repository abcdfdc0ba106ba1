// The light that needs no look-up, for a surface that faces `n`.

// From all around.
vec3 ambient(vec3 n) {
#if defined(PLAIN)
    return vec3(0.5 + 0.36 * dot(n, toward_sun.xyz) + 0.1 * n.z);
#elif defined(OUTDOORS)
    // Blue from above and the ground's warmth from below, and brighter to one side of the sun.
    vec3 sky = mix(vec3(0.42, 0.37, 0.32), vec3(0.27, 0.35, 0.5), 0.5 + 0.5 * n.z);
    return sky * (1.0 + 0.22 * dot(n.xy, vec2(toward_sun.y, -toward_sun.x)));
#elif defined(LIGHTS)
    return vec3(0.095, 0.095, 0.12);
#else
    return vec3(0.6);
#endif
}

vec3 sunshine(vec3 n) {
    return vec3(1.34, 1.16, 0.9) * max(dot(n, toward_sun.xyz), 0.0);
}

// Indoors, faces that look different ways differ a little even in even light, and a shadow dims
// what faces up.
float relief(vec3 n, float unshadowed) {
#ifdef LIGHTS
    float facing = 0.9 + dot(n, vec3(0.12, -0.06, -0.05));
#else
    float facing = 1.0 + dot(n, vec3(0.24, -0.1, 0.38));
#endif
    return facing * (1.0 - 0.55 * max(n.z, 0.0) * (1.0 - unshadowed));
}
