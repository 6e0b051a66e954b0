// The number of a particle that colours it, or that the histogram counts.
#include "observe/sample.cl"

INLINE float field_of(Sample particle, uint field) {
    return field == FIELD_SPEED      ? native_sqrt(length_squared(xyz(particle.velocity)))
           : field == FIELD_PRESSURE ? particle.pressure
                                     : particle.density;
}
