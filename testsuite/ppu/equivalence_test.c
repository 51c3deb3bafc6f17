// Seeded random scenes and writes, run lazily and compared with a PPU that is stepped a few cycles at a time.
#include "ppu/glance.h"
#include "ppu/usage.h"
#include "testsuite/ppu/random_values.h"
#include "testsuite/ppu/rig.h"

enum { SEEDS = 24, FRAMES = 6, MAX_BLOCK = 96 };

// STEPPED never draws a whole tile or line at once, never reuses one, and has the portable painter.
enum { LAZY, LAZY_PORTABLE, STEPPED, BLIND, TWINS };

static Ppu *twins[TWINS];

static void write_all(uint32_t address, unsigned size, uint32_t value) {
    for (unsigned twin = 0; twin < TWINS; twin++)
        write_to(twins[twin], now, address, size, value);
}

static void write_register(void) {
    uint32_t offset = below(4) ? below(PPU_REGISTERS_END / 2) * 2 : below(2) * (PPU_BG0HOFS + 4 * below(4));
    write_all(IO + offset, 2, random_register_value(offset));
}

static void write_block(uint32_t address) {
    uint8_t bytes[MAX_BLOCK];
    uint32_t size = ppu_min(2 + below(MAX_BLOCK / 2) * 2, 0x400 - address % 0x400);
    for (uint32_t done = 0; done < size; done++)
        bytes[done] = random_bits();
    for (unsigned twin = 0; twin < TWINS; twin++) {
        for (uint32_t done = 0; twin == STEPPED && done < size; done += 2)
            ppu_write(twins[twin], now, address + done, 2, ppu_load(bytes + done, 2));
        if (twin != STEPPED)
            ppu_write_block(twins[twin], now, address, bytes, size);
    }
}

// Something that a background is about to read, or has just read.
static uint32_t address_in_use(void) {
    const Ppu *stepped = twins[STEPPED];
    unsigned bg = below(4);
    if (ppu_kind(stepped, bg) == PPU_KIND_BITMAP)
        return (ppu_bitmap_rows(stepped, stepped->canvas.cursor[0]).begin + below(PPU_WIDTH)) & ~1U;
    PpuTextRow row = ppu_text_row(stepped, &stepped->raster, bg);
    uint32_t entry = ppu_entry_offset(&row, now % PPU_LINE_CYCLES / PPU_TILE_CYCLES - below(4));
    return below(2) ? entry : ppu_tile_row_offset(&row, ppu_fetch_halfword(stepped, entry)) + 2 * below(4);
}

static uint32_t random_address(unsigned port) {
    static const uint32_t bases[] = {PALETTE, VRAM, OBJ_VRAM, OAM},
                          sizes[] = {0x400, 0x14000, 0x10000, 0x400};
    if (port == PPU_PORT_BG_VRAM && below(2))
        return VRAM + address_in_use();
    return bases[port] + below(sizes[port] / 2) * 2;
}

static void write_memory(unsigned port) {
    uint32_t address = random_address(port);
    if (!below(4))
        write_block(address);
    else
        write_all(address, 1 << below(3), port == PPU_PORT_OAM ? random_oam_value(address) : random_pixels());
}

static void set_scene(void) {
    for (uint32_t offset = 0; offset < PPU_VRAM_SIZE; offset += 4)
        write_all(VRAM + offset, 4, random_pixels());
    unsigned sprites = below(2) ? PPU_SPRITES : below(24);
    for (uint32_t offset = 0; offset < PPU_OAM_SIZE; offset += 2) {
        write_all(PALETTE + offset, 2, random_bits());
        write_all(OAM + offset, 2,
                  offset % 8 || offset / 8 < sprites ? random_oam_value(offset) : PPU_ATTR0_DOUBLE);
    }
    for (uint32_t offset = below(PPU_SPRITES * 2) * 8; offset < PPU_OAM_SIZE; offset += 4)
        write_all(OAM + offset, 4, ppu_read(twins[LAZY], OAM + offset - 8, 4));
    for (uint32_t offset = 0; offset < PPU_REGISTERS_END; offset += 2)
        write_all(IO + offset, 2, random_register_value(offset));
}

