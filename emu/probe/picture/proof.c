#include "emu/probe/picture/proof.h"

#include "base/memory.h"

static const PicturePair *draw_evidence(const Proof *proof, Redraw *redraw) {
    return proof->occurrence.damage.pixels ? redraw_pictures(redraw, proof->meant, proof->lines) : NULL;
}

void proof_report(const Proof *proof, Redraw *redraw) {
    Reporter *reporter = redraw->journal->reporter;
    if (reporter_add_repeat(reporter, &proof->occurrence))
        return;
    char message[FINDING_MESSAGE_SIZE];
    proof->describe(proof->subject, reporter, message, sizeof message);
    Occurrence occurrence = proof->occurrence;
    occurrence.pictures = draw_evidence(proof, redraw);
    reporter_add(reporter, occurrence, "%s", message);
}

void proof_hold(const Proof *proof, Redraw *redraw, HeldProof *held) {
    uint64_t count = held->occurrence.count + proof->occurrence.count;
    if (!held->occurrence.count || proof->occurrence.damage.score > held->occurrence.damage.score) {
        held->occurrence = proof->occurrence;
        held->blame = *proof->occurrence.blame;
        held->occurrence.blame = &held->blame;
        proof->describe(proof->subject, redraw->journal->reporter, held->message, sizeof held->message);
        bool is_worst = reporter_is_worst(redraw->journal->reporter, &proof->occurrence);
        const PicturePair *pictures = is_worst ? draw_evidence(proof, redraw) : NULL;
        if (pictures) {
            held->occurrence.pictures = held->pictures = memory_resize(held->pictures, 1, sizeof *pictures);
            *held->pictures = *pictures;
        }
    }
    held->occurrence.count = count;
    held->occurrence.last_time = proof->occurrence.last_time;
}

void proof_release(HeldProof *held, Reporter *reporter) {
    if (held->occurrence.count)
        reporter_add(reporter, held->occurrence, "%s", held->message);
    proof_drop(held);
}
