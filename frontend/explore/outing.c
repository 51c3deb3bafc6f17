#include "frontend/explore/outing.h"

#include "base/memory.h"
#include "emu/registers.h"

#include <stdlib.h>
#include <string.h>

enum {
    // A screen is told by its hue and by the brightness of a few large blocks, so that small movements do not
    // make a new one.
    CHANNELS = 3,
    CHANNEL_MAX = 31,
    BLOCK_WIDTH = 60,
    BLOCK_HEIGHT = 54,
    BLOCK_LEVELS = 6,
    SAMPLE_STRIDE = 3,
    COMPARED_BYTES = 64,
    SETTLING_FRAMES = 12, // for which a key's effects go on after its release
    SCENE_FRAMES = 48,
    SUSPICIOUS_SILENCE = 4, // frames in which the keys are not read
    MOST_CODE = 1 << 20,    // code that rewrites itself runs for the first time again and again
};

void outing_init(Outing *outing, Player *player) {
    size_t snapshot_size = gba_snapshot_size(player->gba);
    outing->player = player;
    outing->start = memory_allocate(snapshot_size, 1);
    for (size_t i = 0; i < OUTING_STOPS; i++)
        outing->stops[i].snapshot = memory_allocate(snapshot_size, 1);
}

void outing_clear(Outing *outing) {
    route_free(&outing->route);
    result_destroy(outing->result);
    free(outing->code);
    free(outing->blocks);
    outing->result = NULL;
    outing->code = outing->blocks = NULL;
    outing->stop_count = outing->code_count = outing->block_count = outing->change_count = 0;
}

void outing_free(Outing *outing) {
    outing_settle(outing);
    outing_clear(outing);
    free(outing->start);
    free(outing->changes);
    for (size_t i = 0; i < OUTING_STOPS; i++)
        free(outing->stops[i].snapshot);
}

// Adds the block's red, green and blue to `sums`, and gives its brightness.
static unsigned block_level(const uint16_t *picture, unsigned left, unsigned top, unsigned sums[CHANNELS]) {
    unsigned sum = 0, most = 1;
    for (unsigned y = top; y < MIN(top + BLOCK_HEIGHT, (unsigned)GBA_HEIGHT); y += SAMPLE_STRIDE)
        for (unsigned x = left; x < left + BLOCK_WIDTH; x += SAMPLE_STRIDE)
            for (unsigned channel = 0; channel < CHANNELS; channel++) {
                unsigned level = picture[y * GBA_WIDTH + x] >> 5 * channel & CHANNEL_MAX;
                sums[channel] += level;
                sum += level;
                most += CHANNEL_MAX;
            }
    return sum * BLOCK_LEVELS / most;
}

static uint64_t screen_of(const uint16_t *picture) {
    uint64_t screen = 0;
    unsigned sums[CHANNELS] = {0};
    for (unsigned top = 0; top < GBA_HEIGHT; top += BLOCK_HEIGHT)
        for (unsigned left = 0; left < GBA_WIDTH; left += BLOCK_WIDTH)
            screen = screen * BLOCK_LEVELS + block_level(picture, left, top, sums);
    for (unsigned channel = 0; channel < CHANNELS; channel++)
        screen = 2 * screen + (sums[channel] > sums[(channel + 1) % CHANNELS]);
    return screen;
}

static void note_changes_in(Outing *outing, uint8_t *before, const uint8_t *now, uint32_t first_halfword) {
    if (outing->change_count + COMPARED_BYTES > outing->change_room) {
        outing->change_room = 2 * outing->change_room + COMPARED_BYTES;
        outing->changes = memory_resize(outing->changes, outing->change_room, sizeof *outing->changes);
    }
    for (unsigned offset = 0; offset < COMPARED_BYTES; offset += 2)
        if (memcmp(before + offset, now + offset, 2) != 0)
            outing->changes[outing->change_count++] =
                (Change){first_halfword + offset / 2, (int16_t)(now[offset] | now[offset + 1] << 8)};
    memcpy(before, now, COMPARED_BYTES);
}

// With no outing, it only takes a copy.
static void note_changes(Outing *outing, Player *player) {
    static const uint32_t REGIONS[] = {GBA_IWRAM, GBA_EWRAM};
    uint8_t *before = player->ram;
    for (size_t i = 0, size; i < COUNT_OF(REGIONS); i++, before += size) {
        const uint8_t *now = gba_memory(player->gba, REGIONS[i], &size);
        if (!outing)
            memcpy(before, now, size);
        for (size_t offset = 0; outing && offset < size; offset += COMPARED_BYTES)
            if (memcmp(before + offset, now + offset, COMPARED_BYTES) != 0)
                note_changes_in(outing, before + offset, now + offset, (before + offset - player->ram) / 2);
    }
}

static void note_code(void *context, uint32_t address) {
    Outing *outing = context;
    if (address >= GBA_BIOS_SIZE && outing->code_count < MOST_CODE)
        *ARRAY_APPEND(outing->code, outing->code_count) = address;
}

