// On seeded random scenes, following a pixel's facts from one to the next must give the colour that the PPU
// drew.
#include "emu/probe/video/beam.h"
#include "testsuite/ppu/random_values.h"
#include "testsuite/ppu/rig.h"

enum { SEEDS = 40, WRITES_A_FRAME = 300 };

static void set_scene(void) {
    for (uint32_t offset = 0; offset < PPU_VRAM_SIZE; offset += 4)
        poke_word(VRAM + offset, random_pixels());
    for (uint32_t offset = 0; offset < PPU_OAM_SIZE; offset += 2) {
        poke(PALETTE + offset, random_bits());
        poke(OAM + offset, random_oam_value(offset));
    }
    for (uint32_t offset = 0; offset < PPU_REGISTERS_END; offset += 2)
        set(offset, offset == PPU_GREENSWAP ? 0 : random_register_value(offset));
}

// Anything but VRAM, which the test reads afterwards, and the registers that say how pixels are laid out: if
// one of those changes within a tile or a mosaic block, no single address is the pixel's.
static void write_under_beam(Beam *beam) {
    uint32_t offset = below(PPU_OAM_SIZE / 2) * 2, address = below(2) ? PALETTE + offset : OAM + offset;
    uint32_t value = random_oam_value(offset);
    if (below(2)) {
        address = IO + PPU_BG0HOFS + 2 * below((PPU_MOSAIC - PPU_BG0HOFS) / 2);
        value = random_register_value(address - IO);
    }
    beam_run(beam, now);
    write_to(&beam->ppu, now, address, 2, value);
    poke(address, value);
}

static bool entry_leads_to_tile(const PixelFact *entry, const PixelFact *tile) {
    if (entry->kind == FACT_TEXT_ENTRY)
        return ppu_fetch_halfword(ppu, entry->address - VRAM) == entry->value &&
               tile->value == (entry->value & PPU_MAP_TILE);
    return entry->kind != FACT_AFFINE_ENTRY || ppu_read(ppu, entry->address, 1) == tile->value;
}

static bool tile_leads_to_colour(const PixelFact *entry, const PixelFact *tile, const PixelFact *colour) {
    unsigned byte = ppu_read(ppu, tile->byte, 1), index = (colour->address - PALETTE) / 2 % SPRITE_COLOURS;
    if (tile->x == 8)
        return index == byte;
    return index / BANK_COLOURS == entry->value >> 12 && (index % 16 == byte % 16 || index % 16 == byte / 16);
}

// Returns the layer's colour.
static unsigned follow_layer(const PixelFact *facts, size_t at) {
    const PixelFact *entry = &facts[SLOT_ENTRY], *tile = &facts[SLOT_TILE], *colour = &facts[SLOT_COLOUR];
    if (facts[SLOT_LAYER].kind == FACT_FORCED_BLANK)
        return COLOUR_BITS;
    if (tile->x == 16)
        return ppu_read(ppu, tile->byte, 2) & COLOUR_BITS;
    if (facts[SLOT_LAYER].kind != FACT_BACKDROP &&
        !(tile->kind && entry_leads_to_tile(entry, tile) && tile_leads_to_colour(entry, tile, colour)))
        ck_abort_msg("the facts of pixel %zu, %zu do not follow, for kind %u", at % PPU_WIDTH, at / PPU_WIDTH,
                     facts[SLOT_LAYER].kind);
    return colour->value;
}

static unsigned apply_effect(const PixelFact *effect, unsigned top, unsigned second) {
    unsigned weights[2] = {ppu_min(effect->x & 31, 16), ppu_min(effect->x >> 8, 16)}, colour = 0;
    if (effect->kind == FACT_FADE) {
        second = (effect->value >> 6 & 3) == PPU_EFFECT_BRIGHTEN ? COLOUR_BITS : 0;
        weights[1] = weights[0];
        weights[0] = 16 - weights[1];
    }
    for (unsigned shift = 0; shift < 15; shift += 5)
        colour |= ppu_min(((top >> shift & 31) * weights[0] + (second >> shift & 31) * weights[1]) / 16, 31)
                  << shift;
    return colour;
}

static void check_pixel(const DrawnFrame *frame, size_t at) {
    const PixelFact *facts = frame->pixels[at].facts, *layer = &facts[SLOT_LAYER],
                    *effect = &facts[SLOT_EFFECT];
    unsigned colour = follow_layer(facts, at);
    bool is_drawn_alone =
        (layer->kind != FACT_BACKGROUND && layer->kind != FACT_SPRITE) ||
        frame->layers[layer->kind == FACT_SPRITE ? VIDEO_LAYER_SPRITES : layer->owner][at] == colour;
    if (effect->kind)
        colour = apply_effect(effect, colour,
                              effect->kind == FACT_BLEND ? follow_layer(facts + SLOT_SECOND_LAYER, at) : 0);
    if (colour != ppu_picture(ppu)[at] || !is_drawn_alone)
        ck_abort_msg("pixel %zu, %zu has another colour than its facts give", at % PPU_WIDTH, at / PPU_WIDTH);
}

LOOP_TEST(the_facts_of_each_pixel_give_its_colour, 0, SEEDS) {
    random_state = _i;
    start_rig();
    set_scene();
    finish_frame();
    static Beam storage;
    Beam *beam = &storage;
    VideoWrites *writes = calloc(1, sizeof *writes);
    beam->writes = writes;
    beam_begin(beam, ppu, now);
    uint64_t end = now + FRAME;
    while (_i % 2 && (now += 1 + below(2 * FRAME / WRITES_A_FRAME)) < end)
        write_under_beam(beam);
    beam_run(beam, end);
    ppu_run(ppu, end);
    for (size_t at = 0; at < GBA_PIXELS; at++)
        check_pixel(&beam->frame, at);
    free(beam->frame.writes);
    free(writes);
}
