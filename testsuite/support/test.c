#include "testsuite/support/test.h"
#include "testsuite/support/suite.h"

#include <stdlib.h>

typedef struct Listed {
    TTest test;
    int first, end;
} Listed;

static Listed *listed;
static size_t listed_count;
static SFun before_each, after_each;

int test_seeds(int usual) {
    const char *wanted = getenv("GBASCOPE_SEEDS");
    return wanted ? (int)strtol(wanted, NULL, 10) : usual;
}

void test_add(TTest test, int first, int end) {
    *ARRAY_APPEND(listed, listed_count) = (Listed){test, first, end};
}

void test_set_fixture(SFun before, SFun after) {
    before_each = before;
    after_each = after;
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, before_each, after_each);
    for (const Listed *each = listed; each < listed + listed_count; each++)
        tcase_add_loop_test(tests, &each->test, each->first, each->end);
}
