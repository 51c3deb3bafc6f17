// The fast paths against the plain stepper, on random programs under random IRQs, DMA and video writes.
// GBASCOPE_SEEDS sets how many programs are tried.
#include "testsuite/core/generator.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

#include <inttypes.h>

enum { EPISODES = 3000, EPISODES_A_CHECKPOINT = 60, DEFAULT_SEEDS = 12 };

// A digest of all that observers are told and can see when they are.
typedef struct Witness {
    Gba *gba;
    uint64_t digest;
    uint64_t spun;
} Witness;

static void note(Witness *witness, uint64_t a, uint64_t b) {
    witness->digest ^= a;
    witness->digest = random_next(&witness->digest) ^ b;
}

static void on_jump(void *context, const GbaJump *jump) {
    note(context, jump->time << 16 | jump->mode << 8 | jump->kind << 1 | jump->thumb,
         (uint64_t)jump->from << 32 | jump->to);
    note(context, jump->executed << 32 ^ jump->stalled ^ jump->began << 16,
         (uint64_t)jump->lr << 32 | jump->sp);
}

enum { FIFO_A = GBA_IO + 0xA0 };

static void on_write(void *context, const GbaAccess *access) {
    Witness *witness = context;
    note(witness, access->time << 8 | access->size << 4 | (access->master & 7),
         (uint64_t)access->address << 32 | access->value);
    uint32_t source = (access->address - FIFO_A) / 4 < 2 ? 0 : access->source; // a GbaFifoBurst lacks it
    note(witness, access->master == GBA_MASTER_CPU ? gba_pc(witness->gba) : source,
         gba_cycles(witness->gba).executed);
}

static void on_fifo_burst(void *context, const GbaFifoBurst *burst) {
    for (unsigned i = 0; i < GBA_FIFO_BURST_WORDS; i++)
        on_write(context, &(GbaAccess){.time = burst->time + (uint64_t)i * burst->interval,
                                       .address = FIFO_A + 4 * burst->fifo,
                                       .value = burst->words[i],
                                       .size = 4,
                                       .master = (int8_t)burst->channel});
}

static void on_odd(void *context, const GbaAccess *access, GbaOddity oddity) {
    on_write(context, access);
    note(context, oddity, access->write);
}

static void on_flag(void *context, uint64_t time, bool flag) {
    note(context, time, flag);
}

static void on_sources(void *context, uint64_t time, uint16_t sources) {
    note(context, time, sources);
}

static void on_moment(void *context, uint64_t time) {
    note(context, time, 2);
}

static void on_raise(void *context, uint64_t time, unsigned source, bool merged) {
    note(context, time, source << 1 | merged);
}

static void on_dma(void *context, const GbaDmaBurst *burst) {
    note(context, burst->time << 24 ^ burst->requested << 4 ^ burst->count,
         (uint64_t)burst->source << 32 | burst->destination);
}

static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    ck_assert(from < until);
    ((Witness *)context)->spun += cycles;
}

static bool is_entry(void *context, uint32_t address) {
    (void)context;
    return address % 28 == 0;
}

static void attach(Witness *witness, bool odd) {
    gba_attach(witness->gba, &(GbaObserver){.context = witness,
                                            .jump = on_jump,
                                            .is_entry = is_entry,
                                            .halt = on_flag,
                                            .spin = on_spin,
                                            .irq_raise = on_raise,
                                            .irq_begin = on_moment,
                                            .irq_mask = on_flag,
                                            .irq_enable = on_sources,
                                            .irq_acknowledge = on_sources,
                                            .dma_begin = on_dma,
                                            .dma_release = on_moment,
                                            .io_write = on_write,
                                            .fifo_burst = on_fifo_burst,
                                            .video_write = on_write,
                                            .ram_write = on_write,
                                            .odd_access = odd ? on_odd : NULL,
                                            .undefined_read = on_write});
}

static void change_watches(uint64_t *seed, const Twins *twins) {
    uint32_t data = generate_data_address(seed), code = generate_code_address(seed),
             choice = random_next(seed);
    for (unsigned i = 0; i < 2; i++) {
        gba_watch_ram(twins->gba[i], 0, data, 16, choice & 1);
        gba_set_undefined_bits(twins->gba[i], data, 1, choice >> 8);
        gba_watch_video(twins->gba[i], 1, (choice & 6) == 0);
        if ((choice & 0xF8) == 0)
            gba_set_breakpoint(twins->gba[i], code, true);
    }
}

static uint64_t summary(Witness *witness) {
    Gba *gba = witness->gba;
    Witness copy = *witness;
    GbaCycles cycles = gba_cycles(gba);
    for (unsigned i = 0; i < 15; i++)
        note(&copy, gba_register(gba, gba_cpsr(gba), i), i);
    note(&copy, cycles.executed << 32 ^ cycles.stalled, cycles.dma << 32 ^ cycles.halted);
    note(&copy, gba_cpsr(gba), witness->spun);
    return copy.digest;
}

