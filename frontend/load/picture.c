#include "frontend/load/picture.h"

#include "base/memory.h"
#include "base/output.h"

#include <png.h>
#include <stdlib.h>

enum { CHANNELS = 3, CHANNEL_BITS = 5, CHANNEL_MASK = 31, UNUSED_BITS = 8 - CHANNEL_BITS };
enum { TRANSPARENT = 1 << CHANNELS * CHANNEL_BITS };

// The caller frees the result.
static Bytes image_encode(Image image) {
    size_t count = (size_t)image.width * image.height;
    bool opaque = true;
    for (size_t i = 0; i < count; i++)
        opaque &= image.pixels[i] < TRANSPARENT;
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = image.width,
                        .height = image.height,
                        .format = opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA};
    uint8_t *bytes = memory_allocate(count, CHANNELS + !opaque), *next = bytes;
    for (size_t i = 0; i < count; i++) {
        for (unsigned channel = 0; channel < CHANNELS; channel++)
            *next++ = (image.pixels[i] >> channel * CHANNEL_BITS & CHANNEL_MASK) << UNUSED_BITS;
        if (!opaque)
            *next++ = image.pixels[i] < TRANSPARENT ? UINT8_MAX : 0;
    }
    Bytes png = bytes_allocate(PNG_IMAGE_PNG_SIZE_MAX(header));
    memory_check(png_image_write_to_memory(&header, png.data, &png.size, 0, bytes, 0, NULL) ? png.data
                                                                                            : NULL);
    free(bytes);
    return png;
}

bool image_save(const char *path, Image image, Error *error) {
    Bytes png = image_encode(image);
    bool saved = output_write(path, OUTPUT_PNG, png.data, png.size, error);
    bytes_free(&png);
    return saved;
}

Bytes picture_encode(const uint16_t *pixels) {
    return image_encode((Image){GBA_WIDTH, GBA_HEIGHT, (uint16_t *)pixels});
}

bool picture_save(const char *path, const uint16_t *pixels, Error *error) {
    return image_save(path, (Image){GBA_WIDTH, GBA_HEIGHT, (uint16_t *)pixels}, error);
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
