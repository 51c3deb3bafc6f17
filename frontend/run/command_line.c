// Spelling a plan as the command line that repeats it.
#include "frontend/run/run.h"

#include "base/memory.h"

#include <stdlib.h>

// A path that begins with a dash would be taken for an option.
static void print_word(FILE *out, const char *option, const char *value) {
    if (!value)
        return;
    char *word = text_shell_word(value);
    fprintf(out, "%s %s%s", option, *value == '-' ? "./" : "", word);
    free(word);
}

static void print_number(FILE *out, const char *option, uint32_t value) {
    if (value)
        fprintf(out, "%s %u", option, value);
}

static void print_game(FILE *out, const Game *game, uint32_t frames) {
    const GameOptions *options = &game->options;
    print_word(out, "", options->rom);
    print_word(out, " --elf", options->elf);
    print_word(out, " --bios", options->bios);
    print_word(out, " --save", game->save.size ? options->save : NULL);
    print_word(out, " --input", options->input);
    char *keys = keys_format(&game->script, frames, ',');
    print_word(out, " --keys", *keys && !options->input ? keys : NULL);
    free(keys);
    fputs(options->multiboot ? " --multiboot" : options->cartridge ? " --cartridge" : "", out);
    print_word(out, " --snapshot", options->snapshot);
    print_number(out, " --boot-lead", options->snapshot ? 0 : options->boot_lead);
    print_number(out, " --timer-phase", options->snapshot ? 0 : options->timer_phase);
    print_number(out, " --dirty-ram", options->snapshot ? 0 : options->dirty_ram);
}

char *run_command_line(const char *name, const RunPlan *plan, const char *place) {
    TextBuilder command;
    FILE *out = text_begin(&command);
    fprintf(out, "gbascope %s", name);
    print_game(out, plan->game, plan->frames);
    const ProfileOptions *profile = &plan->session.profile;
    uint32_t start = plan->game->course.start, frames = plan->frames - start;
    print_number(out, " --frames", frames == RUN_DEFAULT_FRAMES ? 0 : frames);
    print_number(out, " --skip", MIN(profile->skip - start, frames - 1));
    for (size_t i = 0; i < profile->mixer_count; i++)
        print_word(out, " --mixer", profile->mixers[i]);
    for (size_t i = 0; i < plan->buffers.count; i++)
        print_word(out, " --sound-buffer", plan->buffers.items[i]);
    print_word(out, " --at", place);
    return text_end(&command);
}

char *run_debug_command(const RunPlan *plan, const char *place) {
    return run_command_line("debug", plan, place);
}

char *run_debug_command_at(const RunPlan *plan, GbaMoment moment) {
    char *place = text_format("%u:%u:%u", moment.frame, moment.line, moment.cycle);
    char *command = run_debug_command(plan, place);
    free(place);
    return command;
}