static void compare_output(const Twins *twins) {
    size_t pairs[2];
    const int16_t *sound[2];
    for (unsigned i = 0; i < 2; i++)
        sound[i] = gba_take_sound(twins->gba[i], &pairs[i]);
    ck_assert_uint_eq(pairs[0], pairs[1]);
    ck_assert(!memcmp(sound[0], sound[1], 4 * pairs[0]));
    ck_assert(!memcmp(gba_picture(twins->gba[0]), gba_picture(twins->gba[1]), 2 * GBA_WIDTH * GBA_HEIGHT));
}

static void compare_snapshots(const Twins *twins, uint8_t *snapshots[2], int episode) {
    size_t size = gba_snapshot_size(twins->gba[0]), same = 0;
    for (unsigned i = 0; i < 2; i++)
        gba_snapshot(twins->gba[i], snapshots[i]);
    if (!memcmp(snapshots[0], snapshots[1], size))
        return;
    while (snapshots[0][same] == snapshots[1][same])
        same++;
    ck_abort_msg("episode %d: the states differ at byte %zu, PC %08X", episode, same, gba_pc(twins->gba[0]));
}

static void run_episode(uint64_t *seed, Witness witnesses[2], int episode) {
    Gba *fast = witnesses[0].gba, *plain = witnesses[1].gba;
    uint32_t from = gba_pc(fast);
    uint64_t until = gba_time(fast) + 1 + random_below(seed, random_below(seed, 8) ? 300 : 3000);
    GbaStop stops[] = {gba_run_until(fast, until), gba_run_until(plain, until)};
    if (stops[0] != stops[1] || gba_time(fast) != gba_time(plain) || gba_pc(fast) != gba_pc(plain) ||
        summary(&witnesses[0]) != summary(&witnesses[1]))
        ck_abort_msg("episode %d from %08X: fast is at %08X, time %" PRIu64 "; plain at %08X, time %" PRIu64,
                     episode, from, gba_pc(fast), gba_time(fast), gba_pc(plain), gba_time(plain));
}

// A console that has crashed, or hangs in the BIOS, goes back to the last checkpoint that was neither.
LOOP_TEST(the_fast_loop_agrees_with_the_stepper, 0, test_seeds(DEFAULT_SEEDS)) {
    static uint8_t rom[GENERATOR_ROM_SIZE];
    uint64_t seed = _i;
    generate_rom(&seed, rom);
    Twins twins;
    Witness witnesses[2];
    uint8_t *snapshots[2];
    for (unsigned i = 0; i < 2; i++) {
        twins.gba[i] = gba_create(&(GbaConfig){.rom = rom, .rom_size = sizeof rom, .plain = i});
        witnesses[i] = (Witness){.gba = twins.gba[i]};
        if (_i % 4)
            attach(&witnesses[i], _i % 2);
        if (_i % 3 == 0)
            gba_track_undefined(twins.gba[i]);
        snapshots[i] = malloc(gba_snapshot_size(twins.gba[i]));
    }
    generate_memory(&seed, &twins);
    size_t size = gba_snapshot_size(twins.gba[0]);
    uint8_t *checkpoint = kept(malloc(size));
    gba_snapshot(twins.gba[0], checkpoint);
    uint64_t executed = 0;
    for (int episode = 1, in_bios = 0; episode <= EPISODES; episode++) {
        generate_hardware(&seed, &twins);
        change_watches(&seed, &twins);
        if (random_below(&seed, 3))
            generate_registers(&seed, &twins);
        executed -= gba_cycles(twins.gba[0]).executed;
        run_episode(&seed, witnesses, episode);
        executed += gba_cycles(twins.gba[0]).executed;
        in_bios = gba_pc(twins.gba[0]) < GBA_BIOS_SIZE ? in_bios + 1 : 0;
        if (gba_crash(twins.gba[0]) || in_bios > 20) {
            compare_snapshots(&twins, snapshots, episode);
            ck_assert(gba_restore(twins.gba[0], checkpoint, size) &&
                      gba_restore(twins.gba[1], checkpoint, size));
        } else if (episode % EPISODES_A_CHECKPOINT == 0) {
            compare_snapshots(&twins, snapshots, episode);
            compare_output(&twins);
            if (!in_bios && random_below(&seed, 2))
                memcpy(checkpoint, snapshots[0], size);
        }
    }
    ck_assert_uint_gt(executed, EPISODES * 5);
    for (unsigned i = 0; i < 2; i++) {
        free(snapshots[i]);
        gba_destroy(twins.gba[i]);
    }
}
