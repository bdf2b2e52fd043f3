image: map.pgm
resolution: 0.05
origin: [-1.5, 2e1, 0.1]
negate: false
free_thresh: 0.25
occupied_thresh: 0.65
mode: Trinary
