"""Map files for the command, from pictures drawn in text."""

import numpy as np
from matplotlib.image import imsave

GREYS = {".": 254, "@": 0, "?": 205, "+": 147}


def cell_map(path, picture):
    rows = picture.split()
    header = f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n"
    path.write_text(header + "\n".join(rows) + "\n")
    return path


def ros_map(path, picture, resolution=1, origin=(-0.5, -0.5, 0), mode="trinary", image="pgm"):
    """By default, a position is a column and a row counted from the bottom."""
    greys = np.array([[GREYS[cell] for cell in row] for row in picture.split()], np.uint8)
    image = path.with_suffix(f".{image}")
    if image.suffix == ".png":
        imsave(image, np.dstack([greys] * 3))
    else:
        image.write_bytes(b"P5 %d %d 255\n" % greys.shape[::-1] + greys.tobytes())
    path.write_text(
        f"image: {image.name}\nmode: {mode}\nresolution: {resolution}\norigin: {list(origin)}\n"
        "negate: 0\nfree_thresh: 0.196\noccupied_thresh: 0.65\n"
    )
    return path
