// Random pictures get one random update while they are drawn. The console's own frames before, during and
// after it are the oracle: the damage must be the distance from the middle one to the nearer of the others.
// That tests the journal, and that no line which can differ is ever left undrawn.
#include "emu/probe/picture/sprite_load.h"
#include "emu/probe/session.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { BATCHES = 8, TRIALS = 40 };

// A loop that counts, and so is never taken for a wait.
static const uint32_t PROGRAM[64] = {0xE2800001, 0xEAFFFFFD};

static void poke(Gba *gba, uint32_t address, uint32_t value) {
    gba_poke(gba, address, 2, value);
}

// Maps use few tiles and sprites are few, so that many writes reach some lines only, or none.
static uint16_t random_value(uint64_t *seed, uint32_t address) {
    uint16_t value = random_below(seed, 0x10000);
    uint32_t offset = address & 0xFFFFFF;
    if (address >= GBA_OAM)
        return offset % 8 == 0 && random_below(seed, 4) ? PPU_ATTR0_DOUBLE : value;
    if (address >= GBA_VRAM)
        return random_below(seed, 4) ? value & 0xFC07 : value;
    if (address == GBA_IO + PPU_DISPCNT)
        return (value & 0x1F50) | random_below(seed, 6);
    if (address >= GBA_PALETTE || offset < PPU_BG2PA || offset >= PPU_WIN0H)
        return value;
    bool is_scale = offset % 16 == PPU_BG2PA % 16 || offset % 16 == PPU_BG2PD % 16;
    return (is_scale ? 0x100 : 0) + (random_below(seed, 8) ? 0 : value % 0x40);
}

// Windows and mosaic are left alone, since their counters need more than V-blank to forget a change.
static uint32_t random_address(uint64_t *seed) {
    static const uint32_t regions[] = {GBA_IO, GBA_PALETTE, GBA_OAM, GBA_OAM, GBA_VRAM, GBA_VRAM, GBA_VRAM};
    uint32_t region = regions[random_below(seed, COUNT_OF(regions))];
    uint32_t size = region == GBA_IO ? PPU_WIN0H : region == GBA_VRAM ? PPU_VRAM_SIZE : PPU_PALETTE_SIZE;
    uint32_t address = region + 2 * random_below(seed, size / 2);
    return is_display_status(address) ? IO_DISPCNT : address;
}

static void poke_randomly(Gba *gba, uint64_t *seed, uint32_t from, uint32_t size) {
    for (uint32_t address = from; address < from + size; address += 2)
        if (!is_display_status(address))
            poke(gba, address, random_value(seed, address));
}

static void draw_frame(Gba *gba, uint16_t *picture) {
    gba_run_frame(gba);
    memcpy(picture, gba_picture(gba), GBA_PIXELS * sizeof *picture);
}

static void update_under_the_beam(Gba *gba, uint64_t *seed) {
    uint64_t end = gba_frame_end(gba_frame(gba)),
             time = end - GBA_FIRST_VBLANK + random_below(seed, GBA_FIRST_VBLANK);
    for (unsigned count = 1 + random_below(seed, 4); count && time + GBA_LINE_CYCLES < end; count--) {
        gba_run_until(gba, time);
        uint32_t address = random_address(seed);
        poke_randomly(gba, seed, address >> 24 == PPU_VRAM_REGION ? address & ~63U : address,
                      address >> 24 == PPU_VRAM_REGION ? 64 : 2);
        time += random_below(seed, GBA_LINE_CYCLES);
    }
}

static uint32_t score_of(const Findings *findings, FindingKind kind) {
    uint32_t score = 0;
    for (const Finding *finding = findings->list; finding < findings->list + findings->count; finding++)
        score += finding->kind == kind ? finding->damage.score : 0;
    return score;
}

static Gba *random_console(uint64_t *seed) {
    Gba *gba = gba_create(&(GbaConfig){.rom = (const uint8_t *)PROGRAM, .rom_size = sizeof PROGRAM});
    gba_set_output(gba, true, false);
    gba_run_frame(gba);
    poke_randomly(gba, seed, GBA_PALETTE, PPU_PALETTE_SIZE);
    poke_randomly(gba, seed, GBA_VRAM, PPU_VRAM_SIZE);
    return gba;
}

static Session *attach(Gba *gba) {
    return session_create(gba, kept(symbols_create(NULL, 0, true, NULL)), &(SessionOptions){0});
}

LOOP_TEST(the_damage_of_a_tear_is_the_distance_to_the_nearer_whole_picture, 0, BATCHES) {
    static uint16_t old[GBA_PIXELS], shown[GBA_PIXELS], new[GBA_PIXELS];
    uint64_t seed = _i;
    Gba *gba = random_console(&seed);
    unsigned torn = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        poke_randomly(gba, &seed, GBA_OAM, PPU_OAM_SIZE);
        poke_randomly(gba, &seed, GBA_IO, PPU_WIN0H);
        draw_frame(gba, old);
        Session *session = attach(gba);
        update_under_the_beam(gba, &seed);
        draw_frame(gba, shown);
        Result *result = session_finish(session);
        draw_frame(gba, new);
        uint32_t to_old = damage_between(shown, old, 0, GBA_HEIGHT - 1).score,
                 to_new = damage_between(shown, new, 0, GBA_HEIGHT - 1).score;
        uint32_t score = score_of(&result->findings, FINDING_TEAR);
        ck_assert_msg(score == (to_old < to_new ? to_old : to_new),
                      "trial %u: %u, but %u to the old and %u to the new", trial, score, to_old, to_new);
        torn += score > 0;
        result_destroy(result);
    }
    ck_assert_uint_gt(torn, 0);
    gba_destroy(gba);
}

// The sum that predicts an overflow is held against the PPU's own pipeline, run without its limit.
LOOP_TEST(sprite_overflow_finds_all_that_the_limit_hides, 0, BATCHES / 2) {
    static uint16_t limited[GBA_PIXELS], unlimited[GBA_PIXELS];
    uint64_t seed = _i;
    Gba *gba = random_console(&seed);
    unsigned overflows = 0;
    for (unsigned trial = 0; trial < TRIALS / 4; trial++) {
        for (uint32_t offset = 0; offset < PPU_OAM_SIZE; offset += 2)
            poke(gba, GBA_OAM + offset, random_below(&seed, 0x10000));
        poke(gba, IO_DISPCNT, PPU_DISPCNT_OBJ | (random_below(&seed, 2) ? PPU_DISPCNT_HBLANK_FREE : 0));
        Session *session = attach(gba);
        draw_frame(gba, limited);
        Result *result = session_finish(session);
        gba_set_output(gba, false, false);
        gba_ppu(gba)->unlimited_sprites = true;
        gba_ppu(gba)->missed = UINT64_MAX; // no line may be kept from the picture before
        gba_set_output(gba, true, false);
        draw_frame(gba, unlimited);
        gba_ppu(gba)->unlimited_sprites = false;
        uint32_t score = damage_between(limited, unlimited, 0, GBA_HEIGHT - 1).score;
        ck_assert_uint_eq(score_of(&result->findings, FINDING_SPRITE_OVERFLOW), score);
        overflows += score > 0;
        result_destroy(result);
    }
    ck_assert_uint_gt(overflows, 0);
    gba_destroy(gba);
}
