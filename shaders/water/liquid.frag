// Shades the liquid from its smoothed distance.
#include "water/field.glsl"
#include "water/front.glsl"
#include "water/surroundings.glsl"

uniform sampler2D distances;  // Of the liquid.
uniform sampler2D props;      // Light and distance.
uniform bool has_props;
out vec4 color;

const int LEGS = 3;
const int STEPS = 7;
const int TINT_SAMPLES = 10;

// How far a prop is displaced by refraction at most, as a length in the liquid, in scene sizes.
const float PROP_SHIFT = 0.035;

float liquid_at(ivec2 pixel) { return texelFetch(distances, clamp(pixel, ivec2(0), ivec2(viewport) - 1), 0).r; }

// One-sided where the other side is over an edge.
vec3 tangent(ivec2 pixel, ivec2 step, float distance) {
    float ahead = liquid_at(pixel + step) - distance, behind = distance - liquid_at(pixel - step);
    float change = abs(ahead - behind) < 0.3 * look.spacing ? 0.5 * (ahead + behind) : abs(ahead) < abs(behind) ? ahead : behind;
    vec3 ray = view_ray(gl_FragCoord.xy);
    return (abs(change) < distance ? change : 0.0) * ray + distance * (view_ray(gl_FragCoord.xy + vec2(step)) - ray);
}

// Follows a ray that has entered the liquid through the coarse grid, all in the tank's frame. Returns
// its length in the liquid, and leaves `point` and `way` where it goes on from. `far_side` is the
// inward normal to use where the liquid is too thin for the grid. `tint` gains weighted absorptions, and their weight.
float pass_through(inout vec3 point, inout vec3 way, vec3 far_side, out float first_leg, inout vec4 tint) {
    float wet_length = 0.0, cell = (look.high.x - look.low.x) / look.coarse.x;
    bool is_wet = true;
    for (int leg = 0; leg < LEGS; leg++) {
        float end = max(span_in_liquid_box(point, way, look).y, 0.0), before = 0.0, last = 1.0, stop = end, full_length = 0.0;
        for (int step = 1; step <= STEPS; step++) {
            float share = float(step) / float(STEPS), far = end * share * (0.25 + 0.75 * share), full = fullness(point + far * way);
            if (is_wet && full < 0.4 && last >= 0.4 && stop == end) stop = mix(before, far, (last - 0.4) / (last - full)) * 0.999;
            full_length += (far - before) * 0.5 * (full + (step == 1 ? full : last));
            before = far;
            last = full;
        }
        wet_length += is_wet && stop < end ? stop : full_length;
        for (int n = 0; n < TINT_SAMPLES * int(look.tinted.x); n++) {
            vec3 at = point + (float(n) + 0.5) / float(TINT_SAMPLES) * stop * way;
            tint += stop * (fullness(at) + 1e-3) * vec4(absorption_at(at), 1.0);
        }
        if (leg == 0) first_leg = stop;
        if (!is_wet) break;
        point += stop * way;
        if (stop == end) {
            vec3 outward = wall_normal(point, look);
            if (outward.y < 0.0) break;
            Split parts = split(way, -outward, true);
            way = parts.reflectance > 0.5 ? parts.reflected : parts.refracted;
            if (parts.reflectance <= 0.5) break;
        } else {
            vec2 step = vec2(cell, 0.0);
            vec3 inward = vec3(fullness(point + step.xyy) - fullness(point - step.xyy), fullness(point + step.yxy) - fullness(point - step.yxy),
                               fullness(point + step.yyx) - fullness(point - step.yyx));
            float depth = leg > 0 ? 1.0 : smoothstep(2.0, 6.0, stop / cell);
            Split parts = split(way, normalize(mix(far_side, normalize(inward - 0.02 * way), depth)), true);
            is_wet = parts.reflectance > 0.5;
            way = is_wet ? parts.reflected : normalize(parts.refracted);
        }
    }
    return wet_length;
}

vec3 liquid(vec3 way, vec3 normal, float distance, vec4 prop) {
    vec3 point = eye + distance * way;
    Split parts = split(way, normal, false);
    vec3 mirrored = surroundings(point, parts.reflected, distance);

    vec3 beyond = clamp(point_in_tank(point, look), look.low.xyz, look.high.xyz), onward = turn_into_tank(parts.refracted, look);
    // A sheet's two sides are parallel. A drop's mirror each other, and it glitters with what it reflects within.
    float roundness = 1.0 - 0.7 * smoothstep(0.05, 0.35, fullness(beyond));
    vec3 far_side = turn_into_tank(mix(normal, -reflect(normal, parts.refracted), roundness), look);
    vec4 tint = 1e-6 * look.spacing * vec4(look.absorption.xyz, 1.0);
    float first_leg, wet_length = pass_through(beyond, onward, far_side, first_leg, tint) + 0.5 * look.spacing;
    vec3 behind = surroundings(point_out_of_tank(beyond, look), turn_out_of_tank(onward, look), distance + wet_length);

    if (has_props) {
        float shift = min(min(first_leg, prop.a - distance), PROP_SHIFT * look.extent);
        vec4 clip = projection * view * vec4(point + shift * parts.refracted, 1.0);
        ivec2 pixel = clamp(ivec2((0.5 + 0.5 * clip.xy / clip.w) * viewport), ivec2(0), ivec2(viewport) - 1);
        vec4 shifted = texelFetch(props, pixel, 0);
        // A prop that is out of the liquid there would show as a halo.
        if (shifted.a >= FAR || shifted.a > liquid_at(pixel)) prop = shifted;
        if (prop.a < FAR) {
            behind = prop.rgb;
            wet_length = min(wet_length, max(prop.a - distance, 0.0));
        }
    }
    vec3 through = behind * transmittance(wet_length, tint.rgb / tint.a) + glow(wet_length, tint.rgb / tint.a, look);
    return mix(through, mirrored, parts.reflectance) + (roundness - 0.3) * (0.12 + parts.reflectance) * daylight(normal, vec3(1.0), look);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    mat3 from_view = transpose(mat3(view));
    vec3 ray = view_ray(gl_FragCoord.xy), way = from_view * ray;
    vec4 prop = has_props ? texelFetch(props, pixel, 0) : vec4(FAR);

    // Ellipsoids reach past the walls. Cut off there, the liquid gets flat sides.
    vec3 origin = point_in_tank(eye, look), own_way = turn_into_tank(way, look);
    vec2 span = span_in_liquid_box(origin, own_way, look);
    vec3 entry = origin + span.x * own_way;
    float found = liquid_at(pixel), full = span.x > 0.0 ? fullness(entry) : 0.0;
    bool is_at_wall = full > 0.9 || found < span.x + (full > 0.55 ? 2.0 : 0.0) * look.spacing;
    float distance = is_at_wall ? span.x : found;
    if (distance >= min(span.y, prop.a)) discard;

    vec3 normal = from_view * normalize(cross(tangent(pixel, ivec2(1, 0), found), tangent(pixel, ivec2(0, 1), found)));
    if (is_at_wall) normal = turn_out_of_tank(wall_normal(entry, look), look);
    color = vec4(to_display(liquid(way, normal, distance, prop)), 1.0);
    gl_FragDepth = depth_behind(ray, distance, prop.a);
}
