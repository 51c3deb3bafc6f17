#include "frontend/run/scenes.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// These count rounds of the main loop.
enum {
    LONGEST_BREAK = 3, // a function that stays away for longer has stopped
    SHORTEST_SCENE = 6,
    SETTLING_ROUNDS = 3, // functions that start this close together belong to one scene
};

// A function's first unbroken stretch of running. Later stretches are of no use, since a wait for the
// function would end at the first.
typedef struct Stretch {
    FunctionId function;
    uint32_t depth; // of its first call
    uint32_t first_frame, last_frame;
    uint32_t latest_frame; // of any stretch
    uint32_t first_round, last_round;
    uint64_t first_call;
    bool called_again; // as opposed to holding a loop of its own
} Stretch;

struct SceneFinder {
    const CallStack *stack;
    uint32_t frame, round;
    Stretch *stretches; // in the order in which they began
    size_t count;
    uint16_t places[FUNCTIONS_MAX]; // each function's index in `stretches` plus one, or 0
};

// A large Thumb function jumps about inside itself by BL, and those jumps look like calls.
static uint32_t depth_of(const CallStack *stack, uint32_t index) {
    uint32_t depth = 0;
    const Function *caller = NULL;
    for (uint32_t i = 0; i < index; i++) {
        const Function *function = call_stack_function(stack, &stack->frames[i]);
        if (function->trampoline)
            continue;
        depth += !caller || !function->symbol || function->symbol != caller->symbol;
        caller = function;
    }
    return depth;
}

static void note_running(SceneFinder *finder, uint32_t index) {
    const CallFrame *call = &finder->stack->frames[index];
    uint16_t *place = &finder->places[call->function];
    if (!*place) {
        *ARRAY_APPEND(finder->stretches, finder->count) = (Stretch){.function = call->function,
                                                                    .depth = depth_of(finder->stack, index),
                                                                    .first_frame = finder->frame,
                                                                    .first_round = finder->round,
                                                                    .last_round = finder->round,
                                                                    .first_call = call->entered};
        *place = finder->count;
    }
    Stretch *stretch = &finder->stretches[*place - 1];
    stretch->latest_frame = finder->frame;
    if (finder->round - stretch->last_round > LONGEST_BREAK)
        return;
    stretch->last_round = finder->round;
    stretch->last_frame = finder->frame;
    stretch->called_again |= call->entered != stretch->first_call;
}

static void on_jump(void *context, const GbaJump *jump) {
    (void)jump;
    SceneFinder *finder = context;
    if (!finder->stack->level)
        note_running(finder, finder->stack->depth - 1);
}

SceneFinder *scene_finder_create(const CallStack *stack) {
    SceneFinder *finder = memory_allocate(1, sizeof *finder);
    finder->stack = stack;
    gba_attach(stack->gba, &(GbaObserver){.context = finder, .jump = on_jump});
    return finder;
}

void scene_finder_destroy(SceneFinder *finder) {
    gba_detach(finder->stack->gba, finder);
    free(finder->stretches);
    free(finder);
}

void scene_finder_end_frame(SceneFinder *finder, bool read_keys) {
    for (uint32_t index = 0; index < finder->stack->depth && !finder->stack->frames[index].level; index++)
        note_running(finder, index);
    finder->frame++;
    finder->round += read_keys;
}

static const Function *function_of(const SceneFinder *finder, const Stretch *stretch) {
    return &finder->stack->functions->list[stretch->function];
}

// The name must also be one that a key script can hold.
static bool is_steady(const SceneFinder *finder, const Stretch *stretch) {
    const Function *function = function_of(finder, stretch);
    return stretch->last_round - stretch->first_round >= SHORTEST_SCENE && function->symbol &&
           function->address == function->symbol->address && function->address >= GBA_BIOS_SIZE &&
           !function->trampoline && !strpbrk(function->name, ",;#");
}

static bool comes_or_goes(const SceneFinder *finder, const Stretch *stretch) {
    return stretch->first_round > SETTLING_ROUNDS || finder->round - stretch->last_round > LONGEST_BREAK;
}

// Scenes are the outermost functions that come or go. They are called by the main loop or by a dispatcher
// that it calls; anything deeper is a part of a scene.
static uint32_t depth_of_scenes(const SceneFinder *finder) {
    uint32_t of_loop = CALL_STACK_DEPTH, of_changes = CALL_STACK_DEPTH;
    for (size_t i = 0; i < finder->count; i++) {
        const Stretch *stretch = &finder->stretches[i];
        if (is_steady(finder, stretch) && stretch->called_again)
            of_loop = MIN(of_loop, stretch->depth);
        if (is_steady(finder, stretch) && comes_or_goes(finder, stretch))
            of_changes = MIN(of_changes, stretch->depth);
    }
    return of_changes <= of_loop + 1 ? of_changes : of_loop;
}

// Of the functions that start together, the one that ends first is the most particular to the scene. Failing
// that, one that starts in a later frame leaves out more of the loading.
static bool suits_better(const Stretch *stretch, const Stretch *than) {
    if (MAX(stretch->last_round, than->last_round) - MIN(stretch->last_round, than->last_round) >
        LONGEST_BREAK)
        return stretch->last_round < than->last_round;
    return stretch->first_frame > than->first_frame + 1 || (stretch->called_again && !than->called_again);
}

static void add_scene(const SceneFinder *finder, const Stretch *stretch, Scenes *scenes) {
    *ARRAY_APPEND(scenes->list, scenes->count) =
        (Scene){text_copy(function_of(finder, stretch)->name), stretch->first_frame, stretch->last_frame,
                stretch->latest_frame};
}

Scenes scene_finder_scenes(const SceneFinder *finder) {
    Scenes scenes = {0};
    uint32_t depth = depth_of_scenes(finder), began = 0;
    const Stretch *best = NULL;
    for (size_t i = 0; i < finder->count; i++) {
        const Stretch *stretch = &finder->stretches[i];
        if (stretch->depth > depth || !is_steady(finder, stretch))
            continue;
        bool is_new = !best || stretch->first_round - began > SETTLING_ROUNDS;
        if (best && is_new)
            add_scene(finder, best, &scenes);
        if (is_new)
            began = stretch->first_round;
        if (is_new || suits_better(stretch, best))
            best = stretch;
    }
    if (best)
        add_scene(finder, best, &scenes);
    return scenes;
}

void scenes_free(Scenes *scenes) {
    for (size_t i = 0; i < scenes->count; i++)
        free(scenes->list[i].function);
    free(scenes->list);
    *scenes = (Scenes){0};
}
