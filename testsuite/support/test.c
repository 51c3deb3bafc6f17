#include "testsuite/support/test.h"

// A guard against hangs only: no test measures time.
enum { TIMEOUT_SECONDS = 900 };

typedef struct Listed {
    TTest test;
    int turn;
} Listed;

Error test_error;

static Listed *listed;
static size_t listed_count;
static SFun before_each, after_each;

int test_seeds(int usual) {
    const char *wanted = getenv("GBASCOPE_SEEDS");
    return wanted ? (int)strtol(wanted, NULL, 10) : usual;
}

static bool is_skipped(const char *name) {
    size_t length = strlen(name);
    for (const char *word = getenv("GBASCOPE_SKIP"); word && *(word += strspn(word, " "));
         word += strcspn(word, " "))
        if (strcspn(word, " ") == length && !strncmp(word, name, length))
            return true;
    return false;
}

// $GBASCOPE_SKIP may name a whole test, or one turn of it as NAME:TURN.
void test_add(TTest test, int first, int end) {
    for (int turn = first; turn < end; turn++) {
        char *with_turn = text_format("%s:%d", test.name, turn);
        if (!is_skipped(test.name) && !is_skipped(with_turn))
            *ARRAY_APPEND(listed, listed_count) = (Listed){test, turn};
        free(with_turn);
    }
}

void test_set_fixture(SFun before, SFun after) {
    before_each = before;
    after_each = after;
}

size_t test_count(void) {
    return listed_count;
}

bool test_run(const char *program, size_t first, size_t end) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, before_each, after_each);
    for (const Listed *each = listed + first; each < listed + end; each++)
        tcase_add_loop_test(tests, &each->test, each->turn, each->turn + 1);
    Suite *suite = suite_create(program);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return !failures;
}
