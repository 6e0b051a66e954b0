// The distance to a shape, in that shape's own frame.
#include "solids/field.cl"

// Two surfaces blend where their distances differ by less than this.
INLINE float blend_width(Surface a, Surface b, float rounding) { return rounding * fmin(1.0f - dot(a.normal, b.normal), 1.0f); }

// The share that `a` has in the blend.
INLINE float share_in_blend(Surface a, Surface b, float rounding) {
    float width = blend_width(a, b, rounding), lead = b.distance - a.distance;
    return fabs(lead) < width ? 0.5f + 0.5f * lead / width : lead >= 0.0f ? 1.0f : 0.0f;
}

// The nearer of two surfaces. Within `rounding` of a corner between them it is a little nearer than
// either, which stands for the second wall and leaves no crease for particles to chatter in.
INLINE Surface nearer(Surface a, Surface b, float rounding) {
    float share = share_in_blend(a, b, rounding), lead = b.distance - a.distance;
    if (share == 1.0f || share == 0.0f) return share == 1.0f ? a : b;
    return (Surface){b.normal + share * (a.normal - b.normal), b.distance - share * (lead + blend_width(a, b, rounding) * (1.0f - share))};
}

// A shape bounded by up to three faces at right angles, given the distance beyond each. A hollow
// one is a wall with no thickness.
INLINE Surface between_faces(Surface a, Surface b, Surface c, bool hollow, float rounding) {
    float3 beyond = a.normal * at_least(a.distance, 0.0f) + b.normal * at_least(b.distance, 0.0f) +
                    c.normal * at_least(c.distance, 0.0f);
    float outside = native_sqrt(length_squared(beyond));
    if (outside > 0.0f) return (Surface){beyond / outside, outside};
    Surface inward = nearer((Surface){-a.normal, -a.distance}, (Surface){-b.normal, -b.distance}, hollow ? rounding : 0.0f);
    inward = nearer(inward, (Surface){-c.normal, -c.distance}, hollow ? rounding : 0.0f);
    return hollow ? inward : (Surface){-inward.normal, -inward.distance};
}

INLINE Surface slab(float3 offset, float3 axis, float half_length) {
    float along = dot(offset, axis);
    return (Surface){along < 0.0f ? -axis : axis, fabs(along) - half_length};
}

INLINE Surface round_face(float3 offset, float radius) {
    float distance = native_sqrt(length_squared(offset));
    return (Surface){distance > 0.0f ? offset / distance : (float3)(0.0f, 1.0f, 0.0f), distance - radius};
}

INLINE Surface surface_of(global const Form *form, float3 point, float rounding, bool exact, const World *world,
                          const Params *params) {
    if (form->kind == FORM_FIELD) return field_surface(point, exact, form, world, params);
    float3 offset = point - xyz(form->middle), size = xyz(form->half_size), axis = xyz(form->axis);
    Surface a, b = {(float3)(0.0f), -NO_SURFACE.distance}, c = b;
    if (form->kind == FORM_BOX) {
        a = slab(offset, (float3)(1.0f, 0.0f, 0.0f), size.x);
        b = slab(offset, (float3)(0.0f, 1.0f, 0.0f), size.y);
        c = slab(offset, (float3)(0.0f, 0.0f, 1.0f), size.z);
    } else {
        // A sphere is a cylinder with no axis.
        a = round_face(offset - dot(offset, axis) * axis, form->radius);
        float of_first_layer = form->radius + (form->hollow ? -0.5f : 0.5f) * params->spacing;
        float curvatures = (form->kind == FORM_CYLINDER ? 1.0f : 2.0f) / at_least(of_first_layer, params->spacing);
        if (rounding > 0.0f) a.distance -= LAYERING * params->spacing * params->spacing * curvatures;
        if (form->kind == FORM_CYLINDER) b = slab(offset, axis, form->half_length);
    }
    return between_faces(a, b, c, form->hollow, rounding);
}

// As `surface_of`, for a solid or drain where it now is, in the tank's frame.
INLINE Surface surface_at(uint solid, float3 point, float rounding, bool exact, const World *world, const Params *params) {
    global const Body *body = &world->bodies[solid];
    if (!is_in_reach(point, body, params)) return NO_SURFACE;
    float4 rotation = quaternion(body->pose.rotation);
    float3 own = rotate_back(rotation, arm_to(point, body->pose.position, body, params));
    Surface surface = surface_of(&world->solids[solid].form, own, rounding, exact, world, params);
    return (Surface){rotate_by(rotation, surface.normal), surface.distance};
}
