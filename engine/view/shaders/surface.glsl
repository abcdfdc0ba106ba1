// The patterns of kv_surface. Each fades out before it would shimmer.

// Lines a metre apart, in squares of four metres.
float grid(vec2 pixel) {
    vec2 from_line = abs(fract(ruled / 50.0 + 0.5) - 0.5) * 50.0;
    // A line thinner than a pixel is drawn a pixel wide and fainter.
    vec2 width = max(pixel, 0.8);
    vec2 lines = clamp((0.5 * width - from_line) / pixel + 0.5, 0.0, 1.0) * sqrt(0.8 / width);
    lines *= clamp(1.2 - pixel / 14.0, 0.0, 1.0);
    float shade = 1.0 - 0.3 * max(lines.x, lines.y);
#ifdef FINE
    vec2 into_square = (abs(fract(ruled / 400.0 + 0.25) - 0.5) - 0.25) * 400.0;
    vec2 squares = clamp(into_square / pixel, -1.0, 1.0);
    vec2 tile = mod(floor(ruled / 50.0), 61.0);
    float chance = fract(dot(tile, tile.yx * 0.371 + tile * vec2(0.137, 0.293) + 0.618));
    shade += 0.03 * squares.x * squares.y;
    shade += 0.07 * (chance - 0.5) * clamp(1.0 - max(pixel.x, pixel.y) / 25.0, 0.0, 1.0);
#endif
    return shade;
}

// How far into a band along the edges of a box's face the pixel is, from 0 to 1 for each axis.
vec2 in_rim(vec2 pixel, float width) {
    vec2 into = abs(ruled - face_center) - face.xy + width;
    return clamp(into / pixel + 0.5, 0.0, 1.0) * min(width / pixel, 1.0);
}

float markings(vec2 pixel) {
    float narrow = min(face.x, face.y);
    vec2 frame = in_rim(pixel, min(0.2 * narrow, 5.0));
    vec2 sides = clamp(ruled / pixel, -1.0, 1.0);
    return face.z == GRID || face.z == SLAB ? grid(pixel)
           : face.z == BLOCK                ? 1.0 - 0.3 * max(frame.x, frame.y)
           : face.z == QUARTERED            ? 0.86 + 0.14 * sides.x * sides.y
                                            : 1.0;
}

#ifdef FINE
// Tilts the edges of a box outward, so that they catch the light.
vec3 bevelled(vec3 n, vec2 pixel) {
    vec2 tilt = in_rim(pixel, min(0.12 * min(face.x, face.y), 1.5)) * sign(ruled - face_center);
    tilt *= face.z == BLOCK || face.z == SLAB ? 0.8 : 0.0;
    return normalize(n + face_right * tilt.x + face_up * tilt.y);
}
#endif
