// Follows the console's events, keeps each FIFO's Stream up to date, and tells the rules.
#include "emu/probe/sound/audio.h"

#include "emu/probe/sound/cause.h"
#include "emu/probe/sound/drift.h"
#include "emu/probe/sound/dropout.h"
#include "emu/probe/sound/margins.h"
#include "emu/probe/sound/overread.h"
#include "emu/probe/sound/shape/shape.h"
#include "emu/probe/sound/stale.h"
#include "emu/probe/sound/supply.h"

#include <stdlib.h>

// One FIFO and its rules.
typedef struct Watch {
    Stream stream;
    uint64_t plays_at; // when the next word that is fed will play
    bool followed;     // the burst that is under way belongs to the open pass
    Margins margins;
    Supply supply;
    Stale stale;
    Overread overread;
    Drift drift;
    Dropout dropout;
} Watch;

struct Audio {
    Reporter *reporter;
    Watch watches[SOUND_FIFOS];
    Shape shape;
    MixerSearch search;
    Ledger ledger;
};

// Passes

static void end_pass(Watch *watch, uint64_t time, uint32_t next) {
    Stream *stream = &watch->stream;
    Pass *pass = &stream->pass;
    pass->dropped = MIN(pass->dropped, pass->end - pass->start);
    pass->ended = time;
    pass->next = next;
    stream->passing = false;
    if (pass->first && ledger_covers(next)) // what it played past its buffer is forgiven
        stream->spoiled_at = time;
    stale_end_pass(&watch->stale, stream);
    if (next) {
        drift_end_pass(&watch->drift, stream);
        margins_note_pass(&watch->margins, stream);
    }
    overread_end_pass(&watch->overread, stream);
    if (next)
        stream_learn_length(stream);
}

// What is still queued when the sound stops was fetched, but not played.
static void end_stream(Watch *watch, uint64_t time) {
    Stream *stream = &watch->stream;
    stream->pass.dropped += gba_fifo_level(stream->reporter->gba, stream->fifo);
    if (stream->passing)
        end_pass(watch, time, 0);
    stale_judge(&watch->stale, stream, GBA_NEVER);
    overread_judge(&watch->overread, stream, GBA_NEVER);
    stream_forget(stream);
    watch->drift = (Drift){0};
}

static void follow_burst(Watch *watch, const GbaDmaBurst *burst) {
    Stream *stream = &watch->stream;
    Pass *pass = &stream->pass;
    if (stream->passing && (stream->control.restarted || burst->source != pass->end))
        end_pass(watch, burst->time, burst->source);
    if (stream->passing && (!watch->supply.fed_at || !stream->settled)) { // sound starts afresh in mid-pass
        pass->dropped = 0;
        pass->first = true;
    }
    if (stream->passing)
        overread_burst(stream, burst->time);
    else
        stream_begin_pass(stream, burst);
    stream->burst_at = burst->time;
    if (ledger_covers(burst->source) && !pass->runaway)
        ledger_watch(stream->ledger, burst->source);
}

// Whether a burst goes on with the sound that was playing: the same pass, loop or mixer's buffer. Static
// sound that starts over after a reset has been triggered anew.
static bool continues_sound(const Watch *watch, uint32_t source) {
    const Stream *stream = &watch->stream;
    return source == stream->pass.end || stream_is_mixed_at(stream, source) ||
           (source == stream->pass.start && watch->supply.gap.cause.kind != CAUSE_RESET);
}

static void begin_refill(Watch *watch, SoundFeed feed, bool counts, uint64_t time) {
    Stream *stream = &watch->stream;
    unsigned level = gba_fifo_level(stream->reporter->gba, stream->fifo);
    watch->plays_at = time + (uint64_t)level * stream->period;
    if (counts)
        margins_note_refill(&watch->margins, stream, feed, level, stream->settled && watch->supply.fed_at,
                            time);
}

