#include "emu/probe/program/uninitialised.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "ppu/sprites.h"

#include <string.h>

enum {
    FIRST_ALLOWANCE = 40000,
    FRAME_ALLOWANCE = 40,
    LOAD_ALLOWANCE = 3000,
    LOAD_COST = 4,
};

void uninitialised_init(Uninitialised *check, Reporter *reporter) {
    check->reporter = reporter;
    check->allowance = FIRST_ALLOWANCE;
    if (!gba_cycles(reporter->gba).executed)
        gba_track_undefined(reporter->gba);
}

static void set_tracing(Uninitialised *check, bool on) {
    if (on != check->tracing)
        gba_trace(check->reporter->gba, OWNER_PROGRAM, on);
    check->tracing = on;
}

static uint32_t undefined_bits(const Gba *gba, uint32_t address, unsigned size) {
    uint32_t bits = 0;
    memcpy(&bits, gba_undefined_bits(gba, address), size);
    return bits;
}

static uint32_t origin_of(const Uninitialised *check, uint32_t address, uint32_t bits) {
    size_t slot = address / 4 % UNINITIALISED_COPIES;
    return check->copies[slot].address == (address & ~3U) ? check->copies[slot].origin
                                                          : address + __builtin_ctz(bits) / 8;
}

// A C library reads strings a word at a time, and so reads past the zero that ends them.
static bool is_end_of_string(const GbaAccess *access, uint32_t bits) {
    unsigned defined_bytes = __builtin_ctz(bits) / 8;
    return access->size == 4 && memchr(&access->value, 0, defined_bytes);
}

void uninitialised_load(Uninitialised *check, const GbaAccess *access) {
    Gba *gba = check->reporter->gba;
    uint32_t *spent = &check->spent[site_hash(check->reporter) % UNINITIALISED_LOADS];
    if (*spent >= LOAD_ALLOWANCE || check->allowance <= 0) {
        gba_set_undefined_bits(gba, access->address, access->size, 0);
        return;
    }
    *spent += LOAD_COST;
    check->allowance -= LOAD_COST;
    uint32_t bits = undefined_bits(gba, access->address, access->size);
    if (is_end_of_string(access, bits))
        return;
    CpuOp op = gba_decode(gba, gba_pc(gba), runs_thumb(gba));
    taint_load(&check->taint, gba, &op, access, (Tainted){bits, origin_of(check, access->address, bits)});
    check->payer = spent;
    check->mode = gba_cpsr(gba) & CPU_MODE_MASK;
    set_tracing(check, true);
}

static void report(Uninitialised *check, uint64_t time, const Blame *blame, uint32_t origin, const char *use,
                   uint32_t target) {
    Reporter *reporter = check->reporter;
    if (!sites_take_blamed(&check->sites, blame, gba_frame(reporter->gba)))
        return;
    Occurrence occurrence = {FINDING_UNINITIALISED_READ, FINDING_WARNING, time, .count = 1, .blame = blame};
    if (!reporter_add_repeat(reporter, &occurrence))
        reporter_add(reporter, occurrence, "%s has never been written, and %s %s%s",
                     place_name(reporter, origin).text, blame_name(reporter, blame), use,
                     target ? place_name(reporter, target).text : "");
}

// What follows from the first use is no news, so the value counts as defined from then on.
static void report_use(Uninitialised *check, uint32_t origin, const char *use, uint32_t target) {
    Blame blame;
    blame_instruction(check->reporter, &blame);
    report(check, check->began, &blame, origin, use, target);
    gba_set_undefined_bits(check->reporter->gba, origin, 4, 0);
    check->taint = (Taint){0};
}

static void record_stores(Uninitialised *check) {
    for (const UndefinedStore *store = check->stores; store < check->stores + check->store_count; store++) {
        gba_set_undefined_bits(check->reporter->gba, store->address, store->size, store->tainted.bits);
        size_t slot = store->address / 4 % UNINITIALISED_COPIES;
        check->copies[slot].address = store->address & ~3U;
        check->copies[slot].origin = store->tainted.origin;
    }
    check->store_count = check->to_store = 0;
}

// Each mode has its own SP, LR and flags. Those of the mode that is left are forgotten.
static void follow_mode(Uninitialised *check) {
    uint8_t mode = gba_cpsr(check->reporter->gba) & CPU_MODE_MASK;
    if (mode != check->mode)
        check->taint.registers[REGISTER_SP].bits = check->taint.registers[REGISTER_LR].bits =
            check->taint.flags.bits = 0;
    check->mode = mode;
}

