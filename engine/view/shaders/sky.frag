in vec3 ray;
out vec4 result;

#ifdef FINE
float billows(vec2 at) {
    return 0.8 * texture(noise_map, at).r + 0.2 * texture(noise_map, at * 3.7 + 0.3).r;
}

vec3 with_clouds(vec3 sky, vec3 direction) {
    vec2 at = direction.xy / (abs(direction.z) + 0.16) * 0.19 + vec2(0.37, eye.w / 600.0);
    float here = billows(at), sunward = billows(at + toward_sun.xy * 0.02);
    float cover = smoothstep(0.53, 0.68, here) * smoothstep(0.02, 0.22, direction.z);
    float shade = clamp(0.2 + 7.0 * (sunward - here) + 2.5 * (here - 0.62), 0.0, 1.0);
    return mix(sky, mix(vec3(1.0, 0.99, 0.97), vec3(0.79, 0.84, 0.92), shade), 0.92 * cover);
}

// A far range of hills, whose feet are lost in the haze.
vec3 with_hills(vec3 sky, vec3 direction, float seed, float height, vec3 color) {
    float rise = textureLod(noise_map, normalize(direction.xy + 1e-6) * 0.42 + seed, 0.5).r;
    float top = height * (rise * 2.0 - 0.35);
    float below = clamp((top - direction.z) / (2.0 * lens.y * lens.w) + 0.5, 0.0, 1.0);
    vec3 hill = mix(haze.rgb, color, smoothstep(0.0, height, direction.z));
    return mix(sky, hill, direction.z > 0.0 ? below : 0.0);
}
#endif

void main() {
    vec3 direction = normalize(ray);
    vec3 sky = clear_sky(direction.z);
    float off_sun = 1.0 - dot(direction, toward_sun.xyz);
    float glow = 0.0006 / (off_sun + 0.0002) + 0.02 / (off_sun + 0.1);
#ifdef FINE
    sky = with_clouds(sky, direction);
    sky = with_hills(sky, direction, 0.13, 0.1, vec3(0.60, 0.71, 0.84));
    sky = with_hills(sky, direction, 0.58, 0.055, vec3(0.55, 0.67, 0.77));
    // Dither, against bands in the gradient.
    sky += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
#endif
    result = vec4(sky + vec3(1.0, 0.9, 0.7) * glow * clamp(direction.z * 4.0, 0.0, 1.0), 1.0);
}
