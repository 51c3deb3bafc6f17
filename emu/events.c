#include "emu/console.h"

// The frame's end is always scheduled, so there always is an earliest event.
static void find_next(Gba *gba) {
    Event first = EVENT_FRAME_END;
    uint64_t soonest = gba->due[first];
    for (uint32_t rest = gba->scheduled & ~1U; rest; rest &= rest - 1) {
        Event event = __builtin_ctz(rest);
        first = gba->due[event] < soonest ? event : first;
        soonest = earlier(gba->due[event], soonest);
    }
    gba->next_event = first;
    gba->next_due = soonest;
}

void events_init(Gba *gba) {
    for (Event event = 0; event < EVENTS; event++)
        gba->due[event] = GBA_NEVER;
    gba->due[EVENT_FRAME_END] = GBA_FIRST_VBLANK;
    events_rescan(gba);
}

void events_rescan(Gba *gba) {
    gba->scheduled = 0;
    for (Event event = 0; event < EVENTS; event++)
        gba->scheduled |= (gba->due[event] != GBA_NEVER) << event;
    find_next(gba);
    console_update_deadline(gba);
}

void events_schedule(Gba *gba, Event event, uint64_t time) {
    if (time == gba->due[event])
        return;
    gba->due[event] = time;
    gba->scheduled = (gba->scheduled & ~(1U << event)) | (time != GBA_NEVER) << event;
    if (event == gba->next_event) {
        find_next(gba);
    } else if (time < gba->next_due || (time == gba->next_due && event < gba->next_event)) {
        gba->next_event = event;
        gba->next_due = time;
    }
    console_update_deadline(gba);
}

// Each handler schedules its own event again, or cancels it.
static void run(Gba *gba, Event event, uint64_t time) {
    switch (event) {
    case EVENT_FRAME_END:
        display_end_frame(gba, time);
        break;
    case EVENT_VBLANK_IRQ:
    case EVENT_HBLANK_IRQ:
    case EVENT_VCOUNT_IRQ:
    case EVENT_HBLANK_DMA:
    case EVENT_CAPTURE_DMA:
        display_signal(gba, event, time);
        break;
    case EVENT_DMA_IRQ:
        dma_interrupt(gba, time);
        break;
    case EVENT_SERIAL:
        if (serial_finish(&gba->serial, time))
            irq_raise(gba, IRQ_SERIAL, time);
        events_schedule(gba, event, serial_next_event(&gba->serial));
        break;
    case EVENT_FIFO_A:
    case EVENT_FIFO_B:
        dma_request_sound(gba, event - EVENT_FIFO_A, time);
        break;
    case EVENT_TIMER_WRITE:
        timers_apply_writes(gba, time);
        break;
    default:
        timers_interrupt(gba, event - EVENT_TIMER_0, time);
    }
}

void events_run(Gba *gba) {
    while (gba->next_due <= gba->now)
        run(gba, gba->next_event, gba->next_due);
}
