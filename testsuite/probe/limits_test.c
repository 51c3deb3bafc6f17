// The profiler's memory stays bounded whatever the program does.
#include "emu/probe/profile/history.h"
#include "testsuite/probe/fixture.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

enum { FUNCTIONS = 1000 };

// Descends by random calls, starting again from the root now and then.
static void wander(Tree *tree, unsigned calls, unsigned restart_odds) {
    uint64_t seed = 1;
    uint32_t root = tree_add_child(tree, TREE_ROOT, (NewCall){.function = FUNCTION_OTHER}), node = root;
    while (calls--) {
        FunctionId function = FUNCTION_OTHER + 1 + random_below(&seed, FUNCTIONS);
        uint32_t parent = random_below(&seed, restart_odds) ? node : root;
        node = tree_child(tree, parent, function);
        node = node != TREE_ROOT ? node : tree_add_child(tree, parent, (NewCall){.function = function});
        if (tree->nodes[node].function != function || tree->nodes[node].depth > TREE_DEPTH_MAX)
            ck_abort_msg("a call is charged to the wrong function, or is too deep");
        tree_visit(tree, node)->cycles += 1000;
    }
}

LOOP_TEST(a_full_tree_still_has_a_node_for_each_function, 0, 2) {
    Tree tree;
    tree_init(&tree);
    wander(&tree, 3 * TREE_NODES_MAX, _i ? 5 : 1000);
    ck_assert_uint_ge(tree.link_count, TREE_NODES_MAX);
    ck_assert_uint_le(tree.link_count, TREE_NODES_MAX + FUNCTIONS);
    tree_free(&tree);
}

static bool is_kept(const CallHistory *history, uint32_t frame) {
    HistoryReader reader = history_frame(history, frame);
    return history_next(&reader, &(NodeCost){0});
}

TEST(a_full_history_keeps_only_records_and_then_nothing) {
    Tree tree;
    tree_init(&tree);
    wander(&tree, TREE_NODES_MAX, 5);
    CallHistory history = {0};
    do
        history_add_frame(&history, &tree, false);
    while (is_kept(&history, history.frames - 1));
    uint32_t first_record = history.frames;
    do
        history_add_frame(&history, &tree, true);
    while (is_kept(&history, history.frames - 1));
    ck_assert(is_kept(&history, 0) && is_kept(&history, first_record));
    ck_assert_uint_lt(history.size, HISTORY_BYTES + HISTORY_RESERVE_BYTES + history.ends[0]);
    kept(history.bytes);
    kept(history.ends);
    tree_free(&tree);
}

TEST(functions_past_the_last_share_one_name) {
    Trial trial = {.rom = "calls", .bare = true};
    trial_prepare(&trial);
    Functions *functions = functions_create(trial.gba, trial.symbols);
    FunctionId first = functions_called(functions, GBA_EWRAM), last = first;
    for (uint32_t offset = 0; offset < GBA_EWRAM_SIZE; offset += 2)
        last = functions_called(functions, GBA_EWRAM + offset);
    ck_assert_uint_eq(last, FUNCTION_OTHER);
    ck_assert_uint_eq(functions->count, FUNCTIONS_MAX);
    ck_assert_uint_eq(functions_called(functions, GBA_EWRAM), first);
    functions_destroy(functions);
}