// Sound DMA is left out, since it only streams what the game has already chosen.
static void note_dma(void *context, const GbaDmaBurst *burst) {
    const Outing *outing = context;
    if (burst->timing == GBA_DMA_SPECIAL || burst->source < GBA_ROM || burst->source >= GBA_SAVE)
        return;
    uint32_t bytes = burst->control & DMACNT_SOURCE_CONTROL ? burst->size : burst->count * burst->size;
    uint8_t *reads = gba_rom_reads(outing->player->gba);
    for (uint32_t block = burst->source / GBA_ROM_BLOCK_SIZE;
         block * GBA_ROM_BLOCK_SIZE < burst->source + bytes; block++)
        reads[block % GBA_ROM_BLOCKS] = 1;
}

static void note_blocks(Outing *outing) {
    uint8_t *reads = gba_rom_reads(outing->player->gba);
    for (uint8_t *read = reads; (read = memchr(read, 1, reads + GBA_ROM_BLOCKS - read)); *read = 0)
        *ARRAY_APPEND(outing->blocks, outing->block_count) = read - reads;
}

static bool is_hands_off(const Route *route, uint32_t from, uint32_t until) {
    for (uint32_t frame = from - MIN(from, (uint32_t)SETTLING_FRAMES); frame < until; frame++)
        if (route_keys((void *)route, frame))
            return false;
    return true;
}

static bool play_to_stop(Outing *outing, uint32_t frame) {
    Player *player = outing->player;
    Gba *gba = player->gba;
    uint32_t from = gba_frame(gba);
    if (!player_play_and_draw(player, outing->session, frame))
        return false;
    Stop *stop = &outing->stops[outing->stop_count++];
    stop->frame = gba_frame(gba);
    gba_snapshot(gba, stop->snapshot);
    stop->interrupted_at = call_stack_interrupted_at(session_call_stack(outing->session));
    memcpy(stop->picture, gba_picture(gba), sizeof stop->picture);
    stop->screen = screen_of(stop->picture);
    stop->still = stop > outing->stops && !memcmp(stop->picture, stop[-1].picture, sizeof stop->picture);
    note_changes(outing, player);
    note_blocks(outing);
    stop->code_end = outing->code_count;
    stop->block_end = outing->block_count;
    stop->change_end = outing->change_count;
    stop->hands_off = is_hands_off(&outing->route, from, stop->frame);
    return true;
}

const Result *outing_result(const Outing *outing) {
    return outing->session ? session_live(outing->session) : outing->result;
}

// Finds the peaks from a scene's length before frame `from` to frame `until`.
static void find_peaks(Outing *outing, uint32_t from, uint32_t until) {
    peaks_find(&outing->pulse, &outing_result(outing)->profile, from - MIN(from, (uint32_t)SCENE_FRAMES),
               until, outing->peaks);
}

// The mixer's cost in earlier frames is known only now, so the peaks are of all the frames under these
// probes.
static void take_result(Outing *outing, Result *result) {
    outing->result = result;
    outing->session = NULL;
    find_peaks(outing, 0, UINT32_MAX);
    pulse_free(&outing->pulse);
}

void outing_settle(Outing *outing) {
    if (outing->session)
        take_result(outing, session_cut_off(outing->session));
}

static void measure(Outing *outing) {
    for (Stop *stop = outing->stops; stop < outing->stops + outing->stop_count; stop++) {
        find_peaks(outing, stop->frame, stop->frame);
        stop->scene_cycles = outing->peaks[PEAK_SCENE].score;
    }
    find_peaks(outing, outing->first_frame, UINT32_MAX);
    outing->silence = pulse_silence(&outing->pulse);
}

// The probes look hardest for a freeze as they are taken off.
static bool may_have_ended(const Outing *outing) {
    return outing->stop_count < OUTING_STOPS || outing->stops[OUTING_STOPS - 1].still ||
           outing->silence >= SUSPICIOUS_SILENCE;
}

void outing_play(Outing *outing) {
    Player *player = outing->player;
    Gba *gba = player->gba;
    if (!outing->session) {
        player_restore(player, outing->start, &outing->route);
        note_changes(NULL, player);
        memset(gba_rom_reads(gba), 0, GBA_ROM_BLOCKS);
        SessionOptions options = player->plan.session;
        options.interrupted_at = outing->interrupted_at;
        outing->session = session_create(gba, player->plan.symbols, &options);
        pulse_attach(&outing->pulse, gba, outing->session);
    }
    outing->first_frame = gba_frame(gba);
    gba_attach(gba, &(GbaObserver){.context = outing, .first_run = note_code, .dma_begin = note_dma});
    uint32_t frames = outing->end - outing->first_frame;
    for (uint32_t stop = 1; stop <= OUTING_STOPS; stop++) {
        uint32_t frame = outing->first_frame + (uint64_t)frames * stop / OUTING_STOPS;
        if (frame > gba_frame(gba) && !play_to_stop(outing, frame))
            break;
    }
    gba_detach(gba, outing);
    outing->last_frame = gba_frame(gba);
    outing->last_pc = gba_pc(gba);
    measure(outing);
    if (may_have_ended(outing))
        take_result(outing, session_finish(outing->session));
}
