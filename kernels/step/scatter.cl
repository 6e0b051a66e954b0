// A perfect lattice that the flow stretches has no reason to buckle one way or another. It holds until its
// density has risen by some percent, and then collapses at the cost of the flow's energy. So the first step makes it imperfect.
#include "lib/random.cl"

// The side of the cube within which each particle is moved, in spacings. A stiff liquid buckles sooner, and gets less:
// the squeeze that this gives it must hold next to no energy.
#define SCATTER fmin(0.07f * native_sqrt(params.specific_energy / params.k), 0.008f)

kernel void scatter_lattice(const Params params, global const Status *status, global const uint *restrict id, global float4 *restrict position) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    uint seed = id[i] * 2654435769u;
    position[i].xyz += SCATTER * params.spacing * random_offset(&seed);
}
