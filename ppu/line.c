#include "ppu/line.h"

#include "ppu/scene.h"
#include "ppu/strips.h"

enum { WHITE = 0x7FFF, GREEN = 0x03E0 };

static PpuPassTarget pass_target(const PpuRaster *raster, PpuSpriteRow *row) {
    return (PpuPassTarget){.line = raster->line, .mosaic_line = raster->held_obj_line, .row = row};
}

static PpuSpriteRow *current_sprites(Ppu *ppu) {
    return &ppu->sprite_rows[ppu->raster.line % 2];
}

static void swap_greens(uint16_t *pixels, int begin, int end) {
    for (int x = begin | 1; x < end; x += 2) {
        uint16_t difference = (pixels[x - 1] ^ pixels[x]) & GREEN;
        pixels[x - 1] ^= difference;
        pixels[x] ^= difference;
    }
}

PPU_INLINE void compose_to(Ppu *ppu, const PpuRaster *raster, PpuCanvas *canvas, PpuScene *scene,
                           uint16_t *pixels) {
    if (ppu_is_blank(ppu, raster)) {
        for (int x = scene->begin, end = scene->end; x < end; x++)
            pixels[x] = WHITE;
        return;
    }
    PpuMosaicRows spare;
    ppu_finish_scene(ppu, raster, canvas, scene, &spare);
    ppu->painter->compose(ppu, scene, pixels);
    if (ppu_register(ppu, PPU_GREENSWAP))
        swap_greens(pixels, scene->begin, scene->end);
}

PPU_INLINE void compose(Ppu *ppu, PpuScene *scene) {
    compose_to(ppu, &ppu->raster, &ppu->canvas, scene, ppu->picture + ppu->raster.line * PPU_WIDTH);
}

// How many opaque backgrounds hide all that is behind them.
static int count_hiding_layers(const Ppu *ppu) {
    return ppu_has_windows(ppu) ? 4 : ppu_register(ppu, PPU_BLDCNT) >> 8 ? 2 : 1;
}

// Where a whole line is fetched to.
typedef struct Workspace {
    PpuCanvas *canvas;
    PpuPass *pass;
    PpuSpriteRow *sprites;
    bool has_strips; // only the current line has
} Workspace;

// Begins the scene and gives it its layers. Returns the blocks, other than OAM, that the line depends on.
PPU_INLINE uint64_t fetch_line(Ppu *ppu, const PpuRaster *raster, Workspace space, PpuScene *scene) {
    unsigned layers = ppu_shown_layers(ppu, raster);
    uint64_t blocks = 1ULL << PPU_BLOCK_BG_PALETTE;
    if (layers & PPU_LAYER_OBJ && ppu_has_sprites(ppu, space.pass, raster->line)) {
        PpuPassTarget target = pass_target(raster, space.sprites);
        blocks |= ppu_finish_pass(ppu, space.pass, &target);
    }
    ppu_begin_scene(scene, layers & PPU_LAYER_OBJ ? space.sprites : NULL, 0, PPU_WIDTH);
    int to_hide = count_hiding_layers(ppu);
    for (uint32_t order = ppu->layout.order; order && to_hide; order >>= 8) {
        unsigned bg = __builtin_ctz(order);
        if (!(layers >> bg & 1))
            continue;
        PpuFetchedLine line;
        if (!space.has_strips || ppu->layout.walkers >> bg & 1 || !ppu_find_in_strip(ppu, bg, &line)) {
            line = ppu_fetch_line(ppu, raster, bg, space.canvas);
            scene->direct = line.direct;
        }
        blocks |= line.blocks;
        to_hide -= line.opaque;
        if (line.filled)
            ppu_add_background(scene, order, line.index);
    }
    if (ppu_dispcnt(ppu) / PPU_DISPCNT_WIN0 & raster->window_rows)
        ppu_mark_windows(ppu, raster, space.canvas, raster->window_carry, 0, PPU_WIDTH);
    return blocks;
}

// A line that is fetched apart from the one that is being drawn.
typedef struct Preview {
    PpuCanvas canvas;
    PpuSpriteRow sprites;
    PpuScene scene;
} Preview;

