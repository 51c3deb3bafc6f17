// What becomes of a record that a replay from power-on does not bear out.
#include "base/memory.h"
#include "frontend/explore/discoveries.h"
#include "testsuite/support/test.h"

enum { FRAMES = 60 };

static void claim(Leads *leads, uint32_t score, uint32_t from) {
    Outing *outing = kept(memory_allocate(1, sizeof *outing));
    outing->result = kept(memory_allocate(1, sizeof *outing->result));
    outing->peaks[PEAK_SCENE] = (Peak){score, score, from, from, FRAMES};
    route_hold(&outing->route, 0, FRAMES);
    leads_take(leads, outing, 0);
    route_free(&outing->route);
}

TEST(the_runner_up_is_the_best_peak_that_is_clearly_lower_than_the_record) {
    static const uint32_t CLAIMS[][3] = {// and then the record and the runner-up
                                         {100, 100, 0},    {105, 105, 0},    {1000, 1000, 105},
                                         {950, 1000, 105}, {500, 1000, 500}, {400, 1000, 500}};
    Leads leads = {0};
    for (size_t i = 0; i < COUNT_OF(CLAIMS); i++) {
        claim(&leads, CLAIMS[i][0], 0);
        ck_assert_uint_eq(leads.peaks[PEAK_SCENE].score, CLAIMS[i][1]);
        ck_assert_uint_eq(leads.runners_up[PEAK_SCENE].score, CLAIMS[i][2]);
    }
    leads_free(&leads);
}

// The false record is in the last frames, which are too few for a scene.
TEST(a_false_record_gives_way_to_the_runner_up) {
    Game game;
    Player player;
    Error error;
    ck_assert(game_load(&(GameOptions){.rom = GUEST_DIR "/secrets.gba"}, &game, &error));
    ck_assert(
        player_init(&player, &(RunPlan){.game = &game, .symbols = game_symbols(&game, &error)}, &error));
    uint8_t *power_on = kept(memory_allocate(gba_snapshot_size(player.gba), 1));
    gba_snapshot(player.gba, power_on);
    Leads leads = {0};
    claim(&leads, 100, FRAMES - 20);
    claim(&leads, GBA_FRAME_CYCLES, FRAMES - 2);
    Discoveries found = discoveries_make(&leads, &(DiscoveryPlan){power_on, .cost.runs = 1}, &player, 1);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_uint_ge(found.list->outcome.first, FRAMES - 20);
    ck_assert_uint_lt(found.list->outcome.score, GBA_FRAME_CYCLES / 100);
    discoveries_free(&found);
    leads_free(&leads);
    symbols_destroy(player.plan.symbols);
    player_free(&player);
    game_free(&game);
}
