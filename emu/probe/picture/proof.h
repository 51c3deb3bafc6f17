// The last step of every verdict on the picture: its severity from its damage, and its evidence.
#pragma once

#include "emu/probe/picture/redraw.h"

// The score from which damage is an error. It is 17 pixels that turn from black to white, or a little over
// two whole lines that are off by one step of a fade.
enum { ERROR_SCORE = 512 };

static inline FindingSeverity severity_of(uint32_t score) {
    return score >= ERROR_SCORE ? FINDING_ERROR : FINDING_WARNING;
}

// An occurrence with all that is needed to show it. The message and pictures are made only if it is kept.
typedef struct Proof {
    Occurrence occurrence;
    Version meant;
    LineSet lines; // where its damage lies
    void (*describe)(const void *subject, const Reporter *reporter, char *text, size_t size);
    const void *subject;
} Proof;

// A verdict that waits for what a later frame shows, when its own frame can no longer be drawn.
typedef struct HeldProof {
    Occurrence occurrence; // its count is 0 if none is held
    Blame blame;
    char message[FINDING_MESSAGE_SIZE];
    PicturePair *pictures;
} HeldProof;

void proof_report(const Proof *proof, Redraw *redraw);
// If one is held already, the two become one occurrence, with the worse one's damage.
void proof_hold(const Proof *proof, Redraw *redraw, HeldProof *held);
void proof_release(HeldProof *held, Reporter *reporter);

static inline void proof_drop(HeldProof *held) {
    held->occurrence.count = 0;
}
