#include "frontend/explore/hands.h"

#include "base/memory.h"

enum {
    SHORTEST_PRESS = 2, // frames, so that a game at 30 frames a second sees it
    WAITING_GAP = 240,
    // In a menu.
    LONGEST_LOOK = 24,    // frames before the cursor moves
    LONGEST_STEP_GAP = 6, // frames
    MOST_STEPS = 8,
    CHOOSING_PRESS = 3, // frames
    // Percentages.
    CHORDS = 35,
    HELD_BUTTON = 14,
    UNPAUSING = 70,
    WALKING = 12,
    ROAMING = 34,
    WAITING = 3,
    MASHED_KEY = 33,
};

typedef enum Setting { IN_PLAY, IN_MENU, SETTING_COUNT } Setting;

// A and START lead on in most games and B leads back, but START and SELECT also pause.
static const struct {
    uint16_t key;
    uint8_t percent;                // of manners that use it
    uint8_t weights[SETTING_COUNT]; // against the thumb's other keys
} HABITS[] = {{KEYS_A, 93, {8, 72}},     {KEYS_B, 50, {5, 8}},      {KEYS_L, 40, {3, 0}},
              {KEYS_R, 40, {3, 0}},      {KEYS_START, 25, {2, 15}}, {KEYS_SELECT, 22, {2, 5}},
              {KEYS_RIGHT, 80, {3, 26}}, {KEYS_DOWN, 76, {3, 45}},  {KEYS_LEFT, 68, {3, 12}},
              {KEYS_UP, 70, {3, 17}}};

// Most paces are quick, since a menu, a dialogue or a puzzle moves on only as fast as it is tapped.
static const uint8_t STRIDES[] = {16, 40, 90}, PAD_PRESSES[] = {3, 3, 10}, PAD_GAPS[] = {3, 3, 4, 4, 18},
                     BUTTON_PRESSES[] = {3, 3, 7, 25}, BUTTON_GAPS[] = {3, 3, 3, 10, 10, 10, 30, 120},
                     MASHING_PRESSES[] = {4, 4, 4, 12, 12, 30};

#define ONE_OF(dice, list) (list)[dice_between(dice, 0, COUNT_OF(list) - 1)]

// Zero if there is none to choose from.
static uint16_t choose_key(Dice *dice, Setting setting, uint16_t among) {
    unsigned total = 0;
    uint16_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
        unsigned weight = among & HABITS[i].key ? HABITS[i].weights[setting] : 0;
        total += weight;
        chosen = weight && dice_between(dice, 1, total) <= weight ? HABITS[i].key : chosen;
    }
    return chosen;
}

static uint16_t choose_chord(Dice *dice, uint16_t among) {
    uint16_t key = choose_key(dice, IN_PLAY, among), across = KEYS_UP | KEYS_DOWN;
    if (!dice_chance(dice, CHORDS))
        return key;
    uint16_t partners = key & across ? ~across : key & DIRECTIONS ? across : ALL_KEYS;
    return key | choose_key(dice, IN_PLAY, among & partners);
}

static Thumb choose_pad(Dice *dice, uint16_t directions) {
    unsigned roll = dice_between(dice, 0, 99);
    if (roll < WALKING)
        return (Thumb){.held = choose_chord(dice, DIRECTIONS)};
    if (roll < WALKING + ROAMING)
        return (Thumb){.tapped = directions, .press = ONE_OF(dice, STRIDES)};
    Thumb thumb = {.tapped = directions, .press = ONE_OF(dice, PAD_PRESSES)};
    thumb.gap = ONE_OF(dice, PAD_GAPS);
    return thumb;
}

static Thumb choose_buttons(Dice *dice, uint16_t buttons) {
    Thumb thumb = {0};
    thumb.held =
        dice_chance(dice, HELD_BUTTON) ? choose_key(dice, IN_PLAY, KEYS_A | KEYS_B | KEYS_L | KEYS_R) : 0;
    thumb.tapped = buttons & ~thumb.held;
    thumb.press = ONE_OF(dice, BUTTON_PRESSES);
    thumb.gap = ONE_OF(dice, BUTTON_GAPS);
    return thumb;
}

Manner manner_choose(Dice *dice, bool still) {
    uint16_t keys = still && dice_chance(dice, UNPAUSING) ? KEYS_START : 0;
    for (size_t i = 0; i < COUNT_OF(HABITS); i++)
        keys |= dice_chance(dice, HABITS[i].percent) ? HABITS[i].key : 0;
    if (dice_chance(dice, WAITING)) // which shows what the game does by itself
        return (Manner){
            .buttons = {.tapped = keys & ~DIRECTIONS, .press = SHORTEST_PRESS, .gap = WAITING_GAP}};
    Thumb pad = choose_pad(dice, keys & DIRECTIONS);
    return (Manner){pad, choose_buttons(dice, keys & ~DIRECTIONS)};
}

Manner manner_of_mashing(Dice *dice) {
    uint8_t press = ONE_OF(dice, MASHING_PRESSES);
    return (Manner){{.tapped = DIRECTIONS, .press = press, .gap = press},
                    {.tapped = ALL_KEYS & ~DIRECTIONS, .press = press, .mashes = true}};
}

// Each key is down a third of the time.
static uint16_t choose_handful(Dice *dice, uint16_t among) {
    uint16_t keys = 0;
    for (unsigned key = 0; key < KEYS_COUNT; key++)
        keys |= dice_chance(dice, MASHED_KEY) << key & among;
    return (keys & RESET_CHORD) == RESET_CHORD ? keys & ~KEYS_START : keys;
}

static void thumb_play(Thumb thumb, Dice *dice, uint16_t *keys, uint32_t frames) {
    for (uint32_t frame = 0; frame < frames; frame++)
        keys[frame] |= thumb.held;
    for (uint32_t frame = 0; thumb.tapped && frame < frames;) {
        frame += thumb.gap ? dice_between(dice, SHORTEST_PRESS, thumb.gap) : 0;
        uint16_t chord = thumb.mashes ? choose_handful(dice, thumb.tapped) : choose_chord(dice, thumb.tapped);
        uint32_t end = frame + dice_between(dice, SHORTEST_PRESS, thumb.press);
        for (; frame < MIN(end, frames); frame++)
            keys[frame] |= chord;
    }
}

void manner_play(Manner manner, Dice *dice, Route *route, uint32_t frames) {
    route_hold(route, 0, frames);
    thumb_play(manner.pad, dice, route->keys + route->frames - frames, frames);
    thumb_play(manner.buttons, dice, route->keys + route->frames - frames, frames);
}

void hands_pick_from_menus(Dice *dice, Route *route, uint32_t frames) {
    uint32_t end = route->frames + frames, gap = dice_between(dice, SHORTEST_PRESS, LONGEST_STEP_GAP);
    while (route->frames < end) {
        route_hold(route, 0, dice_between(dice, SHORTEST_PRESS, LONGEST_LOOK));
        uint16_t direction = choose_key(dice, IN_MENU, DIRECTIONS);
        uint32_t items = dice_between(dice, 2, MOST_STEPS); // a guess at the menu's length
        for (uint32_t steps = dice_between(dice, 0, items); steps; steps--) {
            route_hold(route, direction, SHORTEST_PRESS);
            route_hold(route, 0, gap);
        }
        route_hold(route, choose_key(dice, IN_MENU, ALL_KEYS & ~DIRECTIONS), CHOOSING_PRESS);
    }
    route->frames = end;
}
