// Widens a line into a strip, which OpenGL's core profile need not do itself.
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

in vec4 end_tint[];
in float end_width[];
out vec4 tint;

uniform vec2 pixels;

void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    // What is behind the eye has no place on the screen. In a flat view w is 1.
    const float nearest = 0.5;
    if (max(a.w, b.w) <= nearest) {
        return;
    }
    a = a.w < nearest ? mix(b, a, (b.w - nearest) / (b.w - a.w)) : a;
    b = b.w < nearest ? mix(a, b, (a.w - nearest) / (a.w - b.w)) : b;
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * pixels + vec2(1e-6, 0.0)) * end_width[0];
    for (int i = 0; i < 4; i++) {
        vec4 end = i < 2 ? a : b;
        vec2 offset = vec2(-along.y, along.x) * ((i & 1) == 0 ? 1.0 : -1.0);
        offset += along * (i < 2 ? -0.5 : 0.5); // fills the corner where two lines meet
        gl_Position = end + vec4(offset / pixels * end.w, 0.0, 0.0);
        tint = end_tint[0];
        EmitVertex();
    }
}
