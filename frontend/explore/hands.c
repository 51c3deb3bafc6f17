#include "frontend/explore/hands.h"

#include "base/memory.h"

enum { DIRECTIONS = KEYS_RIGHT | KEYS_LEFT | KEYS_UP | KEYS_DOWN };

// How often each key is chosen, against the others. A and START lead on in most games, and B leads back.
static const struct {
    uint16_t key;
    uint8_t weight;
} HABITS[] = {{KEYS_A, 12},   {KEYS_START, 5}, {KEYS_B, 4},      {KEYS_RIGHT, 4}, {KEYS_DOWN, 3},
              {KEYS_LEFT, 2}, {KEYS_UP, 2},    {KEYS_SELECT, 2}, {KEYS_L, 2},     {KEYS_R, 2}};

// Zero if there is none to choose from.
static uint16_t choose_key(Dice *dice, uint16_t among) {
    unsigned total = 0;
    uint16_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(HABITS); i++) {
        if (!(among & HABITS[i].key))
            continue;
        total += HABITS[i].weight;
        chosen = dice_between(dice, 1, total) <= HABITS[i].weight ? HABITS[i].key : chosen;
    }
    return chosen;
}

// A pad cannot give two opposite directions.
static uint16_t choose_direction(Dice *dice) {
    uint16_t direction = choose_key(dice, DIRECTIONS), across = KEYS_UP | KEYS_DOWN;
    return direction |
           (dice_chance(dice, 20) ? choose_key(dice, direction & across ? DIRECTIONS & ~across : across) : 0);
}

static uint16_t maybe(Dice *dice, unsigned percent, uint16_t keys) {
    return dice_chance(dice, percent) ? keys : 0;
}

// START and SELECT pause most games, so play mostly does without them.
static uint16_t choose_buttons(Dice *dice) {
    uint16_t buttons = maybe(dice, 75, KEYS_A);
    buttons |= maybe(dice, 50, KEYS_B);
    buttons |= maybe(dice, 35, KEYS_L | KEYS_R);
    return buttons | maybe(dice, 10, KEYS_START | KEYS_SELECT);
}

Manner manner_choose(Dice *dice) {
    unsigned roll = dice_between(dice, 0, 99);
    if (dice_chance(dice, 30))
        return (Manner){MANNER_MASH, 0, ALL_KEYS & ~maybe(dice, 50, KEYS_START | KEYS_SELECT)};
    if (roll < 30) {
        uint16_t keys = KEYS_A | maybe(dice, 60, KEYS_START);
        keys |= maybe(dice, 65, DIRECTIONS);
        return (Manner){MANNER_MENU, 0, keys | maybe(dice, 30, KEYS_B | KEYS_SELECT | KEYS_L | KEYS_R)};
    }
    if (roll >= 95)
        return (Manner){MANNER_WAIT, 0, KEYS_A | KEYS_START};
    uint16_t buttons = choose_buttons(dice);
    uint16_t held = maybe(dice, 30, choose_key(dice, KEYS_A | KEYS_B | KEYS_L | KEYS_R));
    if (roll < 62)
        return (Manner){MANNER_WALK, held | choose_direction(dice), buttons & ~held};
    return (Manner){MANNER_ROAM, held, buttons & ~held};
}

static void tap(Manner manner, Dice *dice, Route *route, uint16_t direction) {
    bool playing = manner.kind == MANNER_WALK || manner.kind == MANNER_ROAM;
    uint16_t keys = choose_key(dice, manner.tapped);
    keys |= playing ? maybe(dice, 12, choose_key(dice, manner.tapped & ~(KEYS_START | KEYS_SELECT))) : 0;
    uint32_t longest = playing && dice_chance(dice, 40) ? 30 : 6;
    route_hold(route, manner.held | direction | keys, dice_between(dice, 4, longest));
    longest = dice_chance(dice, 12) ? 60 : 14;
    route_hold(route, manner.held | direction,
               manner.kind == MANNER_WAIT ? dice_between(dice, 60, 200) : dice_between(dice, 4, longest));
}

// Each key is down a quarter of the time.
static void mash(Manner manner, Dice *dice, Route *route) {
    uint64_t bits = dice_next(dice);
    uint16_t keys = bits & bits >> KEYS_COUNT & manner.tapped & ~DIRECTIONS;
    keys |= maybe(dice, 65, choose_direction(dice));
    route_hold(route, keys, dice_between(dice, 2, 24));
}

void manner_play(Manner manner, Dice *dice, Route *route, uint32_t frames) {
    uint32_t end = route->frames + frames;
    uint16_t direction = 0;
    while (route->frames < end) {
        if (manner.kind == MANNER_ROAM && (!direction || dice_chance(dice, 50)))
            direction = maybe(dice, 88, choose_direction(dice));
        if (manner.kind == MANNER_MASH)
            mash(manner, dice, route);
        else
            tap(manner, dice, route, direction);
    }
    route->frames = end;
}
