#include "frontend/run/lasting.h"

#include "base/memory.h"
#include "frontend/run/pilot.h"
#include "frontend/run/rehearsal.h"

#include "emu/probe/registers.h"

#include <stdlib.h>

enum {
    // The press that ends a scene is often still down as the next begins, and must stay with its own scene:
    // after a longer load it would otherwise be a second press. A key that stays down for longer is split.
    LONGEST_TAP = 15,
    KEYCNT_INTERRUPTS = 1 << 14,
};

typedef struct Study {
    Lasting *lasting;
    Rehearsal rehearsal;
    bool uses_interrupt; // then the ROM may notice keys in any frame
} Study;

static uint16_t note_frame(void *context, uint32_t frame) {
    Study *study = context;
    if (frame && frame <= study->lasting->frames) {
        study->lasting->read_keys[frame - 1] = study->rehearsal.read_keys;
        study->uses_interrupt |= gba_peek(study->rehearsal.gba, IO_KEYCNT, 2) & KEYCNT_INTERRUPTS;
    }
    return keys_held((void *)study->lasting->keys, frame);
}

// The frame after the run counts, since its keys are a part of the console's last state.
static bool frame_counts(const Lasting *lasting, uint32_t frame) {
    return lasting->form != LASTING_GAME_CLOCK || frame >= lasting->frames || lasting->read_keys[frame];
}

static uint16_t keys_let_go_soon(const uint16_t *held, uint32_t frame, uint32_t end) {
    uint16_t kept = frame ? held[frame - 1] : 0, at_first = kept;
    for (uint32_t later = frame; later < frame + LONGEST_TAP; later++)
        kept &= later < end ? held[later] : 0;
    return at_first & ~kept;
}

// Moves the keys of frames `first` to `next - 1`, and the ends of taps that go on past them, out of `held`.
static KeyScript take_keys(const Lasting *lasting, uint16_t *held, uint32_t first, uint32_t next,
                           uint32_t end) {
    KeyScript keys = {0};
    uint16_t taps = keys_let_go_soon(held, next, end);
    uint32_t count = 0;
    for (uint32_t frame = first; frame < end && (frame < next || taps); frame++) {
        taps &= frame < next ? taps : held[frame];
        uint16_t taken = frame < next ? held[frame] : taps;
        held[frame] &= ~taken;
        if (frame_counts(lasting, frame))
            keys_record(&keys, count++, taken);
    }
    keys_record(&keys, count, 0);
    return keys;
}

// A scene in which nothing is pressed needs no wait, and each name in a script is one that may change.
KeyScript lasting_script(const Lasting *lasting, uint32_t end) {
    KeyScript script = {0};
    if (lasting->form == LASTING_NONE) {
        keys_overlay(&script, 0, lasting->keys, 0);
        keys_record(&script, end, 0);
        return script;
    }
    uint16_t *held = memory_allocate(end, sizeof *held);
    for (uint32_t frame = 0; frame < end; frame++)
        held[frame] = keys_held((void *)lasting->keys, frame);
    const Scenes *scenes = &lasting->scenes;
    for (size_t i = 0, first = 0; first < end; i++) {
        uint32_t next = i < scenes->count ? MIN(scenes->list[i].first + 1, end) : end;
        KeyScript keys = take_keys(lasting, held, first, next, end);
        if (!keys.count)
            keys_free(&keys);
        else
            *ARRAY_APPEND(script.stages, script.stage_count) =
                (KeyStage){i ? text_copy(scenes->list[i - 1].function) : NULL,
                           lasting->form == LASTING_GAME_CLOCK, keys};
        first = next;
    }
    free(held);
    return script;
}

// If the ROM sees the same keys whenever it looks, the two runs are the same.
static bool gives_same_run(const Lasting *lasting, const Game *original, Symbols *symbols) {
    Game game = *original;
    game.options.conditions = (ConditionOptions){0};
    game.script = lasting_script(lasting, lasting->frames + 1);
    game.keys = (KeyScript){0};
    game.course = (Course){0};
    game.snapshot = NULL;
    bool same = game.script.stage_count <= KEYS_MAX_STAGES &&
                pilot_find_course(&game, symbols, &(PilotOptions){.frames = lasting->frames}, &(Error){""}) &&
                !course_is_lost(&game.course);
    for (uint32_t frame = 0; same && frame <= lasting->frames; frame++)
        same = !frame_counts(lasting, frame) ||
               keys_held(&game.keys, frame) == keys_held((void *)lasting->keys, frame);
    keys_free(&game.script);
    game_forget_course(&game);
    return same;
}

Lasting lasting_study(const Game *game, Symbols *symbols, uint32_t frames) {
    Lasting lasting = {&game->keys, frames, .read_keys = memory_allocate(frames, sizeof(bool))};
    Study study = {&lasting, .rehearsal = {.guide = note_frame, .context = &study}};
    if (frames > LASTING_MAX_FRAMES || !rehearsal_start(&study.rehearsal, game, symbols, &(Error){""}))
        return lasting;
    while (gba_frame(study.rehearsal.gba) < frames && rehearsal_advance(&study.rehearsal, GBA_NEVER))
        continue;
    // The frame in which the ROM crashed has not been noted, and a key that it read there is the likely
    // cause.
    if (gba_frame(study.rehearsal.gba) < frames)
        lasting.read_keys[gba_frame(study.rehearsal.gba)] = study.rehearsal.read_keys;
    lasting.scenes = scene_finder_scenes(study.rehearsal.scenes);
    rehearsal_stop(&study.rehearsal);
    lasting.form = study.uses_interrupt ? LASTING_VIDEO_CLOCK : LASTING_GAME_CLOCK;
    while (lasting.form != LASTING_NONE && !gives_same_run(&lasting, game, symbols))
        lasting.form--;
    return lasting;
}

void lasting_free(Lasting *lasting) {
    free(lasting->read_keys);
    scenes_free(&lasting->scenes);
}

KeyScript lasting_rewrite(const Game *game, Symbols *symbols, uint32_t frames) {
    Lasting lasting = lasting_study(game, symbols, frames);
    KeyScript script = lasting_script(&lasting, frames + 1);
    lasting_free(&lasting);
    return script;
}
