// How much harm a fault did to the picture or the sound, and the pixels or samples that prove it.
#pragma once

#include "emu/gba.h"

enum { GBA_PIXELS = GBA_WIDTH * GBA_HEIGHT, PAIR_CYCLES = GBA_CYCLES_PER_SECOND / GBA_SAMPLE_RATE };

// All zero if nothing was harmed. A finding fills the half that belongs to its family.
typedef struct Damage {
    // How the frame as shown differs from the frame as meant.
    uint32_t pixels;
    uint32_t score; // the sum of each pixel's largest channel difference, which is 0 to 31
    uint16_t lines; // those with a wrong pixel, from `first_line` to `last_line`
    uint16_t first_line, last_line;

    uint32_t samples; // that were wrong or missing, at the rate of their source
    uint32_t cycles;  // how long they lasted
    uint32_t peak;    // the greatest error among them, where 32,768 is the output's full scale
} Damage;

// One frame twice, laid out as gba_picture() gives it.
typedef struct PicturePair {
    uint16_t shown[GBA_PIXELS], meant[GBA_PIXELS];
} PicturePair;

// The console's output around a fault, as left and right pairs at GBA_SAMPLE_RATE.
typedef struct SoundClip {
    uint64_t time; // of the first pair
    size_t pairs;
    size_t bad_from, bad_until; // the pairs that the fault covers
    int16_t samples[];
} SoundClip;

// Compares lines `first` to `last` of two pictures.
Damage damage_between(const uint16_t *shown, const uint16_t *meant, unsigned first, unsigned last);
// The frame as shown, dimmed to grey, with each wrong pixel in red: the brighter, the more it is wrong.
void damage_draw_difference(const PicturePair *pictures, uint16_t difference[GBA_PIXELS]);
// `peak` in decibels of full scale.
double damage_peak_db(const Damage *damage);
