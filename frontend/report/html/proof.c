#include "frontend/report/html/proof.h"

#include "base/memory.h"
#include "frontend/report/html/shots.h"
#include "frontend/report/json_parts.h"

#include <stdlib.h>

static json_t *of_pictures(Store *store, const Finding *finding) {
    uint16_t *difference = memory_allocate(GBA_PIXELS, sizeof *difference);
    damage_draw_difference(finding->pictures, difference);
    json_t *object = json_pack("{so so so si si}", "shown", store_picture(store, finding->pictures->shown),
                               "meant", store_picture(store, finding->pictures->meant), "difference",
                               store_picture(store, difference), "first_line", finding->damage.first_line,
                               "last_line", finding->damage.last_line);
    free(difference);
    return object;
}

// The samples are stored as the steps from one to the next, which are small. In mono the sides are one item.
static json_t *of_side(Store *store, const SoundClip *clip, unsigned side) {
    uint16_t *steps = memory_allocate(clip->pairs, sizeof *steps);
    for (size_t i = 0; i < clip->pairs; i++)
        steps[i] = clip->samples[2 * i + side] - (i ? clip->samples[2 * i - 2 + side] : 0);
    json_t *number = store_halfwords(store, steps, clip->pairs);
    free(steps);
    return number;
}

static json_t *of_clip(Store *store, const SoundClip *clip) {
    return json_pack("{sI si sI sI so so}", "start", WHOLE(clip->time), "rate", GBA_SAMPLE_RATE, "bad_from",
                     WHOLE(clip->bad_from), "bad_until", WHOLE(clip->bad_until), "left",
                     of_side(store, clip, 0), "right", of_side(store, clip, 1));
}

void proof_add(json_t *list, Store *store, const Findings *findings) {
    static const char *const families[] = {
        [FAMILY_PICTURE] = "picture", [FAMILY_SOUND] = "sound", [FAMILY_PROGRAM] = "program"};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->list[i];
        json_t *object = json_array_get(list, i);
        json_object_update_new(object,
                               json_pack("{ss ss}", "family", families[finding_kind_family(finding->kind)],
                                         "symptom", finding_kind_symptom(finding->kind)));
        if (finding->pictures)
            store_end_part(store, object, "pictures", of_pictures(store, finding),
                           shots_rank_of(findings, i));
        if (finding->clip && finding->clip->pairs)
            store_end_part(store, object, "clip", of_clip(store, finding->clip), shots_rank_of(findings, i));
    }
}
