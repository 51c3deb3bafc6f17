#include "emu/probe/program/outlook.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/program/culprit.h"
#include "ppu/ppu.h"

#include <string.h>
#include <zlib.h>

enum {
    KEY_COUNT = 10,
    ALL_KEYS = (1 << KEY_COUNT) - 1,
    MOST_KEYS_AT_ONCE = 3, // four are often a soft reset, which would pass for life
    PRESS_FRAMES = 3,
    HALF_THE_KEYS = 0x155,
    ANSWER_FRAMES = 120,
    SERIAL_FIRST = GBA_IO + 0x120,
    SERIAL_END = GBA_IO + 0x15C,
    GPIO_DATA = GBA_ROM + 0xC4,

    // Pictures are compared at intervals that a blinking cursor is unlikely to share.
    SETTLING_FRAMES = 120,
    EARLY_FRAMES = 600,
    EARLY_PICTURE_INTERVAL = 13,
    PICTURE_INTERVAL = 127,
    DRAWING_FRAMES = 2,
    PAINTER_FRAMES = 8,
    CALL_FRAMES = 10 * 60,

    WORK_INSTRUCTIONS = 4096,
    WORK_CYCLES = 3 * GBA_FRAME_CYCLES,
    STACK_REACH = 256,
    BIOS_FLAGS = GBA_IWRAM + 0x7FF8,
    IRQ_VECTOR = GBA_IWRAM + 0x7FFC,
    SPARE_IWRAM = GBA_IWRAM + 0x7FE0, // reserved, and unused
    DISPSTAT_VBLANK_IRQ = 1 << 3,
};

typedef uint16_t KeySource(void *context, uint32_t frame);

// Lets a replay run on with keys of our choosing.
typedef struct Keyboard {
    uint32_t first_frame;
    size_t count;
    uint16_t chords[1 << KEY_COUNT];
} Keyboard;

typedef struct Onlooker {
    Future future;
    Outlook *outlook;
    uint32_t instructions;
    bool works;
} Onlooker;

static uint16_t press_nothing(void *context, uint32_t frame) {
    (void)context, (void)frame;
    return 0;
}

uint16_t press_halves(void *context, uint32_t frame) {
    (void)context;
    return frame / 2 % 2 ? HALF_THE_KEYS : ALL_KEYS & ~HALF_THE_KEYS;
}

static void open_at(Future *future, Reporter *reporter, const Vitals *vitals, uint64_t time) {
    Replay replay = replay_open(reporter->config.replayer, time, REPLAY_CALLS);
    *future = (Future){replay, *vitals};
    vitals_attach(&future->vitals, replay.stack);
    gba_set_key_source(replay.gba, press_nothing, NULL);
}

void future_open(Future *future, Reporter *reporter, const Vitals *vitals) {
    open_at(future, reporter, vitals, gba_time(reporter->gba));
}

void future_close(Future *future, Reporter *reporter) {
    gba_detach(future->replay.gba, &future->vitals);
    replay_close(reporter->config.replayer, future->replay, true);
}

bool is_outside_console(uint32_t address) {
    bool is_keypad = address - IO_KEYINPUT < 4; // which lies among the serial registers
    return (address >= SERIAL_FIRST && address < SERIAL_END && !is_keypad) || address == GPIO_DATA ||
           address >= GBA_SAVE;
}

bool same_video_state(Gba *first, Gba *second) {
    const Ppu *a = gba_ppu(first), *b = gba_ppu(second);
    return !memcmp(a->registers, b->registers, sizeof a->registers) &&
           !memcmp(a->oam, b->oam, sizeof a->oam) && !memcmp(a->palette, b->palette, sizeof a->palette) &&
           !memcmp(a->vram, b->vram, sizeof a->vram);
}

static uint16_t press_keys(void *context, uint32_t frame) {
    const Keyboard *keyboard = context;
    uint32_t step = (frame - keyboard->first_frame) / PRESS_FRAMES;
    return step % 2 ? keyboard->chords[step / 2 % keyboard->count] : 0;
}

// A console that sleeps wakes on the keys in KEYCNT, however many they are.
static void list_chords(Keyboard *keyboard, Gba *gba) {
    *keyboard = (Keyboard){.first_frame = gba_frame(gba)};
    if (gba_halted(gba))
        keyboard->chords[keyboard->count++] = gba_peek(gba, IO_KEYCNT, 2) & ALL_KEYS;
    for (int size = 1; size <= MOST_KEYS_AT_ONCE; size++)
        for (unsigned chord = 1; chord <= ALL_KEYS; chord++)
            if (__builtin_popcount(chord) == size)
                keyboard->chords[keyboard->count++] = chord;
}

