/* The image of a ROS map. */
#ifndef FF_FORMATS_GREY_IMAGE_H
#define FF_FORMATS_GREY_IMAGE_H

#include "formats/report.h"

#define FF_CANNOT_HOLD(width, height)                                                              \
    FF_MALFORMED("is cut short: it cannot hold the %ux%u pixels that it claims",                   \
                 (unsigned)(width), (unsigned)(height))

enum {
    FF_GREY_CHANNELS = 2
};

typedef struct ff_grey_image {
    uint32_t width, height;
    uint8_t *pixels; /* [height][width][grey, alpha], from the top. */
    void (*release)(void *pixels);
} ff_grey_image;

/* Netpbm, PNG, BMP or JPEG, told apart by content. Close the image even after an error. */
foresim_status ff_grey_image_read(const char *path, ff_grey_image *image);
void ff_grey_image_close(const ff_grey_image *image);

/* stb_image ignores checksums, and takes memory for all that a header claims before it reads on. */
foresim_status ff_png_check(const uint8_t *bytes, size_t size);

/* stb_image reads no ASCII Netpbm, ignores the largest value, and takes a cut file for whole. */
foresim_status ff_netpbm_decode(const uint8_t *bytes, size_t size, ff_grey_image *image);

foresim_status ff_jpeg_decode(const uint8_t *bytes, size_t size, ff_grey_image *image);

#endif
