in vec2 uv;
in vec4 tint;

uniform sampler2D picture; // distance from a glyph's outline, which is at one half

out vec4 result;

void main() {
    // Both in texels. The distances run out 4 texels from the outline.
    float depth = (texture(picture, uv).r - 0.5) * 8.0;
    float pixel = clamp(0.7 * length(fwidth(uv * vec2(textureSize(picture, 0)))), 0.01, 7.0);
    float cover = clamp(depth / pixel + 0.55, 0.0, 1.0);
    result = vec4(tint.rgb, tint.a * cover);
}