static void on_paint(void *context, const GbaAccess *access) {
    Onlooker *onlooker = context;
    uint64_t *bits = onlooker->outlook->painters.bits;
    uint32_t hash = gba_pc(onlooker->future.replay.gba) * 0x9E3779B1 >> 20;
    if (access->master == GBA_MASTER_CPU)
        bits[hash / 64] |= 1ULL << hash % 64;
}

static void watch_painters(Onlooker *onlooker, bool on) {
    Gba *gba = onlooker->future.replay.gba;
    uint64_t blocks = gba_io_blocks(IO_DISPCNT, IO_DISPCNT + PPU_REGISTERS_END) |
                      gba_io_blocks(IO_DMA0SAD, dma_control_address(DMA_CHANNEL_COUNT - 1));
    gba_watch_video(gba, OWNER_PROGRAM, on);
    if (on)
        gba_attach(gba, &(GbaObserver){.context = onlooker,
                                       .io_blocks = blocks,
                                       .io_write = on_paint,
                                       .video_write = on_paint});
    else
        gba_detach(gba, onlooker);
}

static uint32_t picture_hash(Gba *gba) {
    return crc32(0, (const uint8_t *)gba_picture(gba), GBA_WIDTH * GBA_HEIGHT * sizeof(uint16_t));
}

// Gives the frames until the next picture that is compared, counting this one.
static uint32_t frames_to_picture(uint32_t frame) {
    uint32_t interval = frame < EARLY_FRAMES ? EARLY_PICTURE_INTERVAL : PICTURE_INTERVAL;
    return frame < SETTLING_FRAMES ? UINT32_MAX : interval - frame % interval;
}

static void look_on(Onlooker *onlooker, const Vitals *before, Vigil vigil) {
    Gba *gba = onlooker->future.replay.gba;
    const Vitals *vitals = &onlooker->future.vitals;
    Outlook *outlook = onlooker->outlook;
    uint32_t pictures = 0, last_hash = 0;
    for (uint32_t frame = 0; frame < vigil.frames && !outlook->goes_on; frame++) {
        uint32_t due = outlook->picture_changes ? UINT32_MAX : frames_to_picture(frame);
        gba_set_output(gba, due <= DRAWING_FRAMES, false);
        outlook->goes_on = gba_run_frame(gba) == GBA_STOP_CRASH || vigil.shows_life(vitals, before);
        if (due == 1) {
            uint32_t hash = picture_hash(gba);
            outlook->picture_changes = pictures++ > 1 && hash != last_hash; // the first may be half drawn
            last_hash = hash;
        }
        if (outlook->picture_changes && vigil.ends_with_motion)
            break;
    }
}

void outlook_run(Outlook *outlook, Reporter *reporter, const Vitals *vitals, Vigil vigil) {
    *outlook = (Outlook){0};
    Onlooker onlooker = {.outlook = outlook};
    Keyboard keyboard;
    future_open(&onlooker.future, reporter, vitals);
    list_chords(&keyboard, reporter->gba);
    gba_set_key_source(onlooker.future.replay.gba, press_keys, &keyboard);
    watch_painters(&onlooker, true);
    look_on(&onlooker, vitals, vigil);
    watch_painters(&onlooker, false);
    future_close(&onlooker.future, reporter);
}

static bool same_sound(Gba *first, Gba *second) {
    size_t pairs, other_pairs;
    const int16_t *sound = gba_take_sound(first, &pairs), *other = gba_take_sound(second, &other_pairs);
    return !MIN(pairs, other_pairs) || !memcmp(sound, other, MIN(pairs, other_pairs) * 2 * sizeof *sound);
}

