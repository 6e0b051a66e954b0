uniform vec4 paint;  // sRGB and opacity.
in vec3 seen_at;
in vec3 seen_normal;
out vec4 color;

void main() {
    vec3 ray = normalize(seen_at), normal = normalize(seen_normal);
    // A mesh's normals may point either way.
    normal = faceforward(normal, ray, normal);
    // Glass shows most where it is seen edge on.
    float rim = pow(max(1.0 - abs(dot(normal, ray)), 0.0), 2.5);
    float opacity = paint.a + (1.0 - paint.a) * min(2.5 * paint.a, 1.0) * rim;
    color = vec4(lit(pow(paint.rgb, vec3(2.2)), normal, ray), opacity);
}
