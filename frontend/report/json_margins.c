// The margins' part of the JSON report.
#include "frontend/report/json_parts.h"

#include "frontend/report/wording.h"

json_t *json_of_margin(int32_t margin) {
    return margin == MARGIN_UNMEASURED ? json_null() : json_integer(margin);
}

static json_t *of_margin_moment(int32_t margin, GbaMoment moment) {
    return margin == MARGIN_UNMEASURED ? json_null() : json_of_moment(moment);
}

// A margin that the run did not have is null, and gets no array.
static void add_frames(json_t *margin, const char *name, const int32_t *first, size_t stride,
                       uint32_t frames) {
    if (json_is_null(margin))
        return;
    json_t *values = json_array();
    for (uint32_t frame = 0; frame < frames; frame++)
        json_array_append_new(values,
                              json_of_margin(*(const int32_t *)((const char *)first + frame * stride)));
    if (!json_object_get(margin, "per_frame"))
        json_object_set_new(margin, "per_frame", json_object());
    json_object_set_new(json_object_get(margin, "per_frame"), name, values);
}

#define ADD_FRAMES(margin, name, margins, field)                                                             \
    add_frames(json_object_get(object, margin), name, (margins).frames ? &(margins).per_frame->field : NULL, \
               sizeof *(margins).per_frame, (margins).frames)

void json_add_margin_frames(json_t *object, const Findings *findings) {
    ADD_FRAMES("hblank", "longest", findings->hblank, longest);
    ADD_FRAMES("hblank", "least_slack", findings->hblank, least_slack);
    ADD_FRAMES("vblank", "least_slack", findings->picture, vblank_slack);
    ADD_FRAMES("sprites", "max", findings->picture, sprite_cycles);
}

static json_t *of_vblank(const PictureMargins *picture) {
    if (picture->worst.vblank_slack == MARGIN_UNMEASURED)
        return json_null();
    return json_pack("{sI so so}", "least_slack", WHOLE(picture->worst.vblank_slack), "least_slack_at",
                     json_of_moment(picture->least_slack_at), "least_slack_target",
                     json_of_text(picture->least_slack_target));
}

static json_t *of_sprites(const PictureMargins *picture) {
    if (!picture->worst.sprite_cycles)
        return json_null();
    return json_pack("{sI so sI}", "max", WHOLE(picture->worst.sprite_cycles), "max_at",
                     json_of_moment(picture->fullest_line_at), "limit", WHOLE(picture->sprite_limit));
}

static json_t *of_hblank(const HblankMargins *hblank) {
    if (!hblank->handlers && !hblank->transfers)
        return json_null();
    int32_t slack = hblank->worst.least_slack;
    return json_pack("{sI sI sI so so so so}", "handlers", WHOLE(hblank->handlers), "transfers",
                     WHOLE(hblank->transfers), "longest", WHOLE(hblank->worst.longest), "longest_at",
                     json_of_moment(hblank->longest_at), "least_slack", json_of_margin(slack),
                     "least_slack_at", of_margin_moment(slack, hblank->least_slack_at), "least_slack_target",
                     json_of_text(slack == MARGIN_UNMEASURED ? NULL : hblank->least_slack_target));
}

static json_t *of_stream(const SoundStream *stream) {
    static const char *const feeds[] = {
        [SOUND_FEED_BUFFER] = "buffer", [SOUND_FEED_ROM] = "rom", [SOUND_FEED_CPU] = "cpu"};
    json_t *object = json_pack("{ss sI ss sI sf}", "fifo", stream->fifo ? "B" : "A", "timer",
                               WHOLE(stream->timer), "feed", feeds[stream->feed], "period",
                               WHOLE(stream->period), "rate", round_mean(stream_rate(stream)));
    json_object_update_new(object, json_pack("{sI sI sI sI sI}", "buffer", WHOLE(stream->buffer),
                                             "buffer_size", WHOLE(stream->buffer_size), "first_frame",
                                             WHOLE(stream->first_frame), "last_frame",
                                             WHOLE(stream->last_frame), "samples", WHOLE(stream->samples)));
    json_object_update_new(
        object, json_pack("{so so so so}", "least_level", json_of_margin(stream->least_level),
                          "least_level_at", of_margin_moment(stream->least_level, stream->least_level_at),
                          "least_lead", json_of_margin(stream->least_lead), "least_lead_at",
                          of_margin_moment(stream->least_lead, stream->least_lead_at)));
    json_object_update_new(object, json_pack("{so sI sI}", "least_restart_gap",
                                             json_of_margin(stream->least_restart_gap), "seams",
                                             WHOLE(stream->seams), "seam_jumps", WHOLE(stream->seam_jumps)));
    return object;
}

