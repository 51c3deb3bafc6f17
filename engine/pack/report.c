// What `gbascope pack` tells its user about a bank.
#include "base/memory.h"
#include "base/text.h"
#include "engine/pack/xmf.h"

#include <stdlib.h>
#include <string.h>

static void print_padded(FILE *stream, const char *text, size_t width) {
    char *harmless = text_harmless(text);
    size_t used = text_width(harmless);
    fprintf(stream, "%s%*s", harmless, (int)(used < width ? width - used : 0), "");
    free(harmless);
}

static void print_comment(FILE *stream, const char *comment) {
    char *copy = text_copy(comment), *rest = NULL;
    const char *gap = "  ";
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest), gap = " ") {
        fputs(gap, stream);
        print_padded(stream, line, 0);
    }
    free(copy);
}

static void print_cues(const Pack *pack, FILE *stream) {
    size_t width = strlen("Cue");
    for (size_t i = 0; i < pack->cue_count; i++)
        width = MAX(width, text_width(pack->cues[i].name));
    fprintf(stream, "%-*s  Action     Media  Fader     Bytes  Comment\n", (int)width, "Cue");
    for (const PackCue *cue = pack->cues; cue < pack->cues + pack->cue_count; cue++) {
        print_padded(stream, cue->name, width);
        fprintf(stream, "  %-9s  %5zu  %4u%%  %8zu", cue->action, cue->media_count, cue->fader, cue->size);
        if (cue->comment)
            print_comment(stream, cue->comment);
        fputc('\n', stream);
    }
    fputc('\n', stream);
}

static void print_memory(const Pack *pack, FILE *stream) {
    size_t rest = pack->bank.size;
    fprintf(stream, "In ROM       Count     Bytes\n");
    for (PackPart part = 0; part < PACK_PARTS; part++) {
        if (pack->usage[part].count)
            fprintf(stream, "%-11s  %5zu  %8zu\n", xmf_part_name(part), pack->usage[part].count,
                    pack->usage[part].size);
        rest -= pack->usage[part].size;
    }
    fprintf(stream, "%-18s  %8zu\n", "names and tree", rest);
    fprintf(stream, "%-18s  %8zu  for mixing at %u Hz\n", "total", pack->bank.size, snd_hertz(pack->rate));
    if (pack->shared_size)
        fprintf(stream, "%-18s  %8zu  by storing equal samples once\n", "saved", pack->shared_size);
}

void pack_print_report(const Pack *pack, FILE *stream) {
    if (pack->cue_count)
        print_cues(pack, stream);
    print_memory(pack, stream);
}
