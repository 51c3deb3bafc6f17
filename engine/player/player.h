// The ROM that `gbascope pack --rom` appends a bank to. It lists the bank's cues or, if there are none, its
// songs and samples, of which it plays the first from boot.
#pragma once

#include "engine/cue/cue.h"
#include "engine/ui/meters.h"

typedef struct Browser {
    const Bank *bank;
    unsigned kinds; // a bit for each BankKind that is listed
    const BankEntry *chosen;
} Browser;

// browser.c

void browser_init(Browser *browser, const Bank *bank);
// By that many listed entries, going round at the ends.
void browser_move(Browser *browser, int distance);
void browser_draw(const Browser *browser);

// remote.c

void remote_init(const Bank *bank, Snd *snd);
// True if the host has asked for everything to stop.
bool remote_obey(const Bank *bank);
// The tag of the latest callback, if there has been one since the last call.
const char *remote_publish(const Bank *bank, const Snd *snd, uint32_t cycles);
