// Runs one of this folder's ROMs under a session. What this hands out lasts as long as the test's process.
#pragma once

#include "emu/probe/session.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

typedef struct Trial {
    const char *rom; // "calls" for probe_calls
    uint32_t frames;
    bool bare; // without its symbols
    bool plain;
    uint16_t keys;
    SessionOptions options;
    // Set by trial_prepare() and trial_start().
    Gba *gba;
    Symbols *symbols;
    Session *session;
} Trial;

static inline Bytes guest_file(const char *rom, const char *extension) {
    return folder_read(kept_format(GUEST_DIR "/probe_%s.%s", rom, extension));
}

static inline Symbols *guest_symbols(const char *rom) {
    Bytes elf = guest_file(rom, "elf");
    return kept(symbols_create(elf.data, elf.size, true, NULL));
}

static inline const Symbol *symbol_named(Symbols *symbols, const char *name) {
    const Symbol *found[SYMBOL_MATCHES_MAX];
    ck_assert_msg(symbols_find(symbols, name, found, SYMBOL_MATCHES_MAX) == 1, "no one symbol '%s'", name);
    return found[0];
}

static inline uint16_t trial_keys(void *context, uint32_t frame) {
    (void)frame;
    return ((const Trial *)context)->keys;
}

static inline void destroy_console(int status, void *gba) {
    (void)status;
    gba_destroy(gba);
}

// Makes the console and its symbols, but no session.
static inline void trial_prepare(Trial *trial) {
    Bytes rom = guest_file(trial->rom, "gba");
    trial->gba = gba_create(&(GbaConfig){.rom = rom.data,
                                         .rom_size = rom.size,
                                         .keys = trial_keys,
                                         .keys_context = trial,
                                         .plain = trial->plain});
    on_exit(destroy_console, trial->gba);
    gba_set_output(trial->gba, false, false);
    trial->symbols = trial->bare ? kept(symbols_create(NULL, 0, true, NULL)) : guest_symbols(trial->rom);
}

static inline void trial_start(Trial *trial) {
    trial_prepare(trial);
    trial->session = session_create(trial->gba, trial->symbols, &trial->options);
}

static inline Result *trial_finish(Trial *trial) {
    while (gba_frame(trial->gba) < trial->frames && gba_run_frame(trial->gba) == GBA_STOP_DONE) {
    }
    return kept(session_finish(trial->session));
}

static inline Result *trial_run(Trial *trial) {
    trial_start(trial);
    return trial_finish(trial);
}

static inline const FunctionProfile *function_named(const Profile *profile, const char *name) {
    for (size_t i = 0; i < profile->function_count; i++)
        if (!strcmp(profile->functions[i].name, name))
            return &profile->functions[i];
    ck_abort_msg("the profile has no function '%s'", name);
    return NULL;
}

// The number of the line of a guest's source file that holds `part`.
static inline uint32_t line_with(const char *file, const char *part) {
    Bytes source = folder_read(kept_format(SOURCE_DIR "/testsuite/probe/guest/%s", file));
    const char *text = (const char *)source.data, *found = strstr(text, part);
    ck_assert_ptr_nonnull(found);
    uint32_t line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

static inline uint32_t source_line_with(const char *part) {
    return line_with("names.c", part);
}
