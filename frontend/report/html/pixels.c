// Pixel history for the page. Each slot of the pixels' facts becomes a list of the different facts in it, in
// words, and a picture of their numbers. The page only looks them up.
//
// To keep the lists short, a fact names its tile but not the byte in it, and its write has a line but no
// cycle.
#include "frontend/report/html/video.h"

#include "base/memory.h"
#include "frontend/report/json_parts.h"

#include "emu/probe/video/words.h"

#include <stdlib.h>

enum { NEVER_WRITTEN = 0 };

typedef struct Writes {
    const DrawnFrame *frame;
    const Functions *functions;
    json_t *writers, *writer_numbers;
    json_t *list, *numbers; // of [writer, frame, line]
    uint32_t *known;        // for each of the frame's writes, its number in `list`, or 0 until it has one
} Writes;

// Gives each different key the next number.
static uint32_t number_of(json_t *numbers, const void *key, size_t size, bool *is_new) {
    json_t *number = json_object_getn(numbers, key, size);
    *is_new = !number;
    if (!number)
        json_object_setn_new_nocheck(numbers, key, size,
                                     number = json_integer(WHOLE(json_object_size(numbers))));
    return json_integer_value(number);
}

static uint32_t writer_number(Writes *writes, const VideoWrite *write) {
    char *text = video_write_describe(write, writes->functions, false);
    bool is_new;
    uint32_t number = number_of(writes->writer_numbers, text, strlen(text), &is_new);
    if (is_new)
        json_array_append_new(writes->writers, json_of_text(text));
    free(text);
    return number;
}

static uint32_t write_number(Writes *writes, uint32_t index) {
    if (index == NEVER_WRITTEN || writes->known[index])
        return writes->known[index];
    const VideoWrite *write = &writes->frame->writes[index];
    GbaMoment moment = gba_moment(write->time);
    uint32_t key[] = {writer_number(writes, write), moment.frame, moment.line};
    bool is_new;
    writes->known[index] = 1 + number_of(writes->numbers, key, sizeof key, &is_new);
    if (is_new)
        json_array_append_new(writes->list, json_pack("[III]", WHOLE(key[0]), WHOLE(key[1]), WHOLE(key[2])));
    return writes->known[index];
}

// [title, text, write], where the write is null for a fact that is not in memory.
static json_t *of_fact(const PixelFact *fact) {
    if (fact->kind == FACT_NONE)
        return json_null();
    return json_pack("[soo]", pixel_fact_title(fact), json_of_owned_text(pixel_fact_describe(fact)),
                     fact->address ? json_integer(fact->write) : json_null());
}

static json_t *of_slot(Store *store, Writes *writes, unsigned slot) {
    json_t *facts = json_array(), *numbers = json_object();
    uint16_t *picture = memory_allocate(GBA_PIXELS, sizeof *picture);
    PixelFact before;
    for (size_t i = 0; i < GBA_PIXELS; i++) {
        PixelFact fact = writes->frame->pixels[i].facts[slot];
        fact.byte = 0;
        fact.write = write_number(writes, fact.write);
        bool is_new = false, repeats = i && !memcmp(&fact, &before, sizeof fact);
        picture[i] = repeats ? picture[i - 1] : number_of(numbers, &fact, sizeof fact, &is_new);
        if (is_new)
            json_array_append_new(facts, of_fact(&fact));
        before = fact;
    }
    json_t *stored = json_array_size(facts) > 1 ? store_halfwords(store, picture, GBA_PIXELS) : json_null();
    free(picture);
    json_decref(numbers);
    return json_pack("{so so}", "facts", store_json(store, facts), "numbers", stored);
}

json_t *pixel_data_json(Store *store, const DrawnFrame *frame, const Functions *functions) {
    Writes writes = {.frame = frame,
                     .functions = functions,
                     .writers = json_array(),
                     .writer_numbers = json_object(),
                     .list = json_pack("[n]"),
                     .numbers = json_object(),
                     .known = memory_allocate(frame->write_count, sizeof(uint32_t))};
    json_t *slots = json_array();
    for (unsigned slot = 0; slot < PIXEL_SLOTS; slot++)
        json_array_append_new(slots, of_slot(store, &writes, slot));
    json_decref(writes.writer_numbers);
    json_decref(writes.numbers);
    free(writes.known);
    return json_pack("{so so so}", "slots", slots, "writers", writes.writers, "writes", writes.list);
}
