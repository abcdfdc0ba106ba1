layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_place;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec3 origin;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 scale; // w: the kv_surface
layout(location = 7) in vec4 color;

uniform vec3 mesh_center, mesh_extent;
uniform vec2 outline_shift;

out vec3 world, world_normal;
out vec2 uv, ruled; // ruled: the place on the face, in UU
out vec4 tint;
flat out vec3 face; // xy: half the size of a block's face; z: the kv_surface
flat out vec2 face_center;
#ifdef FINE
flat out vec3 face_right, face_up; // the ways of `ruled`, in the world
#endif

invariant gl_Position;

vec3 rotate(vec4 by, vec3 v) {
    return v + 2.0 * cross(by.xyz, cross(by.xyz, v) + by.w * v);
}

#ifdef SKINNED
layout(location = 8) in vec4 bone_numbers;
layout(location = 9) in vec4 bone_weights;
layout(location = 10) in float first_bone;

uniform samplerBuffer bones; // a rotation and then a position for each

void skin(inout vec3 point, inout vec3 facing) {
    vec3 moved = vec3(0.0), turned = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        int at = 2 * int(first_bone + bone_numbers[i]);
        vec4 turn = texelFetch(bones, at);
        moved += bone_weights[i] * (rotate(turn, point) + texelFetch(bones, at + 1).xyz);
        turned += bone_weights[i] * rotate(turn, facing);
    }
    point = moved;
    facing = turned;
}
#endif

// The two coordinates that vary most over a face with this normal.
vec2 across(vec3 v, vec3 n) {
    n = abs(n);
    return n.z >= max(n.x, n.y) ? v.xy : n.x >= n.y ? v.yz : v.xz;
}

void main() {
    vec3 point = position * scale.xyz, scaled_normal = normal * scale.yzx * scale.zxy;
#ifdef SKINNED
    skin(point, scaled_normal);
#endif
    world = origin + rotate(rotation, point);
#ifdef SHADOW_PASS
    gl_Position = world_to_shadow * vec4(world, 1.0);
#else
    gl_Position = world_to_clip * vec4(world, 1.0);
#endif
    bool mirrored = scale.x * scale.y * scale.z < 0.0;
    world_normal = rotate(rotation, normalize(mirrored ? -scaled_normal : scaled_normal));
    uv = texture_place;
    // A ball is quartered about one axis only.
    vec3 facing = scale.w == 6.0 ? vec3(0.0, 0.0, 1.0) : normal;
    ruled = across((scale.w == 6.0 ? position - mesh_center : position) * scale.xyz, facing);
    face = vec3(across(mesh_extent * abs(scale.xyz), facing), scale.w);
    face_center = across(mesh_center * scale.xyz, facing);
#ifdef FINE
    vec2 x = across(vec3(1.0, 0.0, 0.0), facing), y = across(vec3(0.0, 1.0, 0.0), facing);
    face_right = rotate(rotation, vec3(x.x, y.x, 0.0));
    face_up = rotate(rotation, vec3(0.0, y.y, 1.0 - y.y));
#endif
    tint = color * vertex_color;
    tint.rgb *= tint.rgb;
#ifdef OUTLINE_PASS
    gl_Position.xy += outline_shift * gl_Position.w;
    tint = color;
#endif
}
