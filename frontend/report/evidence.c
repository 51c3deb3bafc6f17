#include "frontend/report/evidence.h"

#include "base/memory.h"
#include "frontend/load/picture.h"
#include "frontend/load/wav.h"

#include <ctype.h>
#include <stdlib.h>

static bool save_picture(const char *stem, const char *view, const uint16_t *pixels, Error *error) {
    char *path = text_format("%s-%s.png", stem, view);
    bool saved = picture_save(path, pixels, error);
    free(path);
    return saved;
}

static bool save_pictures(const char *stem, const PicturePair *pictures, Error *error) {
    uint16_t *difference = memory_allocate(GBA_PIXELS, sizeof *difference);
    damage_draw_difference(pictures, difference);
    bool saved = save_picture(stem, "shown", pictures->shown, error) &&
                 save_picture(stem, "meant", pictures->meant, error) &&
                 save_picture(stem, "diff", difference, error);
    free(difference);
    return saved;
}

static bool save_clip(const char *stem, const SoundClip *clip, Error *error) {
    char *path = text_format("%s.wav", stem);
    WavWriter *writer = wav_create(path, GBA_SAMPLE_RATE, error);
    if (writer)
        wav_write(writer, clip->samples, clip->pairs);
    bool saved = writer && wav_commit(writer, error);
    free(path);
    return saved;
}

bool evidence_save(const char *stem, const Finding *finding, Error *error) {
    return finding->pictures ? save_pictures(stem, finding->pictures, error)
                             : !finding->clip || save_clip(stem, finding->clip, error);
}

static bool save_finding(const char *folder, size_t number, const Finding *finding, Error *error) {
    char *stem = text_format("%s/%zu", folder, number);
    bool saved = path_make_folders(stem, error) && evidence_save(stem, finding, error);
    free(stem);
    return saved;
}

// A scenario's name may hold anything, so only its letters and digits are used, after its place in the
// report.
static char *scenario_folder(const char *folder, size_t index, const char *name) {
    char *plain = text_format("%.60s", name);
    for (char *letter = plain; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    char *path = text_format("%s/%zu-%s", folder, index + 1, plain);
    free(plain);
    return path;
}

bool evidence_write(const Report *report, const char *folder, FindingSeverity least, size_t *written,
                    Error *error) {
    bool saved = true;
    for (size_t i = 0; saved && i < report->run_count; i++) {
        const Findings *findings = &report->runs[i].result->findings;
        char *place =
            report->run_count > 1 ? scenario_folder(folder, i, report->runs[i].name) : text_copy(folder);
        for (size_t index = 0; saved && index < findings->count; index++) {
            const Finding *finding = &findings->list[index];
            if (finding->severity < least || (!finding->pictures && !finding->clip))
                continue;
            saved = save_finding(place, index + 1, finding, error);
            *written += saved;
        }
        free(place);
    }
    return saved;
}