static void advance_to(uint64_t time) {
    while (now < time) {
        now += ppu_min(1 + below(24), time - now);
        ppu_run(twins[STEPPED], now);
    }
}

// The stepped twin is asked afresh, so that what the others remember is checked.
static void compare_stalls(void) {
    uint32_t address = random_address(below(PPU_PORTS));
    twins[STEPPED]->palette_reads.valid = twins[STEPPED]->scout.valid = false;
    unsigned expected = ppu_find_stall(twins[STEPPED], now, ppu_port(twins[STEPPED], address));
    for (unsigned twin = 0; twin < TWINS; twin++)
        if (ppu_stall(twins[twin], now, address) != expected)
            ck_abort_msg("twin %u stalls differently on %08X at %llu", twin, address,
                         (unsigned long long)now);
}

static void compare_uses(void) {
    uint32_t address = below(2) ? random_address(below(PPU_PORTS)) : IO + below(PPU_REGISTERS_END);
    uint32_t line = (now / PPU_LINE_CYCLES + below(4) - 1) % PPU_LINES, size = 1 << below(3),
             value = random_bits();
    int32_t expected = ppu_first_use(twins[STEPPED], now, line, address, size, value);
    if (ppu_earliest_use(twins[LAZY], address, size, value) > expected ||
        ppu_first_use(twins[LAZY], now, line, address, size, value) != expected ||
        ppu_first_use(twins[BLIND], now, line, address, size, value) != expected)
        ck_abort_msg("the first use of %08X differs at %llu", address, (unsigned long long)now);
}

static void compare_states(void) {
    for (unsigned twin = 0; twin < TWINS; twin++) {
        ppu_run(twins[twin], now);
#define EXPECT_SAME(member) \
    ck_assert_msg(!memcmp(&twins[twin]->member, &twins[LAZY]->member, sizeof ppu->member), #member);
        PPU_FIELDS(EXPECT_SAME)
#undef EXPECT_SAME
    }
}

static void compare_pictures(unsigned frame) {
    for (unsigned twin = LAZY; twin < STEPPED; twin++)
        for (int at = 0; at < PPU_WIDTH * PPU_HEIGHT; at++)
            if (ppu_picture(twins[twin])[at] != ppu_picture(twins[STEPPED])[at])
                ck_abort_msg("twin %u differs in frame %u at %d,%d", twin, frame, at % PPU_WIDTH,
                             at / PPU_WIDTH);
}

static void act(unsigned kinds) {
    unsigned kind = below(8);
    if (!(kinds >> kind & 1))
        return;
    if (kind < PPU_PORTS)
        write_memory(kind);
    else if (kind == PPU_PORTS)
        write_register();
    else if (kind == PPU_PORTS + 1 && !below(16))
        compare_states();
    else if (kind == PPU_PORTS + 1)
        compare_uses();
    else
        compare_stalls();
}

// Frames range from still to a write every few cycles, and each has only some kinds of write.
static void run_frame(void) {
    static const uint32_t gaps[] = {FRAME, 20000, 1000, 60};
    uint32_t gap = gaps[below(4)], kinds = random_bits() | (below(2) ? 0 : random_bits());
    uint64_t end = now + FRAME;
    for (uint64_t next; (next = now + below(below(4) ? gap : 4)) < end;) {
        advance_to(next);
        act(kinds);
    }
    advance_to(end);
}

static void start_twins(unsigned seed) {
    random_state = seed;
    static Ppu storage[TWINS];
    now = VBLANK;
    for (unsigned twin = 0; twin < TWINS; twin++) {
        twins[twin] = memset(&storage[twin], 0, sizeof *storage);
        ppu_init(twins[twin], now);
    }
    twins[LAZY_PORTABLE]->painter = twins[STEPPED]->painter = &ppu_portable_painter;
    ppu_set_drawing(twins[BLIND], now, false);
    set_scene();
}

LOOP_TEST(laziness_changes_nothing, 0, test_seeds(SEEDS)) {
    start_twins(_i);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        run_frame();
        compare_states();
        compare_pictures(frame);
    }
}

