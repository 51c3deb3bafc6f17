#include "emu/probe/damage.h"

#include <math.h>
#include <string.h>

enum { CHANNEL_BITS = 5, CHANNEL_MAX = 31, GREY = 0x421, FULL_SCALE = 32768 };

// These keep to 16 bits, so that the compiler can compare a whole vector of pixels at a time.
static inline int16_t channel_of(uint16_t colour, unsigned channel) {
    return (int16_t)(colour >> CHANNEL_BITS * channel & CHANNEL_MAX);
}

static inline int16_t larger(int16_t a, int16_t b) {
    return (int16_t)(a > b ? a : b);
}

static inline int16_t channel_distance(uint16_t a, uint16_t b, unsigned channel) {
    int16_t difference = (int16_t)(channel_of(a, channel) - channel_of(b, channel));
    return larger(difference, (int16_t)-difference);
}

static inline int16_t colour_distance(uint16_t a, uint16_t b) {
    return larger(larger(channel_distance(a, b, 0), channel_distance(a, b, 1)), channel_distance(a, b, 2));
}

static void add_line(Damage *damage, const uint16_t *shown, const uint16_t *meant, unsigned line) {
    uint16_t pixels = 0, score = 0;
    for (unsigned x = 0; x < GBA_WIDTH; x++) {
        int16_t distance = colour_distance(shown[x], meant[x]);
        pixels += distance != 0;
        score += distance;
    }
    if (!pixels)
        return;
    damage->pixels += pixels;
    damage->score += score;
    damage->first_line = damage->lines++ ? damage->first_line : line;
    damage->last_line = line;
}

Damage damage_between(const uint16_t *shown, const uint16_t *meant, unsigned first, unsigned last) {
    Damage damage = {0};
    for (unsigned line = first; line <= last; line++)
        if (memcmp(shown + line * GBA_WIDTH, meant + line * GBA_WIDTH, GBA_WIDTH * sizeof *shown) != 0)
            add_line(&damage, shown + line * GBA_WIDTH, meant + line * GBA_WIDTH, line);
    return damage;
}

void damage_draw_difference(const PicturePair *pictures, uint16_t difference[GBA_PIXELS]) {
    for (unsigned i = 0; i < GBA_PIXELS; i++) {
        uint16_t shown = pictures->shown[i];
        int distance = colour_distance(shown, pictures->meant[i]);
        int dimmed = (channel_of(shown, 0) + channel_of(shown, 1) + channel_of(shown, 2)) / 9;
        difference[i] = distance ? CHANNEL_MAX - (CHANNEL_MAX - distance) / 3 : dimmed * GREY;
    }
}

double damage_peak_db(const Damage *damage) {
    return 20 * log10((damage->peak ? damage->peak : 1) / (double)FULL_SCALE);
}
