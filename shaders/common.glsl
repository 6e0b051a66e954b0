// Every shader starts with this. Positions count from the model's origin.
#extension GL_ARB_conservative_depth : enable

uniform mat4 view;
uniform mat4 projection;

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// The sRGB colour of a surface. All is in view space, and `paint` is linear.
vec3 lit(vec3 paint, vec3 normal, vec3 ray) {
    const vec3 LAMP = vec3(-0.36, 0.72, 0.59);
    float sky = 0.5 + 0.5 * dot(normal, view[1].xyz);
    float diffuse = max(dot(normal, LAMP), 0.0);
    float gloss = pow(max(dot(normal, normalize(LAMP - ray)), 0.0), 48.0);
    return to_srgb(paint * (0.12 + 0.33 * sky + 0.65 * diffuse) + 0.18 * gloss);
}
