// What the pointer and the keys do in the audition.
#include "frontend/window/audition/desk.h"

#include "base/memory.h"

#include <math.h>

enum { WHEEL_ROWS = 2, STEPS_IN_RANGE = 100 };

static bool find_slider(const Desk *desk, Slider *slider) {
    Slider sliders[AUDITION_MAX_SLIDERS];
    if (desk->slider >= audition_sliders(desk->audition, sliders))
        return false;
    *slider = sliders[desk->slider];
    return true;
}

static void drag(Desk *desk) {
    Slider slider;
    double share = fmax(0, fmin(1, (desk->x - desk->track.x) / fmax(1, desk->track.width - 1)));
    if (find_slider(desk, &slider))
        audition_slide(desk->audition, &slider,
                       slider.least + (int32_t)lround(share * (slider.most - slider.least)));
}

static void nudge(Desk *desk, int steps) {
    Slider slider;
    if (find_slider(desk, &slider))
        audition_slide(desk->audition, &slider,
                       (int32_t)((uint32_t)slider.value + steps * MAX(1, slider.most / STEPS_IN_RANGE)));
}

static void press(Desk *desk, const Target *target) {
    if (target->kind == TARGET_SLIDER) {
        desk->slider = target->index;
        desk->track = target->area;
        desk->dragging = true;
    } else if (target->kind == TARGET_STOP_ALL) {
        audition_stop_all(desk->audition);
    } else {
        audition_choose(desk->audition, target->index);
        (target->kind == TARGET_CUE ? audition_play : audition_stop)(desk->audition);
    }
}

// What was drawn last lies on top.
static const Target *target_at_pointer(const Desk *desk) {
    for (size_t i = desk->target_count; i--;)
        if (area_holds(desk->targets[i].area, desk->x, desk->y))
            return &desk->targets[i];
    return NULL;
}

void desk_point(Desk *desk, int x, int y, bool down) {
    desk->x = x;
    desk->y = y;
    if (down && !desk->down && target_at_pointer(desk))
        press(desk, target_at_pointer(desk));
    desk->down = down;
    desk->dragging &= down;
    if (desk->dragging)
        drag(desk);
}

void desk_wheel(Desk *desk, int notches) {
    Scroll *scroll = area_holds(desk->sliders.area, desk->x, desk->y) ? &desk->sliders : &desk->cues;
    scroll->first += notches * WHEEL_ROWS;
}

static size_t step_round(size_t index, size_t count, bool forwards) {
    return count ? (index + (forwards ? 1 : count - 1)) % count : 0;
}

void desk_act(Desk *desk, Action action) {
    Audition *audition = desk->audition;
    Slider sliders[AUDITION_MAX_SLIDERS];
    if (action == ACTION_UP || action == ACTION_DOWN) {
        audition_choose(audition,
                        step_round(audition->chosen, audition->pack.cue_count, action == ACTION_DOWN));
        desk->cues.follow = true;
    } else if (action == ACTION_L || action == ACTION_R) {
        desk->slider = step_round(desk->slider, audition_sliders(audition, sliders), action == ACTION_R);
        desk->sliders.follow = true;
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        nudge(desk, action == ACTION_RIGHT ? 1 : -1);
    } else if (action == ACTION_A || action == ACTION_START) {
        audition_play(audition);
    } else if (action == ACTION_B) {
        audition_stop(audition);
    } else if (action == ACTION_SELECT || action == ACTION_PAUSE) {
        audition_stop_all(audition);
    }
}