// Two consoles run side by side from `time`, and keys are pressed on one of them. They are compared in each
// frame from `first_compared` on.
static bool keys_matter(Reporter *reporter, uint64_t time, uint32_t first_compared, uint32_t frames,
                        KeySource *keys, void *context) {
    Replayer *replayer = reporter->config.replayer;
    Replay replays[] = {replay_open(replayer, time, REPLAY_PLAIN), replay_open(replayer, time, REPLAY_CALLS)};
    Gba *alone = replays[0].gba, *played = replays[1].gba;
    gba_set_key_source(alone, press_nothing, NULL);
    gba_set_key_source(played, keys, context);
    bool same = true;
    uint32_t drawn = 0; // frames, since the two first differed in their video state
    for (uint32_t frame = 0; frame < frames && same; frame++) {
        drawn += drawn || !same_video_state(alone, played);
        for (size_t i = 0; i < COUNT_OF(replays); i++) {
            gba_set_output(replays[i].gba, drawn, true);
            gba_run_frame(replays[i].gba);
        }
        same = same_sound(alone, played) &&
               (drawn < DRAWING_FRAMES || picture_hash(alone) == picture_hash(played));
        same |= frame < first_compared;
    }
    for (size_t i = 0; i < COUNT_OF(replays); i++)
        replay_close(replayer, replays[i], true);
    return !same;
}

bool outlook_answers_keys(Reporter *reporter) {
    Keyboard keyboard;
    list_chords(&keyboard, reporter->gba);
    return keys_matter(reporter, gba_time(reporter->gba), DRAWING_FRAMES,
                       2 * PRESS_FRAMES * (keyboard.count + 1), press_keys, &keyboard);
}

static uint64_t shortly_before(uint64_t time) {
    return time - MIN(time, (uint64_t)ANSWER_FRAMES * GBA_FRAME_CYCLES);
}

// Keys that are only read still shift the timing, which shows for a while if the program is loading.
bool outlook_answered_keys(Reporter *reporter, uint64_t time) {
    uint64_t from = shortly_before(time);
    uint32_t frames = (time - from) / GBA_FRAME_CYCLES;
    return keys_matter(reporter, from, frames - MIN(frames, PRESS_FRAMES), frames, press_halves, NULL);
}

// The frames in which the program gets from `time` to the wait that it is in now, or `most` if it takes
// longer.
static uint32_t frames_to_loop(Reporter *reporter, const Vitals *vitals, uint64_t time, KeySource *keys,
                               uint32_t most) {
    Future future;
    open_at(&future, reporter, &(Vitals){0}, time);
    gba_set_key_source(future.replay.gba, keys, NULL);
    uint32_t frames = 0;
    for (; frames < most && future.vitals.last_place != vitals->last_place; frames++)
        gba_run_frame(future.replay.gba);
    future_close(&future, reporter);
    return frames;
}

bool outlook_keys_only_skipped(Reporter *reporter, const Vitals *vitals) {
    uint64_t from = shortly_before(vitals->loop_since);
    uint32_t alone = frames_to_loop(reporter, vitals, from, press_nothing, CALL_FRAMES);
    return alone < CALL_FRAMES &&
           frames_to_loop(reporter, vitals, from, press_halves, alone) + PRESS_FRAMES < alone;
}

bool outlook_has_new_painter(Reporter *reporter, const Outlook *outlook, uint64_t time) {
    Outlook before = {0};
    uint64_t from = time - MIN(time, (uint64_t)PAINTER_FRAMES * GBA_FRAME_CYCLES);
    Onlooker onlooker = {.future.replay = replay_open(reporter->config.replayer, from, REPLAY_PLAIN),
                         .outlook = &before};
    watch_painters(&onlooker, true);
    gba_run_until(onlooker.future.replay.gba, time);
    watch_painters(&onlooker, false);
    replay_close(reporter->config.replayer, onlooker.future.replay, false);
    for (size_t i = 0; i < COUNT_OF(before.painters.bits); i++)
        if (outlook->painters.bits[i] & ~before.painters.bits[i])
            return true;
    return false;
}

// Has V-blank call a handler that acknowledges every interrupt, to IF and to the BIOS, and does nothing else.
static void install_ideal_handler(Gba *gba) {
    static const uint32_t HANDLER[] = {
        0xE3E01000, // mvn r1, #0
        0xE14010B8, // strh r1, [r0, #-8]      the BIOS leaves the address of the I/O registers in r0
        0xE2800C02, // add r0, r0, #0x200
        0xE1C010B2, // strh r1, [r0, #2]
        0xE12FFF1E, // bx lr
    };
    for (size_t i = 0; i < COUNT_OF(HANDLER); i++)
        gba_poke(gba, SPARE_IWRAM + 4 * i, 4, HANDLER[i]);
    gba_poke(gba, IRQ_VECTOR, 4, SPARE_IWRAM);
    gba_poke(gba, BIOS_FLAGS, 2, UINT16_MAX);
    gba_poke(gba, IO_DISPSTAT, 2, DISPSTAT_VBLANK_IRQ);
    gba_poke(gba, IO_IE, 2, 1 << IRQ_VBLANK);
}

