// The sky, the ground and the materials, for both the water and the traced style. It is written in
// what GLSL and OpenCL C have in common. Light is linear, and a `Look` is `src/render/look.rs`.

#define LIQUID_INDEX 1.333f

// The distance of what a ray never meets.
#define FAR 1e30f

#define SUNLIGHT vec3(1.0f, 0.93f, 0.82f)
#define SKYLIGHT vec3(0.36f, 0.43f, 0.54f)
#define HAZE vec3(0.20f, 0.27f, 0.36f)

FUNCTION vec3 grey(float value) { return vec3(value, value, value); }

FUNCTION float saturated(float value) { return clamp(value, 0.0f, 1.0f); }

// ---- The tank's frame ----

FUNCTION vec3 turn_into_tank(vec3 way, Look look) {
    return vec3(dot(look.tank_x.xyz, way), dot(look.tank_y.xyz, way), dot(look.tank_z.xyz, way));
}

FUNCTION vec3 turn_out_of_tank(vec3 way, Look look) {
    return way.x * look.tank_x.xyz + way.y * look.tank_y.xyz + way.z * look.tank_z.xyz;
}

FUNCTION vec3 point_in_tank(vec3 point, Look look) {
    return turn_into_tank(point, look) + vec3(look.tank_x.w, look.tank_y.w, look.tank_z.w);
}

FUNCTION vec3 point_out_of_tank(vec3 point, Look look) {
    return turn_out_of_tank(point - vec3(look.tank_x.w, look.tank_y.w, look.tank_z.w), look);
}

FUNCTION vec3 reciprocal(vec3 way) { return 1.0f / (way + (2.0f * step(grey(0.0f), way) - 1.0f) * 1e-12f); }

// Where a ray enters and leaves a box. It misses if the first is the greater.
FUNCTION vec2 span_in_box(vec3 origin, vec3 per_way, vec3 low, vec3 high) {
    vec3 a = (low - origin) * per_way, b = (high - origin) * per_way, near = min(a, b), far = max(a, b);
    return vec2(max(near.x, max(near.y, near.z)), min(far.x, min(far.y, far.z)));
}

// Of the box that holds the liquid, for a ray in the tank's frame.
FUNCTION vec2 span_in_liquid_box(vec3 origin, vec3 way, Look look) {
    return span_in_box(origin, reciprocal(way), look.low.xyz, look.high.xyz);
}

// Outward, of that box's face nearest to a point in the tank's frame.
FUNCTION vec3 wall_normal(vec3 point, Look look) {
    vec3 from_middle = point - 0.5f * (look.low.xyz + look.high.xyz);
    vec3 beyond = fabs(from_middle) - 0.5f * (look.high.xyz - look.low.xyz);
    return sign(from_middle) * (beyond.x >= max(beyond.y, beyond.z) ? vec3(1.0f, 0.0f, 0.0f)
                                : beyond.y >= beyond.z              ? vec3(0.0f, 1.0f, 0.0f)
                                                                    : vec3(0.0f, 0.0f, 1.0f));
}

// ---- The sky and the ground ----

// In the map of the sunlight: across and up from 0 to 1, and the depth along the light in scene sizes.
FUNCTION vec3 seen_from_sun(vec3 point, Look look) {
    return vec3(dot(point, look.map_x.xyz) + look.map_x.w, dot(point, look.map_y.xyz) + look.map_y.w,
                dot(point, look.map_z.xyz) + look.map_z.w);
}

// How far that map speaks for a place in it: beyond its rim there is plain sunlight.
FUNCTION float map_presence(vec2 place) {
    vec2 to_rim = 0.5f - fabs(place - 0.5f);
    return saturated(30.0f * min(to_rim.x, to_rim.y) - 0.5f);
}

FUNCTION vec3 sky(vec3 way, Look look) {
    float up = max(way.y, 0.0f), to_sun = max(dot(way, look.sun.xyz), 0.0f);
    vec3 color = mix(vec3(0.85f, 1.25f, 1.7f), vec3(0.1f, 0.34f, 0.95f), sqrt(up));
    vec2 above = 1.5f * way.xz / (up + 0.25f);
    float cloud = sin(2.3f * above.x + 1.7f * sin(1.9f * above.y) + 1.0f) * sin(2.9f * above.y + 1.3f * sin(2.7f * above.x));
    color = mix(color, vec3(3.2f, 3.15f, 3.1f), smoothstep(0.15f, 0.85f, cloud));
    // The sun is drawn larger and dimmer than it is, so that its glints cover whole pixels.
    float glare = 90.0f * exp(350.0f * (to_sun - 1.0f)) + 3.0f * exp(30.0f * (to_sun - 1.0f));
    return mix(HAZE, color + look.sun_strength * glare * SUNLIGHT, smoothstep(0.0f, 0.12f, up));
}

