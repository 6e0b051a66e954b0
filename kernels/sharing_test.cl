// Fills a shared buffer with values that the host can tell GL to expect.
kernel void probe(float round, uint count, global float4 *vertices) {
    uint i = get_global_id(0);
    if (i < count) vertices[i] = (float4)(i, round, 0.5f, 1.0f) * 0x1p-10f;
}
