#!/usr/bin/env bash
# A parameter sweep: how fast is a dam break after 0.3 s, for each viscosity? It needs `undine` and `jq`.
set -euo pipefail

echo viscosity,rms_speed
for viscosity in 0.001 1 10 100; do
    undine run dam-break --seconds 0.3 --set fluid.spacing=0.04 --set domain.friction=1 \
        --set fluid.viscosity=$viscosity --json | jq --raw-output "\"$viscosity,\(.rms_speed)\""
done