// Long enough for the lazy twins to stop looking at a still picture.
LOOP_TEST(a_still_picture_wakes_up, 0, test_seeds(SEEDS) / 2) {
    enum { STILL_FRAMES = 5, ROUNDS = 3 };
    start_twins(_i);
    for (unsigned frame = 0; frame < ROUNDS * STILL_FRAMES; frame++) {
        uint64_t end = now + FRAME;
        if (frame % STILL_FRAMES == 0) {
            advance_to(now + below(FRAME));
            for (unsigned count = 0, kinds = 1 << below(PPU_PORTS + 1); count < 200; count++)
                act(kinds);
        }
        advance_to(end);
        compare_states();
        compare_pictures(frame);
    }
}

// Stretches of VRAM that are all opaque, all clear or one map entry, so that layers hide or leave each other.
static void simplify_vram(void) {
    enum { STRETCH = 0x800 };
    unsigned usual = below(4);
    for (uint32_t start = 0; start < PPU_OBJ_VRAM; start += STRETCH) {
        uint32_t kind = below(4) ? usual : below(4), entries = (random_bits() & 0xFFFF) * 0x10001;
        for (uint32_t offset = start; kind && offset < start + STRETCH; offset += 4)
            write_all(VRAM + offset, 4, kind == 1 ? random_bits() | 0x11111111 : kind == 2 ? 0 : entries);
    }
}

static void nudge(uint32_t address, uint32_t old) {
    write_all(address, 2, old + below(below(2) ? 5 : 80) - below(40));
}

// One change of the kinds that a game makes between frames.
static void play(unsigned kinds) {
    uint32_t kind = below(5), scroll = PPU_BG0HOFS + 2 * below(8),
             attribute = OAM + 8 * below(24) + 2 * below(2);
    if (!(kinds >> kind & 1))
        return;
    if (kind == 0)
        nudge(IO + scroll, ppu_register(twins[LAZY], scroll));
    else if (kind == 1)
        nudge(attribute, ppu_read(twins[LAZY], attribute, 2));
    else if (kind == 2)
        write_all(VRAM + below(PPU_VRAM_SIZE / 4) * 4, 4, random_bits());
    else if (kind == 3)
        write_memory(PPU_PORT_BG_VRAM);
    else if (!below(4))
        write_register();
}

// What is kept from frame to frame must follow small changes.
LOOP_TEST(a_moving_picture_stays_right, 0, test_seeds(SEEDS)) {
    enum { PLAYED_FRAMES = 12 };
    start_twins(_i);
    simplify_vram();
    if (below(2))
        write_all(IO + PPU_DISPCNT, 2, (random_bits() | BG0 | BG1) & 0x1F60);
    unsigned kinds = random_bits();
    for (unsigned frame = 0; frame < PLAYED_FRAMES; frame++) {
        uint64_t end = now + FRAME;
        advance_to(now + below(below(4) ? FRAME - VBLANK : FRAME));
        for (unsigned count = below(16); count; count--)
            play(kinds);
        advance_to(end);
        compare_states();
        compare_pictures(frame);
    }
}

