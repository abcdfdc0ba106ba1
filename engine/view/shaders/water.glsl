// Ripples that mirror the sky and the sun. Where depths are known, it is clear in the shallows and
// foams at the shore.
vec4 water(vec3 color, float opacity, vec3 n, vec3 to_eye, float sun, float range) {
    vec2 drift = vec2(eye.w / 60.0, eye.w / 90.0);
    vec2 tilt = texture(noise_map, world.xy / 900.0 + drift).gb - 0.5;
#ifdef FINE
    vec2 aslant = mat2(0.8, 0.6, -0.6, 0.8) * world.xy;
    tilt = 0.6 * tilt + 0.55 * (texture(noise_map, aslant / 370.0 - 2.0 * drift).bg - 0.5);
    tilt += 0.4 * (texture(noise_map, aslant.yx / 130.0 + 4.0 * drift).gb - 0.5);
#endif
    vec3 rippled = normalize(n + vec3(tilt * 0.2 * abs(n.z), 0.0));
    float foam = 0.0;
#ifdef OCCLUSION
    float behind = texture(occlusion_map, gl_FragCoord.xy * lens.zw).g * gl_FragCoord.w - 1.0;
    float through = max(behind, 0.0) * range;
    float deep = 1.0 - exp(-through / 170.0);
    opacity = mix(0.45 * opacity, min(1.4 * opacity, 1.0), deep);
    color *= mix(vec3(1.15, 1.25, 1.1), vec3(0.72, 0.8, 0.88), deep);
    foam = 0.55 * (1.0 - smoothstep(1.0, 9.0, through * (0.3 + abs(to_eye.z)) + 6.0 * tilt.x));
    foam *= max(n.z, 0.0);
#endif
    vec3 mirrored = reflect(-to_eye, rippled);
    float grazing = 1.0 - abs(dot(rippled, to_eye));
    float mirror = 0.08 + 0.72 * grazing * grazing * grazing * grazing;
#ifdef OUTDOORS
    vec3 sky = clear_sky(abs(mirrored.z)) * (0.75 + 0.25 * sun);
    foam += sun * smoothstep(0.992, 0.998, dot(mirrored, toward_sun.xyz));
#else
    vec3 sky = color * 1.5;
#endif
    color *= 1.0 + 0.1 * (tilt.x + tilt.y);
    vec4 shown = mix(vec4(color * opacity, opacity), vec4(sky, 1.0), mirror);
    shown = mix(shown, vec4(vec3(0.7 + 0.3 * sun), 1.0), min(foam, 1.0));
    return vec4(shown.rgb / shown.a, shown.a);
}
