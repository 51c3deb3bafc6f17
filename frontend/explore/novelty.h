// What the search has seen so far, and so how much is new at a stop: code, data in the ROM, screens and
// values of variables.
#pragma once

#include "frontend/explore/outing.h"

// The reasons for which a place may be worth going back to.
typedef enum Appeal {
    APPEAL_CODE,
    APPEAL_DATA,
    APPEAL_SCREEN,
    APPEAL_VALUES,
    APPEAL_COST,
    APPEAL_RARE_CODE,
    APPEAL_RARE_DATA,
    APPEAL_COUNT
} Appeal;

enum { FULL_APPEAL = 1000 };

typedef struct Novelty Novelty;

Novelty *novelty_create(void);
void novelty_destroy(Novelty *novelty);

// Takes in stop `index` of an outing, and says how new it was, from 0 to about FULL_APPEAL, for all the
// appeals but those of cost and rare code. It also sets the stop's `advancing`.
void novelty_judge(Novelty *novelty, Outing *outing, size_t index, uint32_t appeal[APPEAL_COUNT]);
// Takes in the code that ran after the outing's last stop.
void novelty_finish_outing(Novelty *novelty, const Outing *outing);
// Takes in the functions that were called, which a profile lists once its probes are off.
void novelty_add_calls(Novelty *novelty, const Profile *profile);

// What is most seldom seen of a stop.
typedef struct Landmarks {
    uint32_t code;  // the address of an instruction that its outing had run
    uint32_t block; // of the ROM, that was read since the stop before
} Landmarks;

Landmarks novelty_landmarks(const Novelty *novelty, const Outing *outing, size_t index);
// The number of outings in which a block of the ROM has been read.
uint32_t novelty_reads(const Novelty *novelty, uint32_t block);
// The least such number for a part of an outing's `blocks`, or UINT32_MAX if that is empty.
uint32_t novelty_least_reads(const Novelty *novelty, const Outing *outing, size_t from, size_t until);
// The number of outings in which an instruction has run.
uint32_t novelty_runs(const Novelty *novelty, uint32_t address);
// The halfwords of RAM that the keys move. The caller frees the list.
uint32_t *novelty_key_variables(const Novelty *novelty, size_t *count);
uint32_t novelty_instructions(const Novelty *novelty);
bool novelty_has_run(const Novelty *novelty, uint32_t address, uint32_t size);
