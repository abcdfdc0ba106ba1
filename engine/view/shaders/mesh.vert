layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_place;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec3 origin;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 scale; // w: the kv_surface
layout(location = 7) in vec4 color;

uniform vec3 mesh_center, mesh_extent;

out vec3 world, world_normal;
out vec2 uv, ruled; // ruled: the place on the face, in UU
out vec4 tint;
flat out vec3 face; // xy: half the size of a block's face; z: the kv_surface

invariant gl_Position;

vec3 rotate(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// The two coordinates that vary most over a face with this normal.
vec2 across(vec3 v, vec3 n) {
    n = abs(n);
    return n.z >= max(n.x, n.y) ? v.xy : n.x >= n.y ? v.yz : v.xz;
}

void main() {
    world = origin + rotate(position * scale.xyz);
#ifdef SHADOW_PASS
    gl_Position = world_to_shadow * vec4(world, 1.0);
#else
    gl_Position = world_to_clip * vec4(world, 1.0);
#endif
    vec3 scaled_normal = normal * scale.yzx * scale.zxy;
    bool mirrored = scale.x * scale.y * scale.z < 0.0;
    world_normal = rotate(normalize(mirrored ? -scaled_normal : scaled_normal));
    uv = texture_place;
    ruled = across((scale.w == 2.0 ? position - mesh_center : position) * scale.xyz, normal);
    face = vec3(across(mesh_extent * abs(scale.xyz), normal), scale.w);
    tint = color * vertex_color;
    tint.rgb *= tint.rgb;
}
