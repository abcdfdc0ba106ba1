in vec3 ray;
out vec4 result;

void main() {
    vec3 direction = normalize(ray);
    float low = 1.0 - abs(direction.z);
    vec3 far_from_horizon = direction.z > 0.0 ? vec3(0.29, 0.51, 0.84) : vec3(0.50, 0.56, 0.63);
    float off_sun = 1.0 - dot(direction, toward_sun.xyz);
    vec3 glow = vec3(1.0, 0.9, 0.7) * (0.0006 / (off_sun + 0.0002) + 0.015 / (off_sun + 0.1));
    glow *= clamp(direction.z * 4.0, 0.0, 1.0);
    result = vec4(mix(far_from_horizon, horizon, low * low * low) + glow, 1.0);
}
