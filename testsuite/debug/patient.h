// The debugger's test ROMs, and one of them under a debugger. Each test has its own process and one patient.
#pragma once

#include "frontend/load/game.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#include "emu/debug/debugger.h"

#define IRQ_MODE_ROM GUEST_DIR "/patient_irq_mode.elf"
#define SYSTEM_MODE_ROM GUEST_DIR "/patient_system_mode.elf"
#define NESTED_ROM GUEST_DIR "/patient_nested.elf"
#define LEAVER_ROM GUEST_DIR "/leaver.elf"
#define LATE_WRITE_ROM GUEST_DIR "/planted_hblank_overrun.elf"

enum { PATIENTS = 3, HBLANK_BIT = 2, VBLANK_BIT = 1 };

static inline const char *patient_rom(int index) {
    return (const char *[PATIENTS]){IRQ_MODE_ROM, SYSTEM_MODE_ROM, NESTED_ROM}[index];
}

// The line of patient.c that has this word as its comment.
static inline uint32_t patient_line(const char *mark) {
    const char *text = folder_read_text(SOURCE_DIR "/testsuite/debug/roms/patient.c");
    char comment[32];
    snprintf(comment, sizeof comment, "// %s\n", mark);
    const char *found = strstr(text, comment);
    ck_assert_ptr_nonnull(found);
    uint32_t line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

typedef struct Patient {
    Game game;
    Symbols *symbols;
    Gba *gba;
    Debugger *debugger;
} Patient;

static inline void patient_stop(int status, void *context) {
    (void)status;
    Patient *patient = context;
    debugger_destroy(patient->debugger);
    gba_destroy(patient->gba);
    symbols_destroy(patient->symbols);
    game_free(&patient->game);
}

// It lasts until the test ends. `config` brings whatever is not the console and its symbols.
static inline Patient *patient_start_with(const char *rom, const char *keys, DebuggerConfig config) {
    static Patient patient;
    expect_success(game_load(&(GameOptions){.rom = rom, .keys = keys}, &patient.game, &test_error));
    config.symbols = patient.symbols = game_symbols(&patient.game, &test_error);
    config.gba = patient.gba = game_start(&patient.game, NULL, &test_error);
    config.console = game_config(&patient.game);
    patient.debugger = debugger_create(&config);
    on_exit(patient_stop, &patient);
    return &patient;
}

static inline Patient *patient_start(const char *rom) {
    return patient_start_with(rom, NULL, (DebuggerConfig){0});
}

static inline uint32_t patient_address(const Patient *patient, const char *name) {
    const Symbol *symbol;
    ck_assert_uint_eq(symbols_find(patient->symbols, name, &symbol, 1), 1);
    return symbol->address;
}

static inline uint32_t patient_variable(const Patient *patient, const char *name) {
    return gba_peek(patient->gba, patient_address(patient, name), 4);
}

static inline Breakpoint patient_function(const Patient *patient, const char *name) {
    return (Breakpoint){
        .kind = BREAK_CODE, .places = {{.address = patient_address(patient, name)}}, .place_count = 1};
}

static inline unsigned patient_add(const Patient *patient, Breakpoint breakpoint) {
    return debugger_add_breakpoint(patient->debugger, &breakpoint);
}

static inline const Stop *patient_move(const Patient *patient, MotionKind kind) {
    return debugger_move(patient->debugger, &(Motion){.kind = kind});
}

static inline const Stop *patient_move_back(const Patient *patient, MotionKind kind) {
    return debugger_move(patient->debugger, &(Motion){.kind = kind, .backwards = true});
}

static inline void patient_go_to(const Patient *patient, uint64_t time) {
    debugger_move(patient->debugger, &(Motion){.kind = MOTION_GOTO, .time = time});
}

static inline void patient_run_to(const Patient *patient, const char *function) {
    unsigned id = patient_add(patient, patient_function(patient, function));
    ck_assert_int_eq(patient_move(patient, MOTION_CONTINUE)->reason, STOP_BREAKPOINT);
    debugger_remove_breakpoint(patient->debugger, id);
}

static inline Location patient_place(const Patient *patient) {
    return debugger_location(patient->debugger);
}

static inline uint32_t patient_level(const Patient *patient) {
    return debugger_call_stack(patient->debugger)->level;
}

static inline void expect_in_order(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        expect_text(text, *parts);
        text = strstr(text, *parts) + strlen(*parts);
    }
}
#define EXPECT_IN_ORDER(text, ...) expect_in_order(text, (const char *[]){__VA_ARGS__, NULL})
