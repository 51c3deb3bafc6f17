#include "frontend/run/rehearsal.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LISTED_CALLS = 4,
    RECENT_FRAMES = 30, // a scene whose function has not run for longer is over
};

static void on_line(void *context, const LogLine *line) {
    Rehearsal *rehearsal = context;
    rehearsal->last_line = *line;
    bool sighted = false;
    for (size_t i = 0; i < rehearsal->lookout_count; i++) {
        Lookout *lookout = &rehearsal->lookouts[i];
        if (lookout->wanted && lookout->condition.logged && strstr(line->text, lookout->condition.logged))
            sighted = lookout->seen = true;
    }
    if (sighted && rehearsal->sighted) {
        rehearsal->sighted(rehearsal->context);
        gba_request_stop(rehearsal->gba); // for the breakpoints of whatever is wanted next
    }
}

static void on_keys_read(void *context, uint64_t count) {
    (void)count;
    ((Rehearsal *)context)->read_keys = true;
}

// The console asks for a frame's keys at the very cycle at which the frame before it ends.
static uint16_t begin_frame(void *context, uint32_t frame) {
    Rehearsal *rehearsal = context;
    if (!frame)
        return rehearsal->guide(rehearsal->context, frame);
    for (size_t i = 0; i < rehearsal->lookout_count; i++) {
        Lookout *lookout = &rehearsal->lookouts[i];
        lookout->seen |=
            lookout->wanted && condition_is_true(&lookout->condition, &rehearsal->stack, frame - 1);
    }
    scene_finder_end_frame(rehearsal->scenes, rehearsal->read_keys);
    uint16_t keys = rehearsal->guide(rehearsal->context, frame);
    for (size_t i = 0; i < rehearsal->lookout_count; i++)
        rehearsal->lookouts[i].seen = false;
    rehearsal->read_keys = false;
    return keys;
}

bool rehearsal_start(Rehearsal *rehearsal, const Game *game, Symbols *symbols, Error *error) {
    GbaConfig config = game_config(game);
    config.keys = begin_frame;
    config.keys_context = rehearsal;
    rehearsal->gba = game_start(game, &config, error);
    if (!rehearsal->gba)
        return false;
    gba_set_output(rehearsal->gba, false, false);
    call_stack_init(&rehearsal->stack, rehearsal->gba, functions_create(rehearsal->gba, symbols));
    call_stack_attach(&rehearsal->stack);
    rehearsal->scenes = scene_finder_create(&rehearsal->stack);
    rehearsal->exit.on_line = on_line;
    rehearsal->exit.context = rehearsal;
    rehearsal->output = debug_output_create(&rehearsal->stack, &rehearsal->exit, &rehearsal->log);
    gba_attach(rehearsal->gba, &(GbaObserver){.context = rehearsal, .keys_read = on_keys_read});
    return true;
}

// One entry in a frame is enough, so a function's breakpoints are off for the rest of it. Two conditions may
// share an address, and so clearing one's breakpoints means setting the others' again.
static void update_breakpoints(Rehearsal *rehearsal) {
    bool cleared = false;
    for (size_t i = 0; i < rehearsal->lookout_count; i++) {
        Lookout *lookout = &rehearsal->lookouts[i];
        if (lookout->armed && (!lookout->wanted || lookout->seen)) {
            condition_set_breakpoints(&lookout->condition, rehearsal->gba, false);
            lookout->armed = false;
            cleared = true;
        }
    }
    for (size_t i = 0; i < rehearsal->lookout_count; i++) {
        Lookout *lookout = &rehearsal->lookouts[i];
        if (lookout->wanted && !lookout->seen && (cleared || !lookout->armed)) {
            condition_set_breakpoints(&lookout->condition, rehearsal->gba, true);
            lookout->armed = true;
        }
    }
}

static void note_entry(Rehearsal *rehearsal) {
    for (size_t i = 0; i < rehearsal->lookout_count; i++) {
        Lookout *lookout = &rehearsal->lookouts[i];
        lookout->seen |= lookout->wanted && condition_is_entered(&lookout->condition, &rehearsal->stack);
    }
    if (rehearsal->sighted)
        rehearsal->sighted(rehearsal->context);
}

bool rehearsal_advance(Rehearsal *rehearsal, uint64_t time) {
    time = MIN(time, gba_frame_end(gba_frame(rehearsal->gba)));
    for (;;) {
        update_breakpoints(rehearsal);
        GbaStop stop = gba_run_until(rehearsal->gba, time);
        if (stop == GBA_STOP_CRASH || rehearsal->log.fatal || rehearsal->log.exited)
            return false;
        if (stop == GBA_STOP_DONE)
            return true;
        if (stop == GBA_STOP_BREAKPOINT)
            note_entry(rehearsal);
    }
}

static void print_scene(FILE *out, const Rehearsal *rehearsal) {
    Scenes scenes = scene_finder_scenes(rehearsal->scenes);
    const Scene *last = scenes.count ? &scenes.list[scenes.count - 1] : NULL;
    for (size_t i = 0; i < scenes.count; i++)
        if (scenes.list[i].latest != scenes.list[i].last &&
            scenes.list[i].latest > last->latest + RECENT_FRAMES)
            last = &scenes.list[i];
    if (last && last->latest + RECENT_FRAMES < gba_frame(rehearsal->gba))
        fprintf(out, "had last run %s in frame %u, and ", last->function, last->latest);
    else if (last && last->latest == last->last)
        fprintf(out, "had been running %s since frame %u, and ", last->function, last->first);
    else if (last)
        fprintf(out, "was back in %s, and ", last->function);
    scenes_free(&scenes);
}

static void print_calls(FILE *out, const Rehearsal *rehearsal) {
    const CallStack *stack = &rehearsal->stack;
    unsigned listed = 0;
    for (uint32_t index = stack->depth; index-- && listed < LISTED_CALLS;) {
        const CallFrame *call = &stack->frames[index];
        if (index && (call->level || call_stack_function(stack, call)->trampoline))
            continue;
        Location place = functions_locate(stack->functions, call->function,
                                          call_stack_address(stack, index, gba_pc(rehearsal->gba)));
        fprintf(out, "%s%s", listed++ ? ", called from " : "", place.function);
        if (place.source.file)
            fprintf(out, " (%s:%u)", path_name(place.source.file), place.source.line);
    }
}

char *rehearsal_describe_place(const Rehearsal *rehearsal) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    fputs("the ROM ", out);
    print_scene(out, rehearsal);
    fputs(gba_crash(rehearsal->gba) ? "crashed in " : "ended in ", out);
    print_calls(out, rehearsal);
    if (*rehearsal->last_line.text)
        fprintf(out, "; its last log line was '%s'", rehearsal->last_line.text);
    return text_end(&text);
}

void rehearsal_stop(Rehearsal *rehearsal) {
    rehearsal->lookout_count = 0; // finishing the log may give one more line
    debug_output_finish(rehearsal->output);
    log_free(&rehearsal->log);
    scene_finder_destroy(rehearsal->scenes);
    functions_destroy(rehearsal->stack.functions);
    gba_destroy(rehearsal->gba);
}
