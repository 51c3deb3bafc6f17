#include "engine/player/player.h"

#include "engine/hw/hw.h"
#include "engine/ui/text.h"

enum { SCOPE_Y = 118, BARS_Y = 126, HINT_ROW = 0, CALLBACK_ROW = 13 };
enum { PAGE = 7, REPEAT_DELAY = 20, REPEAT_PERIOD = 4, STOP_MILLISECONDS = 100, CARTRIDGE_END = 0x0A000000 };
enum { SONG_MEMORY = 16 << 10 };

extern const uint8_t __rom_end[];

typedef struct Player {
    SndMixer mixer;
    Snd snd;
    Meters meters;
    Browser browser;
    SndHandle sample;
    bool serves_host;     // the bank has something that the control block can play
    const char *callback; // a tag to show in the next V-blank
    unsigned keys;
    unsigned held_frames;
} Player;

static Cues cues SND_EWRAM;
static uint32_t song_memory[SND_PLAYERS][SONG_MEMORY / sizeof(uint32_t)] SND_EWRAM;

static void play_chosen(Player *player) {
    const BankEntry *entry = player->browser.chosen;
    if (entry && entry->kind == BANK_CUE) {
        cue_play(snd_follow(&entry->name));
    } else if (entry && entry->kind == BANK_SONG) {
        snd_song_play(&player->snd, 0, snd_follow(&entry->item), NULL);
    } else if (entry) {
        SndEffect effect = snd_effect(snd_follow(&entry->item));
        snd_stop(&player->snd, player->sample);
        player->sample = snd_play(&player->snd, &effect);
    }
}

static bool lists_cues(const Player *player) {
    return player->browser.kinds == 1 << BANK_CUE;
}

static void stop_media(Player *player) {
    snd_stop(&player->snd, player->sample);
    if (!lists_cues(player))
        snd_song_stop(&player->snd, 0);
}

static void print_hints(const Player *player) {
    unsigned column = text_print(text_print(1, HINT_ROW, TEXT_AMBER, "A"), HINT_ROW, TEXT_GREY, " PLAY  ");
    text_print(text_print(column, HINT_ROW, TEXT_AMBER, "B"), HINT_ROW, TEXT_GREY, " STOP");
    column = text_print_number(21, HINT_ROW, TEXT_CYAN, snd_hertz(snd_rate(&player->snd)), 5);
    text_print(column + 1, HINT_ROW, TEXT_GREY, "HZ");
}

static void start(void *state) {
    Player *player = state;
    hw_write16(HW_DISPCNT, HW_FORCED_BLANK);
    text_init();
    meters_init(&player->meters, SCOPE_Y, BARS_Y);
    hw_write16(HW_PALETTE, TEXT_RGB(2, 1, 7));
    snd_init(&player->snd, &player->mixer, snd_bank_rate(__rom_end), SND_GUARD_DMA0);
    for (unsigned i = 0; i < SND_PLAYERS; i++)
        snd_song_set_memory(&player->snd, i, song_memory[i], sizeof song_memory[i]);
    cue_init(&cues, &player->snd);
    bool whole = cue_load(__rom_end, CARTRIDGE_END - (uintptr_t)__rom_end) == BANK_OK;
    browser_init(&player->browser, whole ? bank_directory(__rom_end) : NULL);
    const Bank *bank = player->browser.bank;
    remote_init(bank, &player->snd);
    player->serves_host =
        lists_cues(player) || bank_next(bank, BANK_EVENT, NULL) || bank_next(bank, BANK_STATE, NULL);
    print_hints(player);
    browser_draw(&player->browser);
    if (!whole)
        text_print(1, CALLBACK_ROW, TEXT_PINK, "THE BANK IS DAMAGED");
    if (!lists_cues(player))
        play_chosen(player);
}

// Those that have just gone down, and directions that are held.
static unsigned read_keys(Player *player) {
    unsigned keys = hw_keys(), pressed = keys & ~player->keys;
    player->held_frames = keys == player->keys ? player->held_frames + 1 : 0;
    player->keys = keys;
    bool repeats = player->held_frames >= REPEAT_DELAY && player->held_frames % REPEAT_PERIOD == 0;
    return repeats ? keys & ~(HW_KEY_A | HW_KEY_B) : pressed;
}

static int distance_of(unsigned keys) {
    return !!(keys & HW_KEY_DOWN) - !!(keys & HW_KEY_UP) +
           PAGE * (!!(keys & HW_KEY_RIGHT) - !!(keys & HW_KEY_LEFT));
}

// Returns the cycles that it took, by timer 3.
static uint32_t timed_update(Snd *snd) {
    enum { TM3CNT_L = 0x0400010C, TM3CNT_H = 0x0400010E, EVERY_64_CYCLES = 1 };
    hw_write16(TM3CNT_H, HW_TIMER_ON | EVERY_64_CYCLES);
    snd_update(snd);
    uint32_t cycles = 64 * hw_read16(TM3CNT_L);
    hw_write16(TM3CNT_H, 0);
    return cycles;
}

static void frame(void *state) {
    Player *player = state;
    meters_draw(&player->meters, &player->snd);
    hw_write16(HW_DISPCNT, TEXT_LAYER | METERS_LAYER);
    if (player->callback)
        text_clear(text_print(text_print(1, CALLBACK_ROW, TEXT_GREY, "CALLBACK "), CALLBACK_ROW, TEXT_PINK,
                              player->callback),
                   CALLBACK_ROW);
    unsigned keys = read_keys(player);
    if (distance_of(keys)) {
        browser_move(&player->browser, distance_of(keys));
        browser_draw(&player->browser);
    }
    if (keys & HW_KEY_B) {
        cue_stop(CUE_ALL, STOP_MILLISECONDS);
        stop_media(player);
    }
    if (keys & HW_KEY_A)
        play_chosen(player);
    if (remote_obey(player->browser.bank))
        stop_media(player);
    uint32_t cycles = timed_update(&player->snd);
    player->callback =
        player->serves_host ? remote_publish(player->browser.bank, &player->snd, cycles) : NULL;
}

static void vblank(void *state) {
    snd_vblank(&((Player *)state)->snd);
}

const HwProgram hw_program = {sizeof(Player), start, frame, vblank, NULL};

int main(void) {
    static Player player;
    hw_run(&hw_program, &player);
}
