// Writing a test. Each one adds itself to its program, so none can be left out. This header brings base/ and
// the parts of the C library that nearly every test uses.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "testsuite/support/kept.h"

#include <check.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// The body runs once for each `_i` from `first` up to but not including `end`, each time in a new process.
#define LOOP_TEST(name, first, end)                                     \
    static void name(int _i);                                           \
    __attribute__((constructor)) static void add_##name(void) {         \
        test_add((TTest){#name, name, __FILE__, __LINE__}, first, end); \
    }                                                                   \
    static void name(int _i __attribute__((unused)))

#define TEST(name) LOOP_TEST(name, 0, 1)

// Functions to call before and after each of the program's tests. Either may be null.
#define TEST_FIXTURE(before, after)                              \
    __attribute__((constructor)) static void add_fixture(void) { \
        test_set_fixture(before, after);                         \
    }

// For the calls that take an Error. Each test has its own process, and so its own copy.
extern Error test_error;
// Fails the test, with the message of `test_error`, unless the call gives true or a pointer.
#define expect_success(call) ck_assert_msg(call, "%s: %s", #call, test_error.message)

// How many random cases to try: `usual`, unless GBASCOPE_SEEDS gives another number.
int test_seeds(int usual);

// For the macros above. A test whose name is one of the words of $GBASCOPE_SKIP is left out.
void test_add(TTest test, int first, int end);
void test_set_fixture(SFun before, SFun after);

// For main(). Each turn of a loop test counts as a test, and they are numbered from 0.
size_t test_count(void);
// Whether all pass, from the number `first` up to but not including `end`.
bool test_run(const char *program, size_t first, size_t end);
