// A GDB remote server for one client at a time, on 127.0.0.1 or on standard input and output. It never
// blocks for longer than it is told to, so a window can serve it from its frame loop:
//
//     while (gdb_server_poll(server, debugger_motion(debugger) ? 0 : 15))
//         if (debugger_motion(debugger))
//             debugger_advance(debugger); // a frame; then show it and keep the pace
//
// A client that connects stops any motion. When it goes its breakpoints go too, and the console stays
// stopped: see gdb_server_has_client().
#pragma once

#include "base/error.h"

#include "emu/debug/debugger.h"

enum { GDB_DEFAULT_PORT = 2345 };

typedef struct GdbServer GdbServer;

typedef struct GdbOptions {
    const char *port;               // a number, 0 for any free one, or "-" for standard input and output
    struct FindingSource *findings; // those that `monitor goto finding:N` counts; null for none
    uint32_t pause_frames; // the client's motions pause at each multiple of this many frames; 0 is never
    // For a caller that plays on without a client: one that detaches is disconnected, even in extended mode.
    bool parts_on_detach;
} GdbOptions;

// Says on standard error where it listens.
GdbServer *gdb_server_open(Debugger *debugger, GdbOptions options, Error *error);
void gdb_server_close(GdbServer *server);
// Only while there is no client. The last debugger may be gone already.
void gdb_server_change_debugger(GdbServer *server, Debugger *debugger);

// Answers the client, and carries out its steps and backward motions, for up to `milliseconds`. It returns
// sooner if a forward MOTION_CONTINUE is under way, which is the caller's to advance.
// False once the client has asked to end the program, or standard input has closed.
bool gdb_server_poll(GdbServer *server, int milliseconds);
bool gdb_server_has_client(const GdbServer *server);
// Where it listens; 0 on standard input and output.
uint16_t gdb_server_port(const GdbServer *server);