static json_t *of_streams(const Findings *findings) {
    json_t *streams = json_array();
    for (size_t i = 0; i < findings->stream_count; i++)
        json_array_append_new(streams, of_stream(&findings->streams[i]));
    return streams;
}

static json_t *of_levels(const SoundLevels *levels) {
    if (!levels->peak)
        return json_null();
    return json_pack("{sf sI sf sf sI}", "peak_db", round_mean(decibels(levels->peak)), "peak_frame",
                     WHOLE(levels->peak_frame), "headroom_db", round_mean(decibels(1 / levels->reach)),
                     "dc_offset_percent", round_mean(100 * levels->offset), "clipped_samples",
                     WHOLE(levels->clipped));
}

static json_t *of_irq_cycles(const IrqCycles *cycles, uint64_t served) {
    if (!served)
        return json_null();
    return json_pack("{sI sf sI sI sI so}", "min", WHOLE(cycles->min), "mean",
                     round_mean((double)cycles->sum / (double)served), "p50",
                     WHOLE(irq_cycles_percentile(cycles, 50)), "p99",
                     WHOLE(irq_cycles_percentile(cycles, 99)), "max", WHOLE(cycles->max), "max_at",
                     json_of_moment(cycles->max_at));
}

static json_t *of_masked(const IrqMargins *irq) {
    if (!irq->longest_masked_function)
        return json_null();
    return json_pack("{sI so so}", "cycles", WHOLE(irq->longest_masked), "at",
                     json_of_moment(irq->longest_masked_at), "function",
                     json_of_text(irq->longest_masked_function));
}

static json_t *of_irqs(const IrqMargins *irqs) {
    json_t *sources = json_object();
    for (unsigned source = 0; source < IRQ_SOURCES; source++) {
        const IrqMargins *irq = &irqs[source];
        if (irq->raised || irq->served)
            json_object_set_new(sources, irq_source_name(source),
                                json_pack("{sI sI sI so so so so}", "raised", WHOLE(irq->raised), "served",
                                          WHOLE(irq->served), "lost", WHOLE(irq->lost), "latency",
                                          of_irq_cycles(&irq->latency, irq->served), "handler",
                                          of_irq_cycles(&irq->handler, irq->served), "handler_function",
                                          json_of_text(irq->handler_function), "longest_masked",
                                          of_masked(irq)));
    }
    return sources;
}

static json_t *of_stacks(const Result *result) {
    json_t *stacks = json_object();
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++) {
        const StackUse *stack = &result->profile.stacks[kind];
        const StackMargin *margin = &result->findings.stacks[kind];
        json_object_set_new(stacks, stack_kind_name(kind),
                            json_pack("{sI sI so so sb}", "top", WHOLE(stack->top), "lowest",
                                      WHOLE(stack->lowest), "function", json_of_text(stack->function), "free",
                                      json_of_margin(margin->least_free), "free_is_estimate",
                                      margin->estimated));
    }
    return stacks;
}

void json_add_margins(json_t *object, const Result *result) {
    json_object_set_new(object, "hblank", of_hblank(&result->findings.hblank));
    json_object_set_new(object, "vblank", of_vblank(&result->findings.picture));
    json_object_set_new(object, "sprites", of_sprites(&result->findings.picture));
    json_object_set_new(object, "streams", of_streams(&result->findings));
    json_object_set_new(object, "levels", of_levels(&result->findings.levels));
    json_object_set_new(object, "irqs", of_irqs(result->irqs));
    json_object_set_new(object, "stacks", of_stacks(result));
}
