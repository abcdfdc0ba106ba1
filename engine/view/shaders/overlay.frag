in vec2 uv;
in vec4 tint;
flat in vec4 panel; // half its width and height, its corners' radius and its outline
flat in float blur; // 0 for a glyph

uniform sampler2D picture; // distance from a glyph's outline, which is at one half

out vec4 result;

void main() {
    // Both in texels. The distances run out 4 texels from the outline.
    float depth = (texture(picture, uv).r - 0.5) * 8.0;
    float pixel = clamp(0.7 * length(fwidth(uv * vec2(textureSize(picture, 0)))), 0.01, 7.0);
    float cover = clamp(depth / pixel + 0.55, 0.0, 1.0);
    float halo = blur > 0.0 ? 0.0 : 0.5 * panel.w * smoothstep(-3.8, 0.5, depth) * (1.0 - cover);
    halo *= clamp(2.0 - pixel / 3.0, 0.0, 1.0);
    if (blur > 0.0) {
        vec2 past = abs(uv) - panel.xy + panel.z;
        float inside = panel.z - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
        cover = smoothstep(-blur, blur, inside) - smoothstep(-blur, blur, inside - panel.w);
    }
    result = vec4(tint.rgb * (cover + 1e-4) / (cover + halo + 1e-4), tint.a * (cover + halo));
}
