// A vertex of an instance of a mesh, as instances.c gives it.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_place;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec3 origin;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 scale; // w: the kv_surface
layout(location = 7) in vec4 color;

uniform vec3 mesh_center, mesh_extent;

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

// Finds its place and normal in the world.
void place_vertex(out vec3 point, out vec3 n) {
    point = position * scale.xyz;
    n = normal * scale.yzx * scale.zxy;
#ifdef SKINNED
    skin(point, n);
#endif
    point = origin + rotate(rotation, point);
    n = rotate(rotation, normalize(scale.x * scale.y * scale.z < 0.0 ? -n : n));
}

// Where the grid starts, in the mesh's frame. A slab's is in step with the world's, so that the
// lines run on from one to the next. The pattern repeats every 400 UU.
vec3 grid_offset() {
    vec3 unturned = rotate(vec4(-rotation.xyz, rotation.w), origin);
    return scale.w == SLAB ? mod(unturned, 400.0) : vec3(0.0);
}