static void fetch_preview(Ppu *ppu, const PpuRaster *raster, Preview *preview) {
    preview->sprites.contents = 0;
    fetch_line(ppu, raster, (Workspace){&preview->canvas, &(PpuPass){0}, &preview->sprites, false},
               &preview->scene);
}

void ppu_preview_line(Ppu *ppu, const PpuRaster *raster, PpuStack *stack) {
    Preview preview;
    PpuMosaicRows spare;
    fetch_preview(ppu, raster, &preview);
    ppu_finish_scene(ppu, raster, &preview.canvas, &preview.scene, &spare);
    ppu->painter->stack(ppu, &preview.scene, stack);
}

void ppu_preview_pixels(Ppu *ppu, const PpuRaster *raster, uint16_t pixels[PPU_WIDTH]) {
    Preview preview;
    fetch_preview(ppu, raster, &preview);
    uint16_t padded[PPU_PADDED_WIDTH]; // the painter's last vector hangs over the end of the line
    compose_to(ppu, raster, &preview.canvas, &preview.scene, padded);
    memcpy(pixels, padded, PPU_WIDTH * sizeof *pixels);
}

static uint64_t pack_counters(const PpuRaster *raster) {
    return (uint64_t)raster->latch[0] << 32 | (uint32_t)raster->bg_mosaic.line << 24 |
           raster->held_obj_line << 16 | raster->window_rows << 8 | raster->window_carry;
}

// The size is a multiple of 8, and at least 16.
PPU_INLINE bool are_equal(const void *first, const void *second, size_t size) {
    typedef uint64_t Pair __attribute__((vector_size(16)));
    Pair difference = {0}, pairs[2];
#pragma GCC unroll 8
    for (size_t done = 0; done < size; done += sizeof difference) {
        size_t at = ppu_min(done, size - sizeof difference);
        memcpy(&pairs[0], (const uint8_t *)first + at, sizeof difference);
        memcpy(&pairs[1], (const uint8_t *)second + at, sizeof difference);
        difference |= pairs[0] ^ pairs[1];
    }
    return !(difference[0] | difference[1]);
}

static bool can_reuse(const Ppu *ppu) {
    const PpuLineInputs *inputs = &ppu->line_inputs[ppu->raster.line];
    return !ppu_memory_of_line_changed(ppu, ppu->raster.line) && !ppu->pass.slot &&
           are_equal(inputs->registers, ppu->registers, sizeof inputs->registers) &&
           are_equal(inputs->origin, ppu->raster.origin, sizeof inputs->origin) &&
           inputs->counters == pack_counters(&ppu->raster);
}

unsigned ppu_next_outdated_line(Ppu *ppu, unsigned end) {
    unsigned line = ppu->raster.line;
    ppu_refresh_sprite_index(ppu);
    while (line < end && !ppu->pass.slot && !ppu_memory_of_line_changed(ppu, line))
        line++;
    return line;
}

static __attribute__((noinline)) void draw_whole_line(Ppu *ppu) {
    const PpuRaster *raster = &ppu->raster;
    PpuLineInputs *inputs = &ppu->line_inputs[raster->line];
    memcpy(inputs->registers, ppu->registers, sizeof ppu->registers);
    memcpy(inputs->origin, raster->origin, sizeof raster->origin);
    inputs->counters = pack_counters(raster);
    uint64_t blocks = ppu->pass.slot ? PPU_NO_REUSE : 0;
    PpuScene scene;
    blocks |=
        fetch_line(ppu, raster, (Workspace){&ppu->canvas, &ppu->pass, current_sprites(ppu), true}, &scene);
    ppu->line_blocks[raster->line] = blocks;
    compose(ppu, &scene);
}

void ppu_draw_line(Ppu *ppu) {
    ppu_refresh_sprite_index(ppu);
    if (!can_reuse(ppu))
        draw_whole_line(ppu);
}

