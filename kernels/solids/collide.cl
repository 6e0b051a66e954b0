// Keeps particles out of solids, however thin and however fast. Pressure does that for the bulk;
// this is for spray and hard impacts.
#include "solids/forms.cl"
#include "solids/impulses.cl"

#define MAX_STRIDES 12

INLINE void rebound(float3 *velocity, float3 normal, const Params *params) {
    *velocity += (2.0f - params->speed_loss) * at_least(-dot(*velocity, normal), 0.0f) * normal;
}

// Walks from `from` toward `to` in the shape's frame, sliding along what is in the way. No stride is
// as long as the distance to the nearest surface, so none can cross it. `velocity`, relative to the
// solid, rebounds from each surface that is met. Returns the last of their normals, or zero.
// The solid makes the small `turn` meanwhile, and `velocity` stays in its frame at the start. A normal that did not turn
// with it would let a round solid that spins drag the liquid round.
INLINE float3 walk(float3 from, float3 *to, float3 *velocity, float3 turn, float margin, global const Form *form, const World *world,
                   const Params *params) {
    float3 start = from, path = *to - from, left = path, hit = 0.0f;
    for (int stride = 0; stride < MAX_STRIDES; stride++) {
        Surface surface = surface_of(form, from, 0.0f, false, world, params);
        // Only a particle that something has squeezed in lies this deep. It goes straight out.
        // A field's distance is rounded: in a corner it falls short as the normal does.
        float rounded_off = 0.5f * CORNER_ROUNDING * params->spacing * (1.0f - length_squared(surface.normal));
        bool is_buried = surface.distance < (form->kind == FORM_FIELD ? -margin - rounded_off : 0.01f * margin);
        if (is_buried) {
            *to = from + surface.normal * fmin(margin - surface.distance, params->max_move);
            rebound(velocity, surface.normal, params);
            return surface.normal;
        }
        if (form->kind == FORM_FIELD) surface = nearest_triangle(from, form, world, params);
        float short_by = margin - surface.distance - dot(left, surface.normal);
        if (short_by > 0.0f && length_squared(surface.normal) > 0.0f) {
            left += short_by * surface.normal;
            hit = surface.normal;
            float done = saturated(dot(from - start, path) / (length_squared(path) + 1e-30f));
            rebound(velocity, unit(hit + done * cross(turn, hit)), params);
        }
        float length = native_sqrt(length_squared(left)), safe = 0.9f * surface.distance;
        float3 move = length <= safe ? left : left * (safe / length);
        from += move;
        left -= move;
        // In a corner, giving way to one wall may lead into the next: look once more.
        if (length <= safe && (short_by <= 0.02f * margin || length_squared(surface.normal) == 0.0f)) break;
    }
    *to = from;
    return hit;
}

// `before` is where the particle was when the solids had their last pose.
INLINE void collide_with_solids(uint particle, float3 before, float3 *point, float3 *velocity, float mass, float margin,
                                const World *world, const Params *params) {
    margin = fmin(margin, 0.85f * params->field_reach);
    for (uint solid = 0; solid < params->solid_count; solid++) {
        global const Body *body = &world->bodies[solid];
        if (!is_in_reach(*point, body, params)) continue;
        float4 rotation = quaternion(body->pose.rotation);
        float3 arm = arm_to(*point, body->pose.position, body, params);
        float3 last_arm = arm + (before - *point) + xyz(body->last_move);
        float3 wanted = rotate_back(rotation, arm), reached = wanted;
        float4 last_rotation = quaternion(body->last_rotation), turned = compose((float4)(-last_rotation.xyz, last_rotation.w), rotation);
        float3 relative = rotate_back(last_rotation, *velocity - velocity_at(body->pose, arm)), rebounded = relative;
        float3 normal = walk(rotate_back(last_rotation, last_arm), &reached, &rebounded, 2.0f * turned.w * turned.xyz, margin,
                             &world->solids[solid].form, world, params);
        // Far from any surface the walk only adds rounding, which would keep still water astir.
        if (length_squared(normal) == 0.0f && length_squared(reached - wanted) < 1e-4f * margin * margin) continue;
        *point += rotate_by(rotation, reached - wanted);
        float3 change = rotate_by(last_rotation, rebounded - relative);
        *velocity += change;
        if (length_squared(change) > 0.0f)
            push_back(solid, particle, *point, mass * change, rotate_by(rotation, normal), mass, 0.0f, world, params);
    }
}