static void count_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    (void)time, (void)address, (void)thumb;
    Onlooker *onlooker = context;
    if (onlooker->future.replay.stack->level == onlooker->future.vitals.resident &&
        ++onlooker->instructions == WORK_INSTRUCTIONS)
        gba_request_stop(onlooker->future.replay.gba);
}

// Work is to read the keys, or to store anywhere but on the stack and in the registers that waiting needs.
static void look_for_work(void *context, const GbaAccess *access) {
    Onlooker *onlooker = context;
    const Gba *gba = onlooker->future.replay.gba;
    uint32_t address = access->address;
    if (onlooker->future.replay.stack->level > onlooker->future.vitals.resident ||
        access->master != GBA_MASTER_CPU || gba_pc(gba) < GBA_BIOS_SIZE)
        return;
    bool on_stack = address + STACK_REACH - current_register(gba, REGISTER_SP) < 2 * STACK_REACH;
    bool for_waiting = address >= IO_IE && address < GBA_PALETTE;
    onlooker->works |= access->write ? !on_stack && !for_waiting : address == IO_KEYINPUT;
}

bool outlook_has_work(Reporter *reporter, const Vitals *vitals) {
    Replay replay = replay_open(reporter->config.replayer, gba_time(reporter->gba), REPLAY_CALLS);
    Onlooker onlooker = {.future = {.replay = replay, .vitals = *vitals}};
    install_ideal_handler(replay.gba);
    gba_attach(
        replay.gba,
        &(GbaObserver){.context = &onlooker, .instruction = count_instruction, .access = look_for_work});
    gba_trace(replay.gba, OWNER_PROGRAM, true);
    gba_run_until(replay.gba, gba_time(replay.gba) + WORK_CYCLES);
    gba_trace(replay.gba, OWNER_PROGRAM, false);
    gba_detach(replay.gba, &onlooker);
    replay_close(reporter->config.replayer, replay, true);
    return onlooker.works;
}

bool outlook_stays_in_call(Reporter *reporter, const Vitals *vitals, uint32_t index, uint64_t time) {
    Future future;
    future_open(&future, reporter, vitals);
    bool stays = true;
    for (unsigned frame = 0;
         frame < CALL_FRAMES && stays && gba_run_frame(future.replay.gba) != GBA_STOP_CRASH; frame++)
        stays = call_is_open(future.replay.stack, index, time) &&
                (future.vitals.keys_read_at < time || same_video_state(future.replay.gba, reporter->gba));
    bool reads_keys = future.vitals.keys_read_at >= time;
    future_close(&future, reporter);
    return stays && !(reads_keys && outlook_answers_keys(reporter));
}

bool outlook_is_blank(Reporter *reporter) {
    Replay replay = replay_open(reporter->config.replayer, gba_time(reporter->gba), REPLAY_PLAIN);
    gba_set_output(replay.gba, true, false);
    for (unsigned frame = 0; frame <= DRAWING_FRAMES; frame++)
        gba_run_frame(replay.gba);
    const uint16_t *pixels = gba_picture(replay.gba);
    bool blank = array_is_uniform(pixels, (size_t)GBA_WIDTH * GBA_HEIGHT, sizeof *pixels);
    replay_close(reporter->config.replayer, replay, true);
    return blank;
}

bool outlook_is_silent(Reporter *reporter) {
    Replay replay = replay_open(reporter->config.replayer, gba_time(reporter->gba), REPLAY_PLAIN);
    gba_set_output(replay.gba, false, true);
    bool silent = true;
    for (unsigned frame = 0; frame < SETTLING_FRAMES && silent; frame++) {
        size_t pairs;
        gba_run_frame(replay.gba);
        const int16_t *sound = gba_take_sound(replay.gba, &pairs);
        silent = frame < DRAWING_FRAMES || array_is_uniform(sound, pairs, 2 * sizeof *sound);
    }
    replay_close(reporter->config.replayer, replay, true);
    return silent;
}
