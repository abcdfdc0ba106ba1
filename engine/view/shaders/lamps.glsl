// The grid of lamp light that light_grid.c fills.
uniform sampler3D light_colors, light_directions;

// A cell away from the surface, so that nothing is read from behind it.
vec3 place_in_grid(vec3 point, vec3 n) {
    return (point + n * grid_origin.w - grid_origin.xyz) * grid_scale.xyz;
}

vec3 lamp_color(vec3 at) {
    vec4 stored = texture(light_colors, at);
    // Alpha is the share of nearby cells that light reaches. It falls in corners.
    vec3 root = stored.rgb * (2.0 / max(stored.a, 0.1));
    return root * root * (0.55 + 0.45 * stored.a);
}
