#include "emu/probe/picture/unsynced.h"

static bool is_register_or_colour(const Change *change) {
    return change->kind == CHANGE_UPDATE && change->address < GBA_VRAM;
}

static void make_timed(Change *change) {
    change->kind = CHANGE_TIMED;
    change->due = change->time;
}

static bool is_meter_colour(const Unsynced *unsynced, uint16_t colour) {
    for (unsigned index = 0; index < unsynced->meter_colour_count; index++)
        if (unsynced->meter_colours[index] == colour)
            return true;
    return false;
}

static void learn_colour(Unsynced *unsynced, uint16_t colour) {
    if (unsynced->meter_colour_count < METER_COLOURS && !is_meter_colour(unsynced, colour))
        unsynced->meter_colours[unsynced->meter_colour_count++] = colour;
}

// In a lag frame the meter is not set back, but is known by its colours.
static bool resolve_meter(Unsynced *unsynced, Journal *journal) {
    Change *end = journal->changes + journal->count, *last = NULL;
    bool known = true;
    for (Change *change = journal->changes; change < end; change++) {
        if (change->kind != CHANGE_UPDATE || change->address >> 24 != PPU_PALETTE_REGION)
            continue;
        if (change->address != GBA_PALETTE)
            return false;
        known &= is_meter_colour(unsynced, change->before) && is_meter_colour(unsynced, change->after);
        last = change;
    }
    if (!last || !(known || last->after == unsynced->first_backdrop))
        return false;
    for (Change *change = journal->changes; change < end; change++) {
        if (change->kind == CHANGE_UPDATE && change->address == GBA_PALETTE) {
            learn_colour(unsynced, change->before);
            learn_colour(unsynced, change->after);
            make_timed(change);
        }
    }
    return true;
}

static bool is_between_lines(const Change *change) {
    uint32_t cycle = change->time % GBA_LINE_CYCLES;
    return (cycle >= PPU_DRAW_END || cycle < PPU_COMPOSE_CYCLE) && !change_turns_on(change);
}

// A late update lands between two lines now and then, so it takes two frames in a row to make a split.
static bool resolve_split(Unsynced *unsynced, Journal *journal) {
    Change *end = journal->changes + journal->count, *first = NULL;
    uint16_t left = 0;
    for (Change *change = journal->changes; change < end; change++) {
        if (!is_register_or_colour(change))
            continue;
        if (!is_between_lines(change))
            return false;
        first = first ? first : change;
        left = change->address == first->address ? change->after : left;
    }
    if (!first)
        return false;
    bool follows =
        unsynced->split_base + GBA_FRAME_CYCLES == journal->base && unsynced->split_address == first->address;
    bool is_split = follows && (first->before != unsynced->split_left || first->before == left);
    unsynced->split_base = journal->base;
    unsynced->split_address = first->address;
    unsynced->split_left = left;
    for (Change *change = first; change < end; change++) {
        if (is_register_or_colour(change) && is_split)
            make_timed(change);
        else if (is_register_or_colour(change))
            change->may_be_effect |= !follows;
    }
    return is_split;
}

bool unsynced_resolve(Unsynced *unsynced, Journal *journal) {
    bool has_meter = resolve_meter(unsynced, journal);
    return resolve_split(unsynced, journal) || has_meter;
}
