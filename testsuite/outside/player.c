#include "testsuite/outside/player.h"

#include "base/text.h"
#include "frontend/load/picture.h"

#include <ctype.h>
#include <stdlib.h>

void player_start(Player *player, const Run *run, bool plain) {
    *player = (Player){0};
    Error error;
    GameOptions options = {.rom = run->path, .keys = *run->keys ? run->keys : NULL};
    require(game_load(&options, &player->game, &error), &error);
    GbaConfig config = game_config(&player->game);
    config.plain = plain;
    player->gba = game_start(&player->game, &config, &error);
    require(player->gba, &error);
}

bool player_finish_frame(Player *player, uint32_t frame) {
    while (gba_frame(player->gba) <= frame)
        if (gba_run_frame(player->gba) == GBA_STOP_CRASH)
            return false;
    return true;
}

void player_report_crash(const Player *player) {
    const GbaCrash *crash = gba_crash(player->gba);
    if (crash)
        printf("    crashed in frame %u at 0x%08X: %s\n", gba_moment(crash->time).frame, crash->address,
               crash->reason);
}

void player_stop(Player *player) {
    gba_destroy(player->gba);
    game_free(&player->game);
}

void save_screen(const char *folder, const Run *run, const char *suffix, const uint16_t *pixels) {
    if (!folder)
        return;
    char *name = text_copy(run->name);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-')
            *at = '_';
    char *path = text_format("%s/%s-%s.png", folder, name, suffix);
    Error error;
    require(path_make_folders(path, &error) && picture_save(path, pixels, &error), &error);
    free(path);
    free(name);
}
