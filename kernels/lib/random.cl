// Random numbers that are the same in every run.
#include "lib/base.cl"

// The PCG hash (Jarzynski & Olano 2020), as a number from 0 to 1.
INLINE float random(uint *seed) {
    *seed = *seed * 747796405u + 2891336453u;
    uint word = ((*seed >> ((*seed >> 28) + 4)) ^ *seed) * 277803737u;
    return (float)(((word >> 22) ^ word) >> 8) * 0x1p-24f;
}

// Within a cube of side 1 around 0.
INLINE float3 random_offset(uint *seed) {
    float x = random(seed), y = random(seed), z = random(seed);
    return (float3)(x, y, z) - 0.5f;
}
