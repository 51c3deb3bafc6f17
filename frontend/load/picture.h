// The console's pictures as PNG: 240x160, each 5-bit channel in the top bits of 8.
#pragma once

#include "base/file.h"
#include "emu/gba.h"

enum { PICTURE_PIXELS = GBA_WIDTH * GBA_HEIGHT, PICTURE_MAX_FILE_SIZE = 4 << 20 };

// A picture of any size. A pixel with bit 15 set is transparent.
typedef struct Image {
    unsigned width, height;
    uint16_t *pixels;
} Image;

bool image_save(const char *path, Image image, Error *error);

// `pixels` is laid out as gba_picture() gives it. The caller frees the result.
Bytes picture_encode(const uint16_t *pixels);
bool picture_save(const char *path, const uint16_t *pixels, Error *error);
// Any PNG of the screen's size; the low three bits of each channel are dropped.
bool picture_load(const char *path, uint16_t pixels[PICTURE_PIXELS], Error *error);
