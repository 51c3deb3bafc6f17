#include "frontend/window/host/pacer.h"

static const double LONGEST_CATCH_UP = 0.2;

void pacer_start(Pacer *pacer, double now) {
    *pacer = (Pacer){.origin = now};
}

double pacer_due(const Pacer *pacer) {
    return pacer->origin + pacer->frames * PACER_PERIOD;
}

void pacer_advance(Pacer *pacer, double now) {
    pacer->frames++;
    if (now - pacer_due(pacer) > LONGEST_CATCH_UP)
        pacer_start(pacer, now);
}
