// Exits with the number of channels in its bank's song, as a constructor found it.
#include "engine/bank.h"
#include "engine/snd.h"

BANK_INCLUDE(sounds, "sounds.xmf");

static const SndSong *song;
static unsigned channels;

__attribute__((constructor)) static void count_channels(void) {
    channels = song ? song->channels : 0;
}

__attribute__((constructor(101))) static void find_song(void) {
    song = snd_bank_first_song(sounds);
}

int main(void) {
#ifdef __arm__
    register unsigned status __asm__("r0") = channels;
    __asm__ volatile("swi 3" : : "r"(status));
#endif
    return 0;
}
