// One DirectSound FIFO: a queue of seven words and the word that is playing, kept as one ring of bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    FIFO_RING_BYTES = 32,
    FIFO_QUEUE_WORDS = 7,
    FIFO_REQUEST_LEVEL = 15, // three queued words and what is left of the playing one
};

typedef struct Fifo {
    uint8_t ring[FIFO_RING_BYTES];
    uint8_t head;   // the next byte to play
    uint8_t level;  // bytes to play; level % 4 of them are the playing word's
    uint8_t sample; // the byte on the output, held while the FIFO is empty
} Fifo;

static inline void fifo_clear(Fifo *fifo) {
    *fifo = (Fifo){.sample = fifo->sample};
}

// Where the word lies that was queued `age` writes ago. The next one goes to age 0.
static inline unsigned fifo_slot(const Fifo *fifo, unsigned age) {
    return (fifo->head + fifo->level - 4 * age) & (FIFO_RING_BYTES - 4);
}

static inline uint32_t fifo_written_word(const Fifo *fifo, unsigned age) {
    const uint8_t *bytes = &fifo->ring[fifo_slot(fifo, age)];
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline bool fifo_has_room(const Fifo *fifo, unsigned words) {
    return fifo->level / 4U + words <= FIFO_QUEUE_WORDS;
}

// A write of any width queues a whole word, with the other bytes left from the queue's last time round
// (Gericom's hardware tests). An eighth word empties the queue instead (alyosha's fifo_5), and gives true.
static inline bool fifo_push(Fifo *fifo, uint32_t value, uint32_t mask) {
    if (!fifo_has_room(fifo, 1)) {
        fifo->level %= 4;
        return true;
    }
    uint32_t word = (fifo_written_word(fifo, FIFO_QUEUE_WORDS) & ~mask) | (value & mask);
    uint8_t *tail = &fifo->ring[fifo_slot(fifo, 0)];
    for (unsigned byte = 0; byte < 4; byte++)
        tail[byte] = word >> 8 * byte;
    fifo->level += 4;
    return false;
}

// The same as pushing whole words one by one, if there is room for all.
static inline void fifo_push_words(Fifo *fifo, const uint32_t *words, unsigned count) {
    unsigned slot = fifo_slot(fifo, 0);
    fifo->level += 4 * count;
    for (unsigned i = 0; i < count; i++)
        memcpy(&fifo->ring[(slot + 4 * i) % FIFO_RING_BYTES], &words[i], 4);
}

static inline uint8_t fifo_byte(const Fifo *fifo, unsigned index) {
    return fifo->ring[(fifo->head + index) % FIFO_RING_BYTES];
}

// Plays `count` bytes, from 1 to the FIFO's level.
static inline void fifo_pop(Fifo *fifo, unsigned count) {
    fifo->sample = fifo_byte(fifo, count - 1);
    fifo->head = (fifo->head + count) % FIFO_RING_BYTES;
    fifo->level -= count;
}

static inline unsigned fifo_pops_before_request(const Fifo *fifo) {
    return fifo->level > FIFO_REQUEST_LEVEL ? fifo->level - FIFO_REQUEST_LEVEL : 0;
}
