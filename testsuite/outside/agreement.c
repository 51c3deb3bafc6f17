#include "base/memory.h"
#include "frontend/load/picture.h"
#include "testsuite/outside/likeness.h"
#include "testsuite/outside/modes.h"
#include "testsuite/outside/peer.h"
#include "testsuite/outside/player.h"

#include <stdlib.h>
#include <string.h>

// Every FRAME_STRIDE-th frame of ours is looked for within MAX_DRIFT frames of the same one of libmgba's.
enum { FRAME_STRIDE = 10, MAX_DRIFT = 30, KEPT_FRAMES = 2 * MAX_DRIFT + 1 };

typedef uint16_t Picture[PICTURE_PIXELS];

typedef struct Comparison {
    Picture theirs[KEPT_FRAMES]; // by frame number, modulo the size
    Recording our_sound;
    Recording their_sound;
    unsigned compared;
    unsigned same;
    uint64_t unlike;
    unsigned worst_unlike;
    uint32_t worst_frame;
    Picture our_worst;
    Picture their_worst;
} Comparison;

static void record(Recording *recording, const int16_t *samples, size_t pairs) {
    enum { PAIR_SIZE = 2 * sizeof *samples };
    size_t seconds = (recording->pairs + pairs) / GBA_SAMPLE_RATE + 1;
    recording->samples = memory_resize(recording->samples, seconds * GBA_SAMPLE_RATE, PAIR_SIZE);
    memcpy(recording->samples + 2 * recording->pairs, samples, pairs * PAIR_SIZE);
    recording->pairs += pairs;
}

static void run_peer_frame(Comparison *comparison, Peer *peer, uint32_t frame) {
    size_t pairs;
    const int16_t *sound = peer_run_frame(peer, &pairs);
    record(&comparison->their_sound, sound, pairs);
    peer_copy_picture(peer, comparison->theirs[frame % KEPT_FRAMES]);
}

static void compare_picture(Comparison *comparison, const uint16_t *ours, uint32_t frame) {
    const uint16_t *nearest = comparison->theirs[frame % KEPT_FRAMES];
    unsigned fewest = pixels_unlike(ours, nearest);
    for (unsigned kept = 0; fewest && kept < KEPT_FRAMES && kept <= frame + MAX_DRIFT; kept++) {
        unsigned unlike = pixels_unlike(ours, comparison->theirs[kept]);
        if (unlike < fewest) {
            fewest = unlike;
            nearest = comparison->theirs[kept];
        }
    }
    comparison->compared++;
    comparison->same += !fewest;
    comparison->unlike += fewest;
    if (fewest < comparison->worst_unlike)
        return;
    comparison->worst_unlike = fewest;
    comparison->worst_frame = frame;
    memcpy(comparison->our_worst, ours, sizeof(Picture));
    memcpy(comparison->their_worst, nearest, sizeof(Picture));
}

static void play_both(Comparison *comparison, Player *player, const Run *run) {
    Peer *peer = peer_start(run);
    for (uint32_t frame = 0; frame < MAX_DRIFT; frame++)
        run_peer_frame(comparison, peer, frame);
    for (uint32_t frame = 0; frame < run->frames; frame++) {
        run_peer_frame(comparison, peer, frame + MAX_DRIFT);
        player_finish_frame(player, frame);
        size_t pairs;
        const int16_t *sound = gba_take_sound(player->gba, &pairs);
        record(&comparison->our_sound, sound, pairs);
        if ((run->frames - 1 - frame) % FRAME_STRIDE == 0)
            compare_picture(comparison, gba_picture(player->gba), frame);
    }
    peer_stop(peer);
}

static void print_row(const Comparison *comparison, const Run *run) {
    printf("%-24s %5u/%-5u %7.3f%% %7.2f%% %6u", run->name, comparison->same, comparison->compared,
           100 - 100.0 * comparison->unlike / comparison->compared / PICTURE_PIXELS,
           100 - 100.0 * comparison->worst_unlike / PICTURE_PIXELS, comparison->worst_frame);
    SoundLikeness sound = sound_likeness(comparison->our_sound, comparison->their_sound);
    if (sound.audible)
        printf(" %7u/%-5u %11.3f %+6.1f dB\n", sound.alike, sound.audible, sound.correlation, sound.gain);
    else
        printf("   both silent\n");
}

static bool compare_run(const Run *run, const Options *options) {
    Comparison *comparison = memory_allocate(1, sizeof *comparison);
    Player player;
    player_start(&player, run, options->plain);
    play_both(comparison, &player, run);
    print_row(comparison, run);
    player_report_crash(&player);
    save_screen(options->png_folder, run, "worst-gbascope", comparison->our_worst);
    save_screen(options->png_folder, run, "worst-mgba", comparison->their_worst);
    save_screen(options->png_folder, run, "last-gbascope", gba_picture(player.gba));
    save_screen(options->png_folder, run, "last-mgba", comparison->theirs[(run->frames - 1) % KEPT_FRAMES]);
    bool survived = !gba_crash(player.gba);
    player_stop(&player);
    free(comparison->our_sound.samples);
    free(comparison->their_sound.samples);
    free(comparison);
    return survived;
}

bool compare_with_mgba(const RunList *list, const Options *options) {
    printf("%-24s %11s %8s %8s %6s %13s %11s %9s\n", "ROM", "same frames", "pixels", "worst", "at",
           "sound alike", "correlation", "gain");
    bool survived = true;
    for (size_t index = 0; index < list->count; index++)
        survived &= compare_run(&list->runs[index], options);
    return survived;
}
