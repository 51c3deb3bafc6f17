#include "emu/probe/program/polling.h"

#include "emu/probe/registers.h"

#include <string.h>

enum {
    // A loop that V-blank ends has only its last turn left, and sees it this soon.
    LAST_TURN_INSTRUCTIONS = 32,
    // By now a loop has taken in the new keys and whatever the V-blank handler changed.
    SETTLING_INSTRUCTIONS = 96,
    MAX_TURN_INSTRUCTIONS = 320,
    POLLS_OF_A_WAIT = 3,
};

static const uint64_t HASH_FACTOR = 0x9E3779B97F4A7C15;

void polling_begin(Polling *polling) {
    polling->look = (Look){.most_instructions = SETTLING_INSTRUCTIONS + MAX_TURN_INSTRUCTIONS};
}

void polling_interrupt(Polling *polling, const Gba *gba) {
    size_t size;
    if (!polling->look.interrupted)
        memcpy(polling->iwram, gba_memory(gba, GBA_IWRAM, &size), sizeof polling->iwram);
    polling->look.interrupted = true;
}

// Two turns with the same loads and stores have left memory as it was, so the loop cannot end by itself.
static bool repeats_turn(Look *look, const uint32_t *registers) {
    if (look->address != look->head || memcmp(registers, look->registers, sizeof look->registers) != 0)
        return false;
    if (!look->turns)
        look->most_instructions = look->instructions + MAX_TURN_INSTRUCTIONS;
    bool repeats = look->turns++ && look->accesses == look->accesses_before;
    look->accesses_before = look->accesses;
    look->accesses = 0;
    return repeats;
}

static void choose_head(Look *look, const uint32_t *registers) {
    look->head = look->address;
    memcpy(look->registers, registers, sizeof look->registers);
    look->accesses = 0;
}

PollingVerdict polling_instruction(Polling *polling, const Gba *gba, uint32_t address) {
    Look *look = &polling->look;
    look->address = address;
    if (look->instructions++ == SETTLING_INSTRUCTIONS)
        choose_head(look, gba_registers(gba));
    else if (look->instructions > SETTLING_INSTRUCTIONS && repeats_turn(look, gba_registers(gba)))
        return POLLING_WAITS;
    if (look->saw_vblank || look->polls >= POLLS_OF_A_WAIT)
        return POLLING_WAITS;
    return look->instructions <= look->most_instructions ? POLLING_UNDECIDED : POLLING_WORKS;
}

static bool shows_vblank(uint32_t address) {
    return is_display_status(address) || address - IO_IF < 2;
}

static bool is_keys_or_timer(uint32_t address) {
    return address - IO_KEYINPUT < 2 ||
           (address - IO_TM0CNT_L < TIMER_COUNT * IO_TIMER_STRIDE && address % IO_TIMER_STRIDE < 2);
}

// Gives whether this is a load of something that an interrupt has changed.
static bool follow_iwram(Polling *polling, const GbaAccess *access) {
    if (!polling->look.interrupted || access->address - GBA_IWRAM >= GBA_IWRAM_SIZE)
        return false;
    uint8_t *bytes = polling->iwram + (access->address - GBA_IWRAM);
    bool changed = false;
    for (unsigned i = 0; i < access->size; i++) {
        changed |= bytes[i] != (uint8_t)(access->value >> 8 * i);
        bytes[i] = (uint8_t)(access->value >> 8 * i);
    }
    return changed && !access->write;
}

static void note_load(Look *look, uint32_t address, bool by_interrupt) {
    if (look->instructions <= LAST_TURN_INSTRUCTIONS && (by_interrupt || shows_vblank(address)))
        look->saw_vblank = true;
    if (!look->poller && (shows_vblank(address) || is_keys_or_timer(address)))
        look->poller = look->address;
    if (look->poller != look->address)
        return;
    look->polls++;
    look->most_instructions = look->instructions + MAX_TURN_INSTRUCTIONS;
}

void polling_access(Polling *polling, const GbaAccess *access) {
    Look *look = &polling->look;
    bool by_interrupt = follow_iwram(polling, access);
    if (access->master != GBA_MASTER_CPU || !look->instructions)
        return;
    look->accesses =
        (look->accesses + ((uint64_t)access_value(access) << 32 | access->address)) * HASH_FACTOR;
    look->accesses ^= look->accesses >> 32;
    if (!access->write)
        note_load(look, access->address, by_interrupt);
}
