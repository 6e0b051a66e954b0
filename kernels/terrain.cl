// Hills from octaves of gradient noise (Perlin 2002).

// Mixes the bits of a lattice point, as MurmurHash3's last step does.
static uint scramble(int x, int y, uint seed) {
    uint bits = (uint)x * 0x9e3779b1u ^ (uint)y * 0x85ebca77u ^ seed * 0xc2b2ae3du;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return bits ^ bits >> 16;
}

// Between −1 and 1.
static float perlin(float2 point, uint seed) {
    float2 corner = floor(point), inside = point - corner;
    float2 fade = inside * inside * inside * (inside * (6.0f * inside - 15.0f) + 10.0f);
    float sum = 0.0f;
    for (int n = 0; n < 4; n++) {
        float2 step = (float2)(n & 1, n >> 1), share = 1.0f - step + (2.0f * step - 1.0f) * fade;
        float angle = scramble((int)corner.x + (n & 1), (int)corner.y + (n >> 1), seed) * (2.0f * M_PI_F * 0x1p-32f);
        sum += share.x * share.y * dot((float2)(cos(angle), sin(angle)), inside - step);
    }
    return M_SQRT2_F * sum;
}

// Heights from 0 to 1 on a grid whose first point and pitch are in wavelengths.
kernel void raise_hills(float first_x, float first_z, float pitch_x, float pitch_z, uint columns, uint count,
                        uint seed, uint octaves, float roughness, global float *heights) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float2 point = (float2)(first_x + pitch_x * (i % columns), first_z + pitch_z * (i / columns));
    float sum = 0.0f, power = 0.0f, amplitude = 1.0f;
    for (uint octave = 0; octave < octaves; octave++, amplitude *= roughness) {
        // Noise is 0 at its lattice points, so each octave's lattice is shifted.
        sum += amplitude * perlin(point * (float)(1u << octave) + 0.37f * (octave + 1), seed * 16 + octave);
        power += amplitude * amplitude;
    }
    // Noise seldom nears its bounds. This stretches the usual values over most of the height.
    heights[i] = 0.5f + 0.49f * tanh(1.6f * sum * rsqrt(power));
}
