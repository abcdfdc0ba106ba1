in vec2 uv;
in vec4 tint;

uniform sampler2D picture; // distance from a glyph's outline, which is at one half

out vec4 result;

void main() {
    float depth = texture(picture, uv).r - 0.5;
    float cover = clamp(depth / max(fwidth(depth), 1e-3) + 0.55, 0.0, 1.0);
    result = vec4(tint.rgb, tint.a * cover);
}
