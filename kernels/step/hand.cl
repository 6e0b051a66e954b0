// The mouse in the liquid. It acts around the line of sight, so it needs no depth.
#include "lib/base.cl"

// From the line of sight, in its radii.
INLINE float3 offset_from(float3 position, const Hand *hand) {
    float3 sight = xyz(hand->sight), offset = position - xyz(hand->point);
    return (offset - dot(offset, sight) * sight) / hand->radius;
}

INLINE float grip_on(float3 position, const Hand *hand) {
    return fmin(2.0f * at_least(1.0f - length_squared(offset_from(position, hand)), 0.0f), 1.0f);
}

INLINE float3 stir(float3 position, float3 velocity, float3 gravity, const Hand *hand) {
    if (hand->pull == 0.0f) return 0.0f;
    // Liquid that is pulled is also lifted and calmed, so that it can be carried.
    float3 carry = hand->pull > 0.0f ? -gravity - 0.25f * hand->quickness * velocity : (float3)(0.0f);
    return grip_on(position, hand) * (carry - hand->pull * offset_from(position, hand));
}
