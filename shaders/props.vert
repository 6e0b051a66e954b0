// Solids, nozzles and drains.
uniform mat4 placement;
in vec3 position;
in vec3 normal;
out vec3 seen_at;  // Both in view space.
out vec3 seen_normal;

void main() {
    seen_at = (view * placement * vec4(position, 1.0)).xyz;
    seen_normal = mat3(view * placement) * normal;
    gl_Position = projection * vec4(seen_at, 1.0);
}