// An engine may cover a late mix with silence from a fixed source. Its buffers are the same afterwards.
static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    Audio *audio = context;
    uint32_t fifo = (burst->destination - IO_FIFO_A) / FIFO_WORD;
    if (burst->timing != GBA_DMA_SPECIAL || fifo >= SOUND_FIFOS || burst->resumed)
        return;
    Watch *watch = &audio->watches[fifo];
    Stream *stream = &watch->stream;
    stream_read_registers(stream);
    stream->channel = burst->channel;
    begin_refill(watch, burst->source < GBA_ROM ? SOUND_FEED_BUFFER : SOUND_FEED_ROM, true, burst->time);
    if (watch->supply.gap.time)
        supply_resume(&watch->supply, stream, burst->time, continues_sound(watch, burst->source));
    watch->followed = stream->period && !(burst->control & DMACNT_SOURCE_CONTROL);
    if (stream->burst_at && stream->period != stream->pass.period)
        end_stream(watch, burst->time);
    if (watch->followed)
        follow_burst(watch, burst);
    else if (stream->passing)
        end_pass(watch, burst->time, 0);
    stream->control.restarted = false;
    stream->settled = true;
}

// Samples

// Words that only prime the FIFO for DMA are not a stream of their own.
__attribute__((noinline)) static void begin_feed_by_hand(Watch *watch, uint64_t time) {
    Stream *stream = &watch->stream;
    stream_read_registers(stream);
    bool streams = stream->period && !stream->passing && watch->supply.fed_at &&
                   time - watch->supply.fed_at > stream->period / 2;
    begin_refill(watch, SOUND_FEED_CPU, streams, time);
    if (watch->supply.gap.time)
        supply_resume(&watch->supply, stream, time,
                      watch->supply.feeder == GBA_MASTER_CPU && watch->supply.gap.cause.kind != CAUSE_RESET);
    stream->settled |= streams;
    if (streams || !watch->supply.fed_at)
        stream_note_starter(stream, time);
}

// A store of any width queues a whole word.
static uint32_t samples_of(const GbaAccess *access) {
    return access_value(access) * (access->size == 1 ? 0x01010101 : access->size == 2 ? 0x00010001 : 1);
}

// `feeder` is the channel of sound DMA, or the CPU for anything else.
static inline __attribute__((always_inline)) void feed(Watch *watch, uint32_t samples, uint64_t time,
                                                       int8_t feeder) {
    Stream *stream = &watch->stream;
    bool followed = feeder != GBA_MASTER_CPU && watch->followed;
    RamWord *word = followed && !stream->pass.runaway ? ledger_word(stream->ledger, stream->pass.end) : NULL;
    const RamWord *fresh = word && word->fresh >> stream->fifo & 1 ? word : NULL;
    if (stream_trusts(stream, fresh))
        margins_note_lead(&watch->margins, time - word->stored, time);
    if (word)
        stale_fetch(&watch->stale, stream, word, time);
    if (!watch->supply.fed_at)
        watch->supply.fed_from = stream->tape.count;
    bool loud = tape_add(&stream->tape, samples, watch->plays_at) && stream->routed;
    watch->plays_at += (uint64_t)FIFO_WORD * stream->period;
    stream->pass.end += followed ? FIFO_WORD : 0;
    if (loud) {
        stream->loud_at = time;
        stream->pass.loud_end = stream->pass.end;
    }
    if (!followed || !stream->pass.cause.time) // silence past the end of the buffer is an over-read
        dropout_fetch(&watch->dropout, stream, fresh, loud, time);
    watch->margins.stream->samples += FIFO_WORD;
    watch->supply.fed_at = time;
    watch->supply.feeder = feeder;
}

// These two are out of line, so that they reach the Watch through one pointer and not by the FIFO's number.
__attribute__((noinline)) static void feed_word(Watch *watch, const GbaAccess *access) {
    bool requested = access->master != GBA_MASTER_CPU &&
                     watch->stream.reporter->bus.holds[access->master].timing == GBA_DMA_SPECIAL;
    if (!requested)
        begin_feed_by_hand(watch, access->time);
    feed(watch, samples_of(access), access->time, requested ? access->master : (int8_t)GBA_MASTER_CPU);
}

__attribute__((noinline)) static void feed_burst(Watch *watch, const GbaFifoBurst *burst) {
    uint64_t time = burst->time;
    for (unsigned i = 0; i < GBA_FIFO_BURST_WORDS; i++, time += burst->interval)
        feed(watch, burst->words[i], time, (int8_t)(burst->channel % DMA_CHANNEL_COUNT));
}

static void on_fifo_burst(void *context, const GbaFifoBurst *burst) {
    feed_burst(&((Audio *)context)->watches[burst->fifo], burst);
}

static void on_fifo_empty(void *context, unsigned fifo, uint64_t time, uint32_t count) {
    Watch *watch = &((Audio *)context)->watches[fifo];
    supply_empty(&watch->supply, &watch->stream, time, count);
}