void uninitialised_instruction(Uninitialised *check, uint64_t time, uint32_t address, bool thumb) {
    Gba *gba = check->reporter->gba;
    record_stores(check);
    follow_mode(check);
    if (taint_is_clear(&check->taint) || ++*check->payer > LOAD_ALLOWANCE || --check->allowance <= 0) {
        check->taint = (Taint){0};
        set_tracing(check, false);
        return;
    }
    check->began = time;
    CpuOp op = gba_decode(gba, address, thumb);
    TaintStep step = taint_step(&check->taint, gba, &op);
    check->to_store = step.stored;
    if (step.use != TAINT_UNUSED)
        report_use(
            check, step.origin,
            step.use == TAINT_DECIDES_BRANCH ? "decided a branch by it" : "computed an address from it", 0);
}

// The fourth halfword of an OAM entry is padding unless some sprite is affine, and a hidden sprite's other
// attributes are not looked at.
static bool matters_to_hardware(uint32_t address, uint16_t attribute_0) {
    unsigned offset = address % PPU_OAM_ENTRY_SIZE;
    if (address < GBA_OAM)
        return address >= GBA_PALETTE || address < IO_DEBUG_PORTS;
    return offset < 2 || (offset < PPU_MATRIX_OFFSET &&
                          (attribute_0 & (PPU_ATTR0_AFFINE | PPU_ATTR0_DOUBLE)) != PPU_ATTR0_DOUBLE);
}

static void store_to_hardware(Uninitialised *check, const GbaAccess *access, Tainted tainted) {
    uint32_t address = access->address + __builtin_ctz(tainted.bits) / 8,
             entry = address - address % PPU_OAM_ENTRY_SIZE;
    uint16_t attribute_0 =
        access->address == entry ? access->value : gba_peek(check->reporter->gba, entry, 2);
    if (matters_to_hardware(address, attribute_0))
        report_use(check, tainted.origin, "stored it to ", access->address);
}

void uninitialised_access(Uninitialised *check, const GbaAccess *access) {
    if (!access->write || access->master != GBA_MASTER_CPU || !check->to_store)
        return;
    Tainted tainted = check->taint.registers[__builtin_ctz(check->to_store)];
    check->to_store &= check->to_store - 1;
    tainted.bits &= UINT32_MAX >> 8 * (4 - access->size);
    if (!tainted.bits || access->address < GBA_EWRAM || access->address >= GBA_ROM)
        return;
    if (access->address < GBA_IO)
        check->stores[check->store_count++] = (UndefinedStore){access->address, access->size, tainted};
    else
        store_to_hardware(check, access, tainted);
}

// The bytes that a burst reads, up to the end of their RAM. A source that counts down is left out.
static uint32_t source_size(const Gba *gba, const GbaDmaBurst *burst) {
    size_t available;
    gba_memory(gba, burst->source, &available);
    return MIN(available,
               burst->control & DMACNT_SOURCE_CONTROL ? burst->size : (size_t)burst->count * burst->size);
}

bool uninitialised_suspects_dma(const Gba *gba, const GbaDmaBurst *burst) {
    if (burst->source - GBA_EWRAM >= GBA_IO - GBA_EWRAM || burst->destination - GBA_IO >= GBA_ROM - GBA_IO ||
        !burst->count)
        return false;
    if (burst->count == 1) // as on every line of most H-blank effects
        return undefined_bits(gba, burst->source, burst->size);
    const uint8_t *bits = gba_undefined_bits(gba, burst->source);
    return *bits || !array_is_uniform(bits, source_size(gba, burst), 1);
}

void uninitialised_dma(Uninitialised *check, const GbaDmaBurst *burst, const Blame *starter) {
    Gba *gba = check->reporter->gba;
    uint32_t size = source_size(gba, burst), origin = 0;
    for (uint32_t offset = 0; offset < size; offset += 2) {
        uint32_t source = burst->source + offset, destination = burst->destination + offset;
        uint32_t bits = undefined_bits(gba, source, 2);
        if (bits && !origin &&
            matters_to_hardware(destination, gba_peek(gba, source - destination % PPU_OAM_ENTRY_SIZE, 2)))
            origin = origin_of(check, source, bits);
        gba_set_undefined_bits(gba, source, 2, 0);
    }
    if (origin)
        report(check, burst->time, starter, origin, "had DMA copy it to ", burst->destination);
}

void uninitialised_frame_end(Uninitialised *check) {
    check->allowance = MIN(check->allowance + FRAME_ALLOWANCE, FIRST_ALLOWANCE);
}

void uninitialised_finish(Uninitialised *check) {
    set_tracing(check, false);
}
