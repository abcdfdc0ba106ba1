// Comes before every other shader.
layout(std140) uniform Frame {
    mat4 world_to_clip;
    mat4 clip_to_sky;
    mat4 world_to_shadow;
    vec4 eye;         // w: seconds
    vec4 toward_sun;  // w: the width of a shadow texel, in UU
    vec4 shadow_step; // x: a texel; y: the reach of indoor shadows; both in the map's own units
    vec4 grid_origin; // w: the width of a cell of the light grid, in UU
    vec4 grid_scale;  // w: 1 over the distance at which haze hides half
};

const vec3 horizon = vec3(0.80, 0.87, 0.93);

// From linear light to the screen: a shoulder for highlights, then a gamma of 2.
vec3 develop(vec3 light) {
    return sqrt(light * inversesqrt(1.0 + 0.55 * light * light));
}
