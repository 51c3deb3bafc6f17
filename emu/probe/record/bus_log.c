#include "emu/probe/record/bus_log.h"

static void on_change(void *context, uint64_t time) {
    const BusListener *listener = context;
    listener->changed(listener->context, time);
}

static void on_irq_begin(void *context, uint64_t time) {
    ((BusListener *)context)->entering_irq = true;
    on_change(context, time);
}

static void on_jump(void *context, const GbaJump *jump) {
    ((BusListener *)context)->entering_irq = false;
    on_change(context, jump->time);
}

static void on_halt(void *context, uint64_t time, bool halted) {
    (void)halted;
    on_change(context, time);
}

static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    on_change(context, burst->time);
}

static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    (void)cycles;
    const BusListener *listener = context;
    on_change(context, until);
    listener->polled(listener->context, from, until);
}

void bus_listener_attach(BusListener *listener, Gba *gba) {
    gba_attach(gba, &(GbaObserver){.context = listener,
                                   .jump = on_jump,
                                   .irq_begin = on_irq_begin,
                                   .halt = on_halt,
                                   .dma_begin = on_dma_begin,
                                   .dma_release = on_change,
                                   .spin = listener->polled ? on_spin : NULL});
}
