// The wall model. A particle near a wall also meets the mirror image of each neighbour and of
// itself (Libersky et al. 1993), with the same pressure and the mirrored velocity. It is cheaper to
// mirror the particle than its neighbours, and an image in range has its original in range, so
// walls need no particles and no search of their own. This file has the tank's flat walls, and
// `solids/mirror.cl` the same model for any shape.
#include "lib/base.cl"

// In spacings: each particle is stopped at a distance between these from a wall.
#define LEAST_MARGIN 0.2f
#define MOST_MARGIN 0.3f

// The walls within h of a particle: at most one an axis, as the tank is at least 2h wide.
typedef struct {
    uint axes;      // Bit 0 for x, 1 for y, 2 for z.
    float3 beyond;  // The particle's coordinates beyond them.
} Walls;

// The particle as seen in some of its walls.
typedef struct {
    float3 position;
    float3 flip;  // Takes a vector into the mirror, or back.
    float3 slip;  // Scales a neighbour's velocity: along a wall, from 1 (free slip) to −1 (no slip).
} Image;

INLINE Walls walls_near(float3 point, const Params *params) {
    float3 low = xyz(params->wall_min), high = xyz(params->wall_max);
    float3 to_wall = (point - low < high - point ? low : high) - point;
    int3 near = (to_wall * to_wall < params->h * params->h) & (int3)(1, 2, 4);
    return (Walls){near.x | near.y | near.z, point + 2.0f * to_wall};
}

INLINE Image unmirrored(float3 point) { return (Image){point, (float3)(1.0f), (float3)(1.0f)}; }

INLINE bool is_mirrored(Image image) { return image.flip.x + image.flip.y + image.flip.z < 3.0f; }

// `mirrors` steps through the subsets of the walls: up to 7 images in a corner.
INLINE bool next_image(uint *mirrors, Image *image, float3 point, const Params *params) {
    Walls walls = walls_near(point, params);
    int3 mirrored;
    // An image beyond an edge may be out of reach of the whole tank.
    do {
        *mirrors = (*mirrors - walls.axes) & walls.axes;
        mirrored = ((int3)(*mirrors) & (int3)(1, 2, 4)) != 0;
    } while (length_squared(mirrored ? walls.beyond - point : (float3)(0.0f)) >= 4.0f * params->h * params->h);
    float3 along = mirrored ? (float3)(1.0f - 2.0f * params->friction) : (float3)(1.0f);
    *image = (Image){mirrored ? walls.beyond : point, mirrored ? (float3)(-1.0f) : (float3)(1.0f), along.yzx * along.zxy};
    return *mirrors != 0;
}

#define FOR_EACH_IMAGE(point, params, image) \
    uint mirrors = 0;                        \
    for (Image image; next_image(&mirrors, &image, point, params);)

#define FOR_ITSELF_AND_EACH_IMAGE(point, params, image) \
    uint mirrors = 0;                                   \
    Image image = unmirrored(point);                    \
    for (bool more_images = true; more_images; more_images = next_image(&mirrors, &image, point, params))

// Takes a point that crossed a periodic face to the other side, and holds it `margin` off the walls.
INLINE float3 into_tank(float3 point, float margin, const Params *params) {
    float3 low = xyz(params->wall_min) + margin, high = xyz(params->wall_max) - margin;
    point -= periodic_laps(point, params);
    // In this order even a NaN ends up finite.
    return point > high ? high : point > low ? point : low;
}

// Pressure keeps the liquid half a spacing off a wall; only spray and hard impacts come this near.
// The margin differs by particle, so that two that are driven into a corner do not merge for ever.
INLINE float contact_margin(uint id, const Params *params) {
    return params->spacing * (LEAST_MARGIN + (MOST_MARGIN - LEAST_MARGIN) * 0x1p-24f * (float)((id * 2654435769u) >> 8));
}

// Stops a particle that has reached a wall, and returns its velocity after the impact.
INLINE float3 collide(float3 *point, float3 velocity, float margin, const Params *params) {
    float3 held = into_tank(*point, margin, params);
    int3 hit = ((held - *point) * velocity < 0.0f) & ~PERIODIC;
    *point = held;
    return hit ? (params->speed_loss - 1.0f) * velocity : velocity;
}
