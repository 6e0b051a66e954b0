// Every shader starts with this. Positions count from the model's origin.
#extension GL_ARB_conservative_depth : enable

uniform mat4 view;
uniform mat4 projection;

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}