static void fetch_span(Ppu *ppu, unsigned window_flags, unsigned from, unsigned to) {
    PpuCanvas *canvas = &ppu->canvas;
    if (from == 0)
        memset(canvas, 0, sizeof *canvas);
    if (ppu_span_holds(from, to, PPU_ORIGIN_CYCLE))
        memcpy(canvas->cursor, ppu->raster.origin, sizeof canvas->cursor);
    for (unsigned bg = 0; bg < 4; bg++)
        ppu_fetch_span(ppu, bg, from, to);
    if (ppu->raster.window_rows)
        ppu_mark_windows(ppu, &ppu->raster, canvas, window_flags, ppu_pixels_before(from, 0, PPU_WIDTH),
                         ppu_pixels_before(to, 0, PPU_WIDTH));
}

void ppu_arrange_span(Ppu *ppu, PpuScene *scene, int begin, int end) {
    unsigned layers = ppu_shown_layers(ppu, &ppu->raster);
    ppu_begin_scene(scene, layers & PPU_LAYER_OBJ ? current_sprites(ppu) : NULL, begin, end);
    for (uint32_t order = ppu->layout.order; order; order >>= 8)
        if (order & layers & PPU_LAYER_BGS)
            ppu_add_background(scene, order, ppu->canvas.background[__builtin_ctz(order)] + PPU_ROW_MARGIN);
    if (layers & PPU_LAYER_BG2 && ppu_has_direct_colour(ppu))
        scene->direct = ppu->canvas.direct + PPU_ROW_MARGIN;
}

static void compose_span(Ppu *ppu, int begin, int end) {
    PpuScene scene;
    ppu_arrange_span(ppu, &scene, begin, end);
    compose(ppu, &scene);
}

void ppu_draw_span(Ppu *ppu, unsigned from, unsigned to) {
    const PpuRaster *raster = &ppu->raster;
    ppu->line_blocks[raster->line] = PPU_NO_REUSE;
    fetch_span(ppu, raster->window_columns, from, to);
    if (ppu_span_holds(from, to, PPU_PASS_CYCLE) && ppu_has_sprites(ppu, &ppu->pass, raster->line)) {
        PpuPassTarget target = pass_target(raster, current_sprites(ppu));
        ppu_finish_pass(ppu, &ppu->pass, &target);
    }
    int begin = ppu_pixels_before(from, PPU_COMPOSE_CYCLE, PPU_WIDTH);
    int end = ppu_pixels_before(to, PPU_COMPOSE_CYCLE, PPU_WIDTH);
    if (begin < end)
        compose_span(ppu, begin, end);
}

// Bars the lines, and drops the strips, whose memory changed while drawing was off.
static void forget_missed(Ppu *ppu) {
    bool everything = ppu->missed == UINT64_MAX;
    for (unsigned line = 0; line < PPU_HEIGHT && ppu->missed; line++)
        if (everything || ppu->line_blocks[line] & ppu->missed)
            ppu->line_blocks[line] = PPU_NO_REUSE;
    for (uint32_t rest = ppu->missed; rest; rest &= rest - 1)
        ppu_forget_strips_of_block(ppu, __builtin_ctz(rest));
    if (everything)
        ppu_forget_strips(ppu);
    ppu->missed = 0;
}

void ppu_resume_drawing(Ppu *ppu) {
    const PpuRaster *raster = &ppu->raster;
    unsigned cycle = ppu->time - ppu->line_start;
    forget_missed(ppu);
    ppu->still_frames = 0;
    ppu->sprite_rows[0].contents = ppu->sprite_rows[1].contents = 0;
    if (raster->line < PPU_HEIGHT)
        fetch_span(ppu, raster->window_carry, 0, cycle);
    if (raster->line < PPU_HEIGHT && cycle > PPU_PASS_CYCLE) {
        PpuPassTarget target = pass_target(raster, current_sprites(ppu));
        ppu_finish_pass(ppu, &(PpuPass){0}, &target);
    }
    unsigned line = (raster->line + (cycle > PPU_PASS_CYCLE)) % PPU_LINES;
    if (line < PPU_HEIGHT) {
        PpuPassTarget target = {line, raster->obj_mosaic.line, &ppu->sprite_rows[line % 2]};
        ppu_run_pass(ppu, &(PpuPass){0}, &target, ppu_min(ppu->pass.slot, PPU_PASS_SLOTS));
    }
}
