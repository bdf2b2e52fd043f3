/* Decoding an image file, to grey for a ROS map or to colour. */
#ifndef FF_FORMATS_IMAGE_FILE_H
#define FF_FORMATS_IMAGE_FILE_H

#include "formats/report.h"

#define FF_CANNOT_HOLD(width, height)                                                              \
    FF_MALFORMED("is cut short: it cannot hold the %ux%u pixels that it claims",                   \
                 (unsigned)(width), (unsigned)(height))

enum {
    FF_GREY_CHANNELS = 2, /* Grey and alpha. */
    FF_RGB_CHANNELS = 3,
    FF_MAX_IMAGE_MEBIBYTES = 1024
};

typedef struct ff_image_file {
    uint32_t channels; /* The caller's choice: FF_GREY_CHANNELS or FF_RGB_CHANNELS. */
    uint32_t width, height;
    uint8_t *pixels; /* [height][width][channels], from the top. */
    void (*release)(void *pixels);
} ff_image_file;

/* Netpbm, PNG, BMP or JPEG, told apart by content. Close the image even after an error. */
foresim_status ff_image_file_read(const char *path, ff_image_file *image);
void ff_image_file_close(const ff_image_file *image);

/* stb_image ignores checksums, and takes memory for all that a header claims before it reads on. */
foresim_status ff_png_check(const uint8_t *bytes, size_t size);

/* stb_image reads no ASCII Netpbm, ignores the largest value, and takes a cut file for whole. */
foresim_status ff_netpbm_decode(const uint8_t *bytes, size_t size, ff_image_file *image);

foresim_status ff_jpeg_decode(const uint8_t *bytes, size_t size, ff_image_file *image);

#endif
