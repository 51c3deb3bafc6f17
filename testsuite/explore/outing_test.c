// What an outing sees of secrets.c, of a game that freezes and of one with a slow handler.
#include "base/memory.h"
#include "emu/probe/program/freeze.h"
#include "frontend/explore/promise.h"
#include "testsuite/support/test.h"

#include <stdlib.h>
#include <string.h>

static Game game;
static Player player;

static Outing *begin_in(const char *rom) {
    Error error;
    ck_assert(game_load(&(GameOptions){.rom = rom}, &game, &error));
    ck_assert(
        player_init(&player, &(RunPlan){.game = &game, .symbols = game_symbols(&game, &error)}, &error));
    Outing *outing = kept(memory_allocate(1, sizeof *outing));
    outing_init(outing, &player);
    gba_snapshot(player.gba, outing->start);
    return outing;
}

static Outing *begin(void) {
    return begin_in(GUEST_DIR "/secrets.elf");
}

static void end(Outing *outing) {
    outing_free(outing);
    symbols_destroy(player.plan.symbols);
    player_free(&player);
    game_free(&game);
}

// Goes on from the last outing's end.
static void play(Outing *outing, uint16_t keys) {
    Route route = route_copy(&outing->route, outing->route.frames);
    if (outing->stop_count) {
        memcpy(outing->start, outing->stops[OUTING_STOPS - 1].snapshot, gba_snapshot_size(player.gba));
        outing->interrupted_at = outing->stops[OUTING_STOPS - 1].interrupted_at;
    }
    outing_clear(outing);
    route_hold(&route, keys, OUTING_FRAMES);
    outing->route = route;
    outing->end = route.frames - 1;
    outing_play(outing);
    ck_assert_uint_eq(outing->stop_count, OUTING_STOPS);
}

TEST(a_game_goes_on_under_the_same_probes_as_it_would_under_new_ones) {
    uint64_t hashes[2];
    size_t instructions[2];
    for (int anew = 0; anew < 2; anew++) {
        Outing *outing = begin();
        play(outing, KEYS_L);
        if (anew)
            outing_settle(outing);
        play(outing, KEYS_L);
        ck_assert_uint_eq(outing_result(outing)->profile.frames,
                          anew ? OUTING_FRAMES : 2 * OUTING_FRAMES - 1);
        hashes[anew] = gba_state_hash(player.gba);
        instructions[anew] = outing->code_count;
        end(outing);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
    ck_assert_uint_gt(instructions[0], 0);
    ck_assert_uint_eq(instructions[0], instructions[1]);
}

TEST(probes_that_begin_inside_an_interrupt_do_not_take_it_for_play) {
    Outing *outing = begin_in(GUEST_DIR "/slow_handler.elf");
    play(outing, 0);
    ck_assert_uint_ne(outing->stops[OUTING_STOPS - 1].interrupted_at, 0);
    outing_settle(outing);
    play(outing, 0);
    ck_assert_uint_ge(outing->peaks[PEAK_LOADING].score, 85ULL * GBA_FRAME_CYCLES);
    ck_assert_uint_ge(outing->peaks[PEAK_SCENE].from, 270);
    ck_assert_uint_ne(outing->stops[0].interrupted_at, 0);
    ck_assert_uint_eq(outing->stops[OUTING_STOPS - 1].interrupted_at, 0);
    end(outing);
}

TEST(it_lists_the_data_that_loads_and_dma_read_but_not_the_constants_among_the_code) {
    Outing *outing = begin();
    play(outing, 0);
    play(outing, 0);
    ck_assert_uint_eq(outing->stops[0].block_end, 1); // the BIOS loads the number from the SWI instruction
    play(outing, KEYS_L | KEYS_R);
    static const uint32_t OFFSETS[] = {0, 1, 2, 3, 8, 9, 10, 11}; // the first page and the third
    ck_assert_uint_eq(outing->stops[0].block_end, 1 + COUNT_OF(OFFSETS));
    const uint32_t *pages = outing->blocks + 1;
    for (size_t i = 0; i < COUNT_OF(OFFSETS); i++)
        ck_assert_uint_eq(pages[i], pages[0] + OFFSETS[i]);
    ck_assert_uint_eq(gba_peek(player.gba, GBA_ROM + pages[0] * GBA_ROM_BLOCK_SIZE, 4), 1);
    end(outing);
}

TEST(data_appeals_when_it_is_first_read_and_grows_common_by_the_outing) {
    Outing *outing = begin();
    Novelty *novelty = novelty_create();
    play(outing, 0);
    for (uint32_t round = 1; round <= 2; round++) {
        play(outing, KEYS_L);
        for (size_t stop = 0; stop < OUTING_STOPS; stop++) {
            uint32_t appeal[APPEAL_COUNT] = {0};
            novelty_judge(novelty, outing, stop, appeal);
            ck_assert_int_eq(appeal[APPEAL_DATA] != 0, round == 1 && stop == 0);
            ck_assert_uint_eq(novelty_reads(novelty, novelty_landmarks(novelty, outing, stop).block), round);
        }
        novelty_finish_outing(novelty, outing);
    }
    novelty_destroy(novelty);
    end(outing);
}

static unsigned rank_of(Promises *promises, Novelty *novelty, Outing *outing, uint16_t keys) {
    play(outing, keys);
    for (size_t stop = 0; stop < OUTING_STOPS; stop++)
        novelty_judge(novelty, outing, stop, (uint32_t[APPEAL_COUNT]){0});
    novelty_finish_outing(novelty, outing);
    return promises_rank(promises, novelty, outing);
}

TEST(a_game_promises_less_as_it_repeats_itself_and_more_with_rare_code_and_data) {
    Outing *outing = begin();
    Novelty *novelty = novelty_create();
    Promises promises = {0};
    ck_assert_uint_eq(rank_of(&promises, novelty, outing, KEYS_A), 100);
    for (unsigned count = 2; count <= 9; count++)
        ck_assert_uint_eq(rank_of(&promises, novelty, outing, KEYS_A), 0);
    ck_assert_uint_ge(rank_of(&promises, novelty, outing, KEYS_L), 85);
    novelty_destroy(novelty);
    end(outing);
}

TEST(a_game_that_falls_silent_is_examined_but_a_run_that_is_cut_off_is_not) {
    Outing *outing = begin_in(GUEST_DIR "/planted_hang.elf");
    play(outing, 0);
    ck_assert_ptr_nonnull(freeze_find(&outing->result->findings));

    player_restore(&player, outing->start, &outing->route);
    Session *session = session_create(player.gba, player.plan.symbols, &player.plan.session);
    ck_assert(player_play_and_draw(&player, session, outing->end));
    Result *result = session_cut_off(session);
    ck_assert_ptr_null(freeze_find(&result->findings));
    result_destroy(result);
    end(outing);
}
