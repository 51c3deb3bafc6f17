#include "emu/probe/damage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNEL_BITS = 5, CHANNEL_MAX = 31, GREY = 0x421, FULL_SCALE = 32768 };

static int channel_of(uint16_t colour, unsigned channel) {
    return colour >> CHANNEL_BITS * channel & CHANNEL_MAX;
}

static inline int colour_distance(uint16_t a, uint16_t b) {
    int red = abs(channel_of(a, 0) - channel_of(b, 0)), green = abs(channel_of(a, 1) - channel_of(b, 1));
    int blue = abs(channel_of(a, 2) - channel_of(b, 2)), most = red > green ? red : green;
    return most > blue ? most : blue;
}

static void add_line(Damage *damage, const uint16_t *shown, const uint16_t *meant, unsigned line) {
    uint16_t pixels = 0, score = 0;
    for (unsigned x = 0; x < GBA_WIDTH; x++) {
        int distance = colour_distance(shown[x], meant[x]);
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
