// How close a run came to going wrong.
#include "frontend/report/sections.h"

#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

// Among fewer, a sound that only begins at a restart looks like a pattern.
enum { TELLING_SEAMS = 8 };

static void put_hblank(Page *page, const HblankMargins *hblank) {
    if (!hblank->handlers && !hblank->transfers)
        return;
    page_item(page, 0, TONE_NORMAL, "H-blank: work took up to %s (%s)",
              phrase_count(hblank->worst.longest, "cycle").text, phrase_moment(hblank->longest_at).text);
    if (hblank->worst.least_slack != MARGIN_UNMEASURED)
        page_item(page, 1, TONE_NORMAL, "least slack %s, for %s (%s)",
                  phrase_count(hblank->worst.least_slack, "cycle").text, hblank->least_slack_target,
                  phrase_moment(hblank->least_slack_at).text);
}

static bool has_picture_margins(const PictureMargins *picture) {
    return picture->worst.vblank_slack != MARGIN_UNMEASURED || picture->worst.sprite_cycles;
}

static void put_picture(Page *page, const PictureMargins *picture) {
    int32_t slack = picture->worst.vblank_slack, cycles = picture->worst.sprite_cycles;
    if (slack != MARGIN_UNMEASURED)
        page_item(page, 0, slack < 0 ? TONE_WARNING : TONE_NORMAL,
                  slack < 0 ? "V-blank: updates ran up to %s into the picture, with a write to %s (%s)"
                            : "V-blank: updates ended at least %s before line 0, with a write to %s (%s)",
                  phrase_count(abs(slack), "cycle").text, picture->least_slack_target,
                  phrase_moment(picture->least_slack_at).text);
    if (cycles)
        page_item(page, 0, cycles >= picture->sprite_limit ? TONE_WARNING : TONE_NORMAL,
                  "Sprites: the fullest line needed %s of its %s (frame %u, line %u)",
                  phrase_number(cycles).text, phrase_count(picture->sprite_limit, "cycle").text,
                  picture->fullest_line_at.frame, picture->fullest_line_at.line);
}

static void put_stream_margins(Page *page, const SoundStream *stream) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    if (stream->least_level != MARGIN_UNMEASURED)
        fprintf(out, "; least level %s", phrase_count(stream->least_level, "sample").text);
    if (stream->least_lead != MARGIN_UNMEASURED)
        fprintf(out, "; least mixer lead %s (frame %u)", phrase_count(stream->least_lead, "cycle").text,
                stream->least_lead_at.frame);
    if (stream->least_restart_gap != MARGIN_UNMEASURED)
        fprintf(out, "; least restart gap %s", phrase_count(stream->least_restart_gap, "cycle").text);
    char *margins = text_end(&text);
    if (*margins)
        page_item(page, 1, TONE_NORMAL, "%s", margins + strlen("; "));
    free(margins);
}

static void put_stream(Page *page, const SoundStream *stream) {
    static const char *const feeds[] = {[SOUND_FEED_BUFFER] = "by DMA",
                                        [SOUND_FEED_ROM] = "by DMA from ROM",
                                        [SOUND_FEED_CPU] = "by the CPU"};
    Phrase buffer = {""};
    if (stream->buffer_size)
        buffer =
            phrase_format(", %s bytes at 0x%08X", phrase_number(stream->buffer_size).text, stream->buffer);
    page_item(page, 0, TONE_NORMAL, "FIFO %c: %s Hz %s%s", 'A' + stream->fifo,
              phrase_number(stream_rate(stream)).text, feeds[stream->feed], buffer.text);
    put_stream_margins(page, stream);
    if (stream->seams >= TELLING_SEAMS && stream->seam_jumps > stream->seams / 2)
        page_item(
            page, 1, TONE_WARNING,
            "the waveform jumps at %u of %u restarts: the mixer may skip or repeat samples between buffers",
            stream->seam_jumps, stream->seams);
}

static void put_levels(Page *page, const SoundLevels *levels) {
    if (levels->peak)
        page_item(page, 0, levels->clipped ? TONE_WARNING : TONE_NORMAL,
                  "Sound level: peak %.1f dBFS (frame %u); headroom %.1f dB; DC offset %.1f%%",
                  decibels(levels->peak), levels->peak_frame, decibels(1 / levels->reach),
                  100 * levels->offset);
}

static Phrase phrase_free_stack(const StackMargin *margin) {
    if (margin->least_free == MARGIN_UNMEASURED)
        return (Phrase){""};
    return phrase_format("; %s%s %s", margin->estimated ? "about " : "",
                         phrase_count(abs(margin->least_free), "byte").text,
                         margin->least_free < 0 ? "too many" : "free");
}

// The supervisor stack holds only the BIOS's own few words, so it is of no interest until it is full.
static void put_stacks(Page *page, const Result *result) {
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++) {
        const StackUse *stack = &result->profile.stacks[kind];
        const StackMargin *margin = &result->findings.stacks[kind];
        if (stack->function && stack->top > stack->lowest &&
            (kind != STACK_SUPERVISOR || margin->least_free <= 0))
            page_item(page, 0, TONE_NORMAL, "Stack, %s: %s, down to 0x%08X in %s%s", stack_kind_name(kind),
                      phrase_count(stack->top - stack->lowest, "byte").text, stack->lowest, stack->function,
                      phrase_free_stack(margin).text);
    }
}

static void put_irq(Page *page, unsigned source, const IrqMargins *irq) {
    page_cell(page, TONE_NORMAL, "%s", irq_source_name(source));
    page_cell(page, TONE_NORMAL, "%s", phrase_number((double)irq->served).text);
    page_cell(page, irq->lost ? TONE_WARNING : TONE_NORMAL, "%s", phrase_number((double)irq->lost).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(irq->latency.max).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(irq->handler.max).text);
    page_cell(page, TONE_NORMAL, "%s", phrase_number(irq->longest_masked).text);
    page_cell(page, TONE_NORMAL, "%s", irq->longest_masked_function ? irq->longest_masked_function : "");
}

static void put_irqs(Page *page, const IrqMargins *irqs) {
    size_t listed = 0;
    for (unsigned source = 0; source < IRQ_SOURCES; source++) {
        if (!irqs[source].served)
            continue;
        if (!listed++) {
            page_heading(page, 2, "Interrupts, with the worst cases in cycles");
            page_table_begin(page, "lrrrrrl", "|served|lost|latency|handler|masked|by");
        }
        put_irq(page, source, &irqs[source]);
    }
    if (listed)
        page_table_end(page);
}

void section_margins(Page *page, const Result *result) {
    const Findings *findings = &result->findings;
    const StackUse *stack = &result->profile.stacks[STACK_USER];
    put_irqs(page, result->irqs);
    if (!findings->hblank.handlers && !findings->hblank.transfers && !findings->stream_count &&
        !has_picture_margins(&findings->picture) && !findings->levels.peak && stack->top <= stack->lowest)
        return;
    page_heading(page, 2, "Margins");
    put_picture(page, &findings->picture);
    put_hblank(page, &findings->hblank);
    for (size_t i = 0; i < findings->stream_count; i++)
        put_stream(page, &findings->streams[i]);
    put_levels(page, &findings->levels);
    put_stacks(page, result);
}
