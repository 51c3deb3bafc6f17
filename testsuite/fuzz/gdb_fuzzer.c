// GDB's packets and, through `monitor`, the debugger's commands. Each line of an input is one packet, and
// gets its checksum here. A line that starts with > is a command, and one that starts with + is sent raw.
#include "testsuite/fuzz/fuzz.h"

#include "frontend/gdb/session.h"

#include <stdlib.h>
#include <string.h>

// A motion may rightly never end, so each input has only so many slices of one.
enum { SLICES_A_LINE = 2, SLICES_AN_INPUT = 6, MOST_LINES = 24 };

static void send_packet(GdbSession *session, const void *packet, size_t size) {
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += ((const uint8_t *)packet)[i];
    char ending[sizeof "#00"];
    snprintf(ending, sizeof ending, "#%02x", sum);
    gdb_session_receive(session, (const uint8_t *)"$", 1);
    gdb_session_receive(session, packet, size);
    gdb_session_receive(session, (const uint8_t *)ending, strlen(ending));
}

static void send_command(GdbSession *session, const uint8_t *command, size_t size) {
    TextBuilder packet;
    fputs("qRcmd,", text_begin(&packet));
    for (size_t i = 0; i < size; i++)
        fprintf(packet.stream, "%02x", command[i]);
    char *text = text_end(&packet);
    send_packet(session, text, packet.size);
    free(text);
}

static void send_line(GdbSession *session, const uint8_t *line, size_t size) {
    if (*line == '>')
        send_command(session, line + 1, size - 1);
    else if (*line == '+')
        gdb_session_receive(session, line, size);
    else
        send_packet(session, line, size);
}

static void converse(GdbSession *session, Debugger *debugger, const uint8_t *at, const uint8_t *end) {
    unsigned slices = 0;
    for (unsigned lines = 0; at < end && lines < MOST_LINES && !gdb_session_ending(session); lines++) {
        const uint8_t *line_end = memchr(at, '\n', end - at);
        size_t size = (line_end ? line_end : end) - at;
        send_line(session, at, size);
        at += size + 1;
        for (unsigned i = 0; i < SLICES_A_LINE && slices < SLICES_AN_INPUT && debugger_motion(debugger);
             i++) {
            slices += debugger_advance(debugger);
            gdb_session_update(session);
        }
        gdb_session_output(session, &size);
        gdb_session_sent(session, size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FuzzGame rom = {.name = "patient_nested"};
    const Game *game = &fuzz_game(&rom)->game;
    Error error;
    Gba *gba = game_start(game, NULL, &error);
    Debugger *debugger =
        debugger_create(&(DebuggerConfig){.gba = gba, .symbols = rom.symbols, .console = game_config(game)});
    Shell shell;
    shell_init(&shell, &(ShellConfig){.debugger = debugger}, NULL);
    GdbSession *session = gdb_session_create(&shell, false);
    converse(session, debugger, data, data + size);
    gdb_session_destroy(session);
    shell_finish(&shell, &error);
    debugger_destroy(debugger);
    gba_destroy(gba);
    return 0;
}
