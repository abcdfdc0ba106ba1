out vec3 ray;

// One triangle that covers the screen, at the far plane.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    vec4 near = clip_to_sky * vec4(corner, -1.0, 1.0);
    vec4 farther = clip_to_sky * vec4(corner, 0.98, 1.0);
    ray = farther.xyz / farther.w - near.xyz / near.w;
    gl_Position = vec4(corner, 1.0, 1.0);
}