static void on_fifo_overflow(void *context, unsigned fifo, uint64_t time) {
    Watch *watch = &((Audio *)context)->watches[fifo];
    supply_overflow(&watch->supply, &watch->stream, time);
}

// Registers

static bool clears(const GbaAccess *access, uint32_t address, uint16_t bits) {
    return written_mask(access, address) & bits && !(written_bits(access, address) & bits);
}

static void write_sound_or_timer(Watch *watch, const GbaAccess *access) {
    Stream *stream = &watch->stream;
    unsigned shift = stream->fifo * SOUNDCNT_H_STRIDE;
    stream_read_registers(stream);
    stream->changed = true;
    bool master_off = clears(access, IO_SOUNDCNT_X, SOUNDCNT_X_MASTER); // which empties the FIFOs
    if (master_off || written_bits(access, IO_SOUNDCNT_H) & SOUNDCNT_H_RESET << shift)
        supply_reset(&watch->supply, stream, access->time);
    uint32_t timer = IO_TM0CNT_H + stream->timer * IO_TIMER_STRIDE;
    bool timer_off = clears(access, timer, TMCNT_ENABLE);
    if (!stream->period && written_bits(access, timer) & TMCNT_ENABLE)
        tape_resume(&stream->tape, gba_fifo_level(stream->reporter->gba, stream->fifo), access->time);
    if (timer_off && stream->period)
        blame_running(stream->reporter, &stream->control.stopper);
    if (timer_off || master_off || clears(access, IO_SOUNDCNT_H, SOUNDCNT_H_OUTPUTS << shift))
        supply_stop(&watch->supply, stream);
}

static void write_channel(Watch *watch, const GbaAccess *access) {
    Stream *stream = &watch->stream;
    Control *control = &stream->control;
    uint32_t address = dma_control_address(stream->channel);
    supply_channel_written(&watch->supply, access->time);
    if (!(written_mask(access, address) & DMACNT_ENABLE))
        return;
    bool enabled = gba_dma_info(stream->reporter->gba, stream->channel).control & DMACNT_ENABLE;
    if (enabled && clears(access, address, DMACNT_ENABLE)) {
        control->stopped_at = access->time;
        blame_running(stream->reporter, &control->stopper);
        margins_note_restart(&watch->margins, stream, access->time);
    } else if (!enabled && !clears(access, address, DMACNT_ENABLE)) {
        control->restarted = true;
        stream_note_starter(stream, access->time);
    }
}

__attribute__((noinline)) static void write_register(Audio *audio, const GbaAccess *access) {
    uint32_t address = access->address;
    for (Watch *watch = audio->watches; watch < audio->watches + SOUND_FIFOS; watch++) {
        if ((address - IO_DMA0SAD) / IO_DMA_STRIDE == watch->stream.channel)
            write_channel(watch, access);
        else if (address - IO_SOUNDCNT_L < IO_SOUNDBIAS - IO_SOUNDCNT_L ||
                 address - IO_TM0CNT_L < SOUND_TIMERS * IO_TIMER_STRIDE)
            write_sound_or_timer(watch, access);
    }
    if (address < IO_FIFO_A)
        shape_write(&audio->shape, access);
}

static void on_io_write(void *context, const GbaAccess *access) {
    Audio *audio = context;
    uint32_t fifo = (access->address - IO_FIFO_A) / FIFO_WORD;
    if (fifo < SOUND_FIFOS)
        feed_word(&audio->watches[fifo], access);
    else
        write_register(audio, access);
}

// A request that finds the last one still waiting is lost.
static void on_irq_raise(void *context, uint64_t time, unsigned source, bool merged) {
    Audio *audio = context;
    for (Watch *watch = audio->watches; merged && watch < audio->watches + SOUND_FIFOS; watch++)
        if (watch->stream.control.irq_source == (int)source)
            cause_note_wait(&watch->stream, true, time);
}

// Stores to RAM

