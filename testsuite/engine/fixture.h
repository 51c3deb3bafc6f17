// For suites whose tests each begin with one engine from rig_create().
#pragma once

#include "testsuite/engine/rig.h"
#include "testsuite/support/test.h"

static Snd *snd;

static void create_engine(void) {
    snd = rig_create();
}

TEST_FIXTURE(create_engine, NULL)
