#include "emu/probe/sound/audio.h"

void audio_init(Audio *audio, Reporter *reporter) {
    audio->reporter = reporter;
    audio->ledger.gba = reporter->gba;
    mixer_search_init(&audio->search, reporter, &audio->ledger);
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++)
        stream_init(&audio->streams[fifo], fifo, reporter, &audio->ledger, &audio->search);
}

void audio_burst(Audio *audio, const GbaDmaBurst *burst) {
    uint32_t fifo = (burst->destination - IO_FIFO_A) / FIFO_WORD;
    if (fifo < SOUND_FIFOS && !burst->resumed)
        stream_burst(&audio->streams[fifo], burst);
}

void audio_fifo_write(Audio *audio, const GbaAccess *access) {
    stream_feed(&audio->streams[(access->address - IO_FIFO_A) / FIFO_WORD], access);
}

static bool clears(const GbaAccess *access, uint32_t address, uint16_t bits) {
    return written_mask(access, address) & bits && !(written_bits(access, address) & bits);
}

static void write_sound_or_timer(Stream *stream, const GbaAccess *access) {
    unsigned shift = stream->fifo * SOUNDCNT_H_STRIDE;
    stream_read_registers(stream);
    stream->changed = true;
    bool master_off = clears(access, IO_SOUNDCNT_X, SOUNDCNT_X_MASTER); // which empties the FIFOs
    if (master_off || written_bits(access, IO_SOUNDCNT_H) & SOUNDCNT_H_RESET << shift)
        stream_reset(stream, access->time);
    if (clears(access, IO_SOUNDCNT_H, SOUNDCNT_H_OUTPUTS << shift) || master_off ||
        clears(access, IO_TM0CNT_H + stream->timer * IO_TIMER_STRIDE, TMCNT_ENABLE))
        supply_stop(stream);
}

static bool is_sound_or_timer(uint32_t address) {
    return address <= IO_SOUNDCNT_X || address - IO_TM0CNT_L < SOUND_TIMERS * IO_TIMER_STRIDE;
}

void audio_control_write(Audio *audio, const GbaAccess *access) {
    for (unsigned fifo = 0; fifo < SOUND_FIFOS && is_sound_or_timer(access->address); fifo++)
        write_sound_or_timer(&audio->streams[fifo], access);
}

static void begin_batch(Audio *audio, RamWord *word, const GbaAccess *access) {
    word->batches++;
    for (Stream *stream = audio->streams; stream < audio->streams + SOUND_FIFOS; stream++) {
        if (!word->trust[stream->fifo])
            continue;
        stream->last_store = access->address;
        if (word == ledger_word(&audio->ledger, stream->pass.end))
            stale_store_at_cursor(stream, word, access);
    }
}

static void note_store(RamWord *word, FunctionId writer, uint64_t time) {
    word->stored = time;
    word->writer = writer;
    word->fresh = (1 << SOUND_FIFOS) - 1;
}

static bool begins_batch(const RamWord *word, uint64_t time) {
    return time - word->stored > LEDGER_BATCH_CYCLES || (!word->fresh && word->fetched);
}

// Out of line, so that a word's later stores in one batch need no stack frame.
__attribute__((noinline)) static void follow_store(Audio *audio, uint32_t index, const GbaAccess *access) {
    RamWord *word = &audio->ledger.words[index];
    FunctionId writer = reporter_running(audio->reporter);
    mixer_search_store(&audio->search, word, writer, access->time);
    if (!audio->ledger.expiry[index / LEDGER_PAGE_WORDS])
        return;
    if (begins_batch(word, access->time))
        begin_batch(audio, word, access);
    note_store(word, writer, access->time);
}

void audio_store(Audio *audio, const GbaAccess *access) {
    uint32_t index = ledger_index(access->address);
    RamWord *word = &audio->ledger.words[index];
    if (word->sentinel || audio->search.state == SEARCH_ARMED || begins_batch(word, access->time))
        follow_store(audio, index, access);
    else
        note_store(word, reporter_running(audio->reporter), access->time);
}

void audio_frame_end(Audio *audio, uint32_t frame, uint64_t time) {
    bool audible = false;
    for (Stream *stream = audio->streams; stream < audio->streams + SOUND_FIFOS; stream++) {
        stream_frame_end(stream, time);
        audible = audible || (stream_was_audible(stream, time) && ledger_covers(stream->pass.start));
    }
    mixer_search_frame_end(&audio->search, time, audible);
    ledger_expire(&audio->ledger, frame);
}

void audio_finish(Audio *audio) {
    for (unsigned fifo = 0; fifo < SOUND_FIFOS; fifo++)
        stream_finish(&audio->streams[fifo]);
    mixer_search_finish(&audio->search);
    ledger_finish(&audio->ledger);
}