// Out of line, so that a word's later stores in one batch need no stack frame.
__attribute__((noinline)) static void follow_store(Audio *audio, RamWord *word, const GbaAccess *access) {
    FunctionId writer = reporter_running(audio->reporter);
    mixer_search_store(&audio->search, word, writer, access->time);
    if (!audio->ledger.expiry[(word - audio->ledger.words) / LEDGER_PAGE_WORDS])
        return;
    bool begins = ledger_begins_batch(word, access->time);
    word->batches += begins;
    word->first_writer = begins ? writer : word->first_writer;
    for (Watch *watch = audio->watches; watch < audio->watches + SOUND_FIFOS; watch++) {
        if (!begins || !word->trust[watch->stream.fifo])
            continue;
        watch->margins.last_store = access->address;
        if (word == ledger_word(&audio->ledger, watch->stream.pass.end))
            stale_store_at_cursor(&watch->stale, &watch->stream, word, access);
    }
    ledger_note_store(word, writer, access->time);
}

static void on_ram_write(void *context, const GbaAccess *access) {
    Audio *audio = context;
    RamWord *word = &audio->ledger.words[ledger_index(access->address)];
    if (word->sentinel || audio->search.state == SEARCH_ARMED || ledger_begins_batch(word, access->time))
        follow_store(audio, word, access);
    else
        ledger_note_store(word, reporter_running(audio->reporter), access->time);
}

static void on_access(void *context, const GbaAccess *access) {
    mixer_search_access(&((Audio *)context)->search, access);
}

// Frames

static void end_frame(Watch *watch, uint64_t time) {
    Stream *stream = &watch->stream;
    stream_read_registers(stream);
    supply_frame_end(&watch->supply, stream, time);
    dropout_frame_end(&watch->dropout, stream, time);
    if (stream->burst_at &&
        time > stream->burst_at + AFTERMATH_CYCLES + (uint64_t)FIFO_BYTES * stream->pass.period)
        end_stream(watch, time);
    stale_judge(&watch->stale, stream, time);
    overread_judge(&watch->overread, stream, time);
    if (stream->passing && (stream->pass.runaway ||
                            (stream->pass.cause.kind > CAUSE_NOT_ENDED && ledger_covers(stream->pass.start))))
        stream->spoiled_at = time;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    Audio *audio = context;
    bool audible = false;
    for (Watch *watch = audio->watches; watch < audio->watches + SOUND_FIFOS; watch++) {
        end_frame(watch, time);
        audible |= stream_was_audible(&watch->stream, time) && ledger_covers(watch->stream.pass.start);
    }
    shape_frame_end(&audio->shape, time);
    mixer_search_frame_end(&audio->search, time, audible);
    ledger_expire(&audio->ledger, frame);
}

Audio *audio_create(Reporter *reporter) {
    Audio *audio = memory_allocate(1, sizeof *audio);
    audio->reporter = reporter;
    audio->ledger.gba = reporter->gba;
    mixer_search_init(&audio->search, reporter, &audio->ledger);
    for (Watch *watch = audio->watches; watch < audio->watches + SOUND_FIFOS; watch++) {
        stream_init(&watch->stream, watch - audio->watches, &audio->search);
        watch->margins.stream = &watch->margins.unlisted;
        watch->dropout.mixer = FUNCTION_NONE;
    }
    shape_init(&audio->shape, &audio->watches[0].stream, &audio->watches[1].stream);
    uint64_t blocks = gba_io_blocks(IO_SOUND1CNT_L, IO_SOUNDBIAS) |
                      gba_io_blocks(IO_FIFO_A, dma_control_address(2)) |
                      gba_io_blocks(IO_TM0CNT_L, IO_TM0CNT_L);
    gba_attach(reporter->gba, &(GbaObserver){.context = audio,
                                             .io_blocks = blocks,
                                             .frame_end = on_frame_end,
                                             .irq_raise = on_irq_raise,
                                             .dma_begin = on_dma_begin,
                                             .io_write = on_io_write,
                                             .fifo_burst = on_fifo_burst,
                                             .ram_write = on_ram_write,
                                             .fifo_empty = on_fifo_empty,
                                             .fifo_overflow = on_fifo_overflow,
                                             .access = on_access});
    return audio;
}

void audio_finish(Audio *audio) {
    uint64_t time = gba_time(audio->reporter->gba);
    for (Watch *watch = audio->watches; watch < audio->watches + SOUND_FIFOS; watch++) {
        supply_finish(&watch->supply, &watch->stream, time);
        dropout_finish(&watch->dropout, &watch->stream, time);
        end_stream(watch, time);
    }
    shape_finish(&audio->shape);
    mixer_search_finish(&audio->search);
    ledger_finish(&audio->ledger);
    gba_detach(audio->reporter->gba, audio);
    free(audio);
}