// Lines that were drawn before drawing went off are reused only if nothing has changed under them since.
LOOP_TEST(writes_with_drawing_off_outdate_the_picture, 0, test_seeds(SEEDS)) {
    start_twins(_i);
    simplify_vram();
    write_all(IO + PPU_DISPCNT, 2, (random_bits() | BG0 | BG1) & 0x1F60);
    unsigned kinds = random_bits();
    for (unsigned round = 0; round < 3; round++) {
        uint64_t end = now + (1 + below(4)) * FRAME;
        advance_to(now + below(FRAME / 2));
        play(kinds);
        ppu_set_drawing(twins[LAZY], now, false);
        for (unsigned count = below(3); count; count--)
            play(kinds);
        advance_to(end);
        ppu_set_drawing(twins[LAZY], now, true);
        advance_to(now + FRAME);
        compare_states();
        compare_pictures(round);
    }
}

LOOP_TEST(a_glance_shows_lines_of_the_next_picture, 0, test_seeds(SEEDS)) {
    start_twins(_i);
    run_frame();
    compare_states();
    unsigned first = below(PPU_GLANCE_SPACING);
    uint16_t pixels[PPU_GLANCE_LINES * PPU_WIDTH];
    ppu_glance(twins[BLIND], first, pixels);
    advance_to(now + FRAME);
    compare_states();
    for (size_t i = 0; i < PPU_GLANCE_LINES; i++)
        ck_assert_mem_eq(pixels + i * PPU_WIDTH,
                         ppu_picture(twins[STEPPED]) + (first + i * PPU_GLANCE_SPACING) * PPU_WIDTH,
                         PPU_WIDTH * sizeof *pixels);
}

static void copy_state(Ppu *target, const Ppu *source) {
#define COPY(member) memcpy(&target->member, &source->member, sizeof target->member);
    PPU_FIELDS(COPY)
#undef COPY
    ppu_restored(target, now);
}

// The lines from the current one on come out the same, after a restore and after drawing is turned back on.
LOOP_TEST(drawing_resumes_anywhere, 0, test_seeds(SEEDS) / 2) {
    start_twins(_i);
    run_frame();
    compare_states();
    advance_to(now + FRAME);
    ppu_set_drawing(twins[LAZY_PORTABLE], now, false);
    advance_to(now + FRAME - VBLANK - PPU_LINE_CYCLES + below(PPU_LINE_CYCLES + PPU_COMPOSE_CYCLE));
    memset(twins[LAZY], 0, sizeof(Ppu));
    ppu_init(twins[LAZY], 0);
    copy_state(twins[LAZY], twins[STEPPED]);
    ppu_set_drawing(twins[LAZY_PORTABLE], now, true);
    advance_to(now + (VBLANK + FRAME - now % FRAME) % FRAME);
    compare_states();
    compare_pictures(0);
}

LOOP_TEST(any_bytes_restore_safely, 0, test_seeds(SEEDS)) {
    start_twins(_i);
    now += below(FRAME);
#define SCRAMBLE(member)                               \
    for (size_t at = 0; at < sizeof ppu->member; at++) \
        ((uint8_t *)&twins[BLIND]->member)[at] = below(3) ? random_bits() : 0;
    PPU_FIELDS(SCRAMBLE)
#undef SCRAMBLE
    for (unsigned twin = 0; twin < BLIND; twin++)
        copy_state(twins[twin], twins[BLIND]);
    ppu_restored(twins[BLIND], now);
    run_frame();
    compare_states();
}

LOOP_TEST(a_free_stretch_has_no_stall, 0, test_seeds(SEEDS) / 2) {
    start_twins(_i);
    for (uint64_t end = now + FRAME; now < end; now += below(300)) {
        uint32_t address = random_address(below(PPU_PORTS));
        uint64_t free_until = ppu_free_until(twins[LAZY], now, address);
        for (unsigned checked = 0; now < free_until && checked < 2 * PPU_LINE_CYCLES; checked++, now++)
            if (ppu_find_stall(twins[BLIND], now, ppu_port(twins[BLIND], address)))
                ck_abort_msg("%08X is busy at %llu", address, (unsigned long long)now);
    }
}
