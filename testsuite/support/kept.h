// Each test has its own process, so it need not free what it makes. But the leak checker must see it.
#pragma once

#include "base/text.h"

#include <check.h>

// Keeps an allocation in sight until the test ends, and returns it.
static inline void *kept(void *allocation) {
    static TextList list;
    ck_assert_ptr_nonnull(allocation);
    text_list_add(&list, allocation);
    return allocation;
}

#define kept_format(...) ((char *)kept(text_format(__VA_ARGS__)))
