// Plays the song "title".
#include "engine/bank.h"
#include "engine/hw/hw.h"
#include "engine/snd.h"

BANK_INCLUDE(sounds, "sounds.xmf");

typedef struct Game {
    SndMixer mixer;
    Snd snd;
} Game;

static void start(void *state) {
    Game *game = state;
    snd_init(&game->snd, &game->mixer, snd_bank_rate(sounds), SND_GUARD_DMA0);
    snd_song_play(&game->snd, 0, snd_bank_song(sounds, "title"), NULL);
}

static void frame(void *state) {
    snd_update(&((Game *)state)->snd);
}

static void vblank(void *state) {
    snd_vblank(&((Game *)state)->snd);
}

const HwProgram hw_program = {.state_size = sizeof(Game), .start = start, .frame = frame, .vblank = vblank};

#ifdef __arm__
int main(void) {
    static Game game;
    hw_run(&hw_program, &game);
}
#endif
