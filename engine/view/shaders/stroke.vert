layout(location = 0) in vec4 position; // w: a line's width in pixels
layout(location = 1) in vec4 color;

uniform float nudge;

#ifdef WIDE
out vec4 end_tint;
out float end_width;
#else
out vec4 tint;
#endif

void main() {
    gl_Position = world_to_clip * vec4(position.xyz, 1.0) - vec4(0.0, 0.0, nudge, 0.0);
#ifdef WIDE
    end_tint = color;
    end_width = position.w;
#else
    tint = color;
#endif
}
