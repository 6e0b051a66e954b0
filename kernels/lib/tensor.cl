// Symmetric 3×3 matrices.
#include "lib/lanes.cl"

typedef struct {
    float3 diagonal;
    float3 across;  // yz, xz, xy
} Tensor;

typedef struct {
    Lanes3 diagonal, across;
} TensorLanes;

#define NO_TENSOR ((Tensor){(float3)(0.0f), (float3)(0.0f)})

INLINE Tensor scaled(Tensor m, float factor) { return (Tensor){factor * m.diagonal, factor * m.across}; }

INLINE float3 applied(Tensor m, float3 v) { return m.diagonal * v + m.across.zxy * v.yzx + m.across.yzx * v.zxy; }

// The inverse, times the determinant.
INLINE Tensor adjugate(Tensor m) {
    return (Tensor){m.diagonal.yzx * m.diagonal.zxy - m.across * m.across, m.across.yzx * m.across.zxy - m.diagonal * m.across};
}

// The determinant of a matrix whose eigenvalues all have this value.
INLINE float to_the_dimensions(float value) { return DIMENSIONS == 3 ? value * value * value : value * value; }

INLINE float determinant(Tensor m) {
    Tensor minors = adjugate(m);
    return m.diagonal.x * minors.diagonal.x + m.across.z * minors.across.z + m.across.y * minors.across.y;
}

// sum + m · v
INLINE Lanes3 add_applied(Lanes3 sum, TensorLanes m, Lanes3 v) {
    return (Lanes3){sum.x + m.diagonal.x * v.x + m.across.z * v.y + m.across.y * v.z,
                    sum.y + m.across.z * v.x + m.diagonal.y * v.y + m.across.x * v.z,
                    sum.z + m.across.y * v.x + m.across.x * v.y + m.diagonal.z * v.z};
}

// sum + weight · v ⊗ v
INLINE TensorLanes add_outer(TensorLanes sum, lanes weight, Lanes3 v) {
    Lanes3 w = {weight * v.x, weight * v.y, weight * v.z};
    return (TensorLanes){{sum.diagonal.x + w.x * v.x, sum.diagonal.y + w.y * v.y, sum.diagonal.z + w.z * v.z},
                         {sum.across.x + w.y * v.z, sum.across.y + w.x * v.z, sum.across.z + w.x * v.y}};
}
