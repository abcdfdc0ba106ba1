layout(location = 0) in vec3 position;
layout(location = 1) in vec2 atlas_place;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 panel_shape;
layout(location = 4) in float panel_blur;

uniform mat4 to_clip;

out vec2 uv;
out vec4 tint;
flat out vec4 panel;
flat out float blur;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    uv = atlas_place;
    tint = color;
    panel = panel_shape;
    blur = panel_blur;
}