FUNCTION float ground_distance(vec3 origin, vec3 way, Look look) {
    return way.y < -1e-5f && origin.y > look.ground_level - look.spacing ? (look.ground_level - origin.y) / way.y : FAR;
}

// `sunlight` is the share of the sun that reaches the surface.
FUNCTION vec3 daylight(vec3 normal, vec3 sunlight, Look look) {
    return SKYLIGHT * (0.7f + 0.3f * normal.y) + look.sun_strength * max(dot(normal, look.sun.xyz), 0.0f) * SUNLIGHT * sunlight;
}

// Tiles, pale under the tank. `blur` is the width on the ground that a pixel covers.
FUNCTION vec3 ground(vec3 point, float blur, vec3 sunlight, Look look) {
    vec2 tile = (point.xz - look.footprint.xy) / look.tile;
    float width = blur / look.tile + 0.002f, clear = saturated(1.3f - 3.0f * width);
    vec2 to_joint = 0.5f - fabs(tile - floor(tile) - 0.5f);
    float joint = saturated(0.5f + (0.02f - min(to_joint.x, to_joint.y)) / width) * min(0.04f / width, 1.0f);
    vec2 wave = clamp((0.5f - fabs(2.0f * (0.5f * tile + 0.25f - floor(0.5f * tile + 0.25f)) - 1.0f)) / width, -0.5f, 0.5f);
    float pattern = 1.0f + clear * (0.36f * wave.x * wave.y - 0.3f * joint);

    vec2 outside = max(look.footprint.xy - point.xz, point.xz - look.footprint.zw);
    float under_tank = saturated(0.5f - max(outside.x, outside.y) / (blur + 1e-12f));
    vec3 paint = mix(vec3(0.105f, 0.115f, 0.13f), vec3(0.31f, 0.31f, 0.29f), under_tank);
    vec2 beyond = max(outside, 0.0f) / look.extent;
    float far = dot(beyond, beyond);
    vec3 lit = pattern * paint * daylight(vec3(0.0f, 1.0f, 0.0f), sunlight, look) * (0.35f + 0.65f / (1.0f + 5.0f * far));
    return mix(lit, HAZE, far / (far + 60.0f));
}

// ---- Materials ----

// `paint` is sRGB, and the normal faces the ray.
FUNCTION vec3 solid(vec3 paint, vec3 normal, vec3 way, vec3 sunlight, Look look) {
    float gloss = pow(max(dot(normal, normalize(look.sun.xyz - way)), 0.0f), 60.0f);
    // Light from the viewer's side shows the shape of faces that the sun does not reach.
    float fill = 0.03f - 0.22f * dot(normal, way);
    return 0.75f * pow(paint, grey(2.2f)) * (daylight(normal, sunlight, look) + fill) + 0.25f * gloss * look.sun_strength * sunlight;
}

// A ray at the liquid's surface.
STRUCT(Split, vec3 reflected; vec3 refracted; float reflectance;)

// By Snell's law and Fresnel's equations. The normal faces the ray.
FUNCTION Split split(vec3 way, vec3 normal, bool from_liquid) {
    float ratio = from_liquid ? LIQUID_INDEX : 1.0f / LIQUID_INDEX, incident = saturated(-dot(way, normal));
    float through = sqrt(max(1.0f - ratio * ratio * (1.0f - incident * incident), 0.0f));
    float s = (ratio * incident - through) / (ratio * incident + through + 1e-9f);
    float p = (incident - ratio * through) / (incident + ratio * through + 1e-9f);
    Split parts;
    parts.reflected = way + 2.0f * incident * normal;
    parts.refracted = ratio * way + (ratio * incident - through) * normal;
    parts.reflectance = 0.5f * (s * s + p * p);
    return parts;
}

// Beer and Lambert's law.
FUNCTION vec3 transmittance(float length_in_liquid, vec3 absorption) { return exp(-length_in_liquid * absorption); }

// The daylight that the liquid scatters into a ray along that length. It has the colour of a path
// of about the depth that it comes from.
FUNCTION vec3 glow(float length_in_liquid, vec3 absorption, Look look) {
    vec3 body = 0.5f * transmittance(0.7f / look.turbidity, absorption);
    return body * (1.0f - exp(-length_in_liquid * look.turbidity)) * (SKYLIGHT + 0.4f * look.sun_strength * SUNLIGHT);
}
