#include "frontend/load/picture.h"

#include "base/memory.h"
#include "base/output.h"

#include <png.h>
#include <stdlib.h>

enum { CHANNELS = 3, CHANNEL_BITS = 5, CHANNEL_MASK = 31, UNUSED_BITS = 8 - CHANNEL_BITS };

Bytes picture_encode(const uint16_t *pixels) {
    uint8_t *rgb = memory_allocate(PICTURE_PIXELS, CHANNELS);
    for (size_t i = 0; i < PICTURE_PIXELS; i++)
        for (unsigned channel = 0; channel < CHANNELS; channel++)
            rgb[i * CHANNELS + channel] = (pixels[i] >> channel * CHANNEL_BITS & CHANNEL_MASK) << UNUSED_BITS;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = GBA_WIDTH, .height = GBA_HEIGHT, .format = PNG_FORMAT_RGB};
    Bytes png = bytes_allocate(PNG_IMAGE_PNG_SIZE_MAX(image));
    memory_check(png_image_write_to_memory(&image, png.data, &png.size, 0, rgb, 0, NULL) ? png.data : NULL);
    free(rgb);
    return png;
}

bool picture_save(const char *path, const uint16_t *pixels, Error *error) {
    Bytes png = picture_encode(pixels);
    bool saved = output_write(path, OUTPUT_PNG, png.data, png.size, error);
    bytes_free(&png);
    return saved;
}

static bool decode(const char *path, Bytes png, png_image *image, uint8_t *rgb, Error *error) {
    bool readable = png_image_begin_read_from_memory(image, png.data, png.size);
    if (readable && (image->width != GBA_WIDTH || image->height != GBA_HEIGHT))
        return error_set(error, "%s: is %ux%u, and the screen is %dx%d", path, image->width, image->height,
                         GBA_WIDTH, GBA_HEIGHT);
    image->format = PNG_FORMAT_RGB;
    return (readable && png_image_finish_read(image, NULL, rgb, 0, NULL)) ||
           error_set(error, "%s: cannot read as PNG: %s", path, image->message);
}

bool picture_load(const char *path, uint16_t pixels[PICTURE_PIXELS], Error *error) {
    Bytes png;
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *rgb = memory_allocate(PICTURE_PIXELS, CHANNELS);
    bool loaded =
        file_read(path, PICTURE_MAX_FILE_SIZE, &png, error) && decode(path, png, &image, rgb, error);
    for (size_t i = 0; i < PICTURE_PIXELS; i++) {
        pixels[i] = 0;
        for (unsigned channel = 0; channel < CHANNELS; channel++)
            pixels[i] |= rgb[i * CHANNELS + channel] >> UNUSED_BITS << channel * CHANNEL_BITS;
    }
    png_image_free(&image);
    bytes_free(&png);
    free(rgb);
    return loaded;
}
