layout(location = 0) in vec3 position;
layout(location = 1) in vec2 atlas_place;
layout(location = 2) in vec4 color;

uniform mat4 to_clip;

out vec2 uv;
out vec4 tint;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    uv = atlas_place;
    tint = color;
}
