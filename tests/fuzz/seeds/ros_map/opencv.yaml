%YAML:1.0
---
image: "~/maps/map.pgm"
mode: raw
resolution: 5.0000000000000003e-02
origin: [ -1., 2., 0. ]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
foresim_costs: true
