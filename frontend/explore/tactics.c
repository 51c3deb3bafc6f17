#include "frontend/explore/tactics.h"

#include "base/memory.h"

enum {
    // Percentages. Mashing, or keys meant for a menu, may spoil a game that is going well. So they are mostly
    // for games that have just started from the archive.
    FRESH_PICKING = 30,
    FRESH_MASHING = 28,
    MASHING = 4,
    SAME_MANNER = 15,
    SAME_ADVANCING_MANNER = 50,
    ADVANCING = 97, // for a walk that is getting somewhere to go on
    FRESH_ADVANCING = 50,
    FRUITFUL_MANNER = 20,
    SAME_PAD = 15,
    SAME_BUTTONS = 20,
    SECOND_MANNER = 40, // of outings
};

static bool is_manner(Manner manner) {
    return manner.buttons.press;
}

// One thumb may go on as it did before.
static Manner vary_manner(Dice *dice, Manner last) {
    Manner manner = manner_choose(dice, false);
    if (!is_manner(last) || last.buttons.mashes)
        return manner;
    if (dice_chance(dice, SAME_PAD))
        manner.pad = last.pad;
    else if (dice_chance(dice, SAME_BUTTONS))
        manner.buttons = last.buttons;
    return manner;
}

static Manner choose_manner(const Tactics *tactics, Dice *dice, const Place *place, bool fresh) {
    if (fresh && dice_chance(dice, FRESH_MASHING))
        return manner_of_mashing(dice);
    if (is_manner(place->manner) && dice_chance(dice, place->advancing ? SAME_ADVANCING_MANNER : SAME_MANNER))
        return place->manner;
    if (!fresh && dice_chance(dice, MASHING))
        return manner_of_mashing(dice);
    if (place->still)
        return manner_choose(dice, true);
    if (tactics->added && dice_chance(dice, FRUITFUL_MANNER))
        return tactics->fruitful[dice_between(dice, 0, MIN(tactics->added, (size_t)TACTICS_MANNERS) - 1)];
    return vary_manner(dice, place->manner);
}

// The directions that are taking a variable further than ever, if any. A thumb that only roams there is left
// to roam while its game lasts, and walks when the search comes back.
static uint16_t heading_of(const Place *place, bool fresh) {
    if (!place->advancing)
        return 0;
    return fresh ? place->route.keys[place->route.frames - 1] & DIRECTIONS : place->manner.pad.held;
}

Manner tactics_play(const Tactics *tactics, Dice *dice, const Place *place, bool fresh, Route *route,
                    uint32_t frames) {
    uint16_t heading = heading_of(place, fresh);
    if (heading && dice_chance(dice, fresh ? FRESH_ADVANCING : ADVANCING)) {
        Manner manner = {{.held = heading}, place->manner.buttons};
        manner_play(manner, dice, route, frames);
        return manner;
    }
    if (fresh && dice_chance(dice, FRESH_PICKING)) {
        hands_pick_from_menus(dice, route, frames);
        return (Manner){0};
    }
    Manner manner = choose_manner(tactics, dice, place, fresh);
    if (!fresh && dice_chance(dice, SECOND_MANNER)) {
        uint32_t first_part = dice_between(dice, frames / 8, frames / 2);
        manner_play(manner, dice, route, first_part);
        frames -= first_part;
        manner = manner_choose(dice, false);
    }
    manner_play(manner, dice, route, frames);
    return manner;
}

void tactics_reward(Tactics *tactics, Manner manner) {
    if (is_manner(manner))
        tactics->fruitful[tactics->added++ % TACTICS_MANNERS] = manner;
}
