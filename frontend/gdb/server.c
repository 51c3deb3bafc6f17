#include "frontend/gdb/server.h"

#include "base/memory.h"
#include "base/system/channel.h"
#include "base/system/clock.h"
#include "frontend/gdb/session.h"

#include <stdlib.h>
#include <string.h>

// Requests are read in small pieces, and only while no reply is waiting, which bounds the replies' memory.
enum { READ_BYTES = 1024, MILLISECONDS = 1000 };

struct GdbServer {
    Shell shell;
    Listener *listener; // null when serving standard input and output
    Channel *client;
    GdbSession *session; // null without a client
    bool parts_on_detach;
    bool ended;
};

uint16_t gdb_server_port(const GdbServer *server) {
    return server->listener ? listener_port(server->listener) : 0;
}

// Accepts a null client.
static void begin_session(GdbServer *server, Channel *client) {
    server->client = client;
    server->session = client ? gdb_session_create(&server->shell, server->parts_on_detach) : NULL;
}

static bool open_port(GdbServer *server, const char *port, Error *error) {
    uint64_t number;
    if (!strcmp(port, "-")) {
        begin_session(server, channel_open_standard());
        return true;
    }
    if (!text_to_number(port, UINT16_MAX, &number))
        return error_set(error, "'%.40s' is no port; expected a number up to 65535, or -", port);
    server->listener = listener_open(number, error);
    if (server->listener)
        fprintf(stderr, "Listening for GDB on 127.0.0.1:%u\n", gdb_server_port(server));
    return server->listener;
}

GdbServer *gdb_server_open(Debugger *debugger, GdbOptions options, Error *error) {
    GdbServer *server = memory_allocate(1, sizeof *server);
    shell_init(&server->shell,
               &(ShellConfig){
                   .debugger = debugger, .findings = options.findings, .pause_frames = options.pause_frames},
               NULL);
    server->parts_on_detach = options.parts_on_detach;
    if (open_port(server, options.port, error))
        return server;
    gdb_server_close(server);
    return NULL;
}

void gdb_server_change_debugger(GdbServer *server, Debugger *debugger) {
    ShellConfig config = server->shell.config;
    config.debugger = debugger;
    shell_finish(&server->shell, &(Error){""});
    shell_init(&server->shell, &config, NULL);
}

static void end_session(GdbServer *server) {
    server->ended = !server->listener || gdb_session_has_killed(server->session);
    gdb_session_destroy(server->session);
    server->session = NULL;
    channel_close(server->client);
}

void gdb_server_close(GdbServer *server) {
    if (!server)
        return;
    if (server->session)
        end_session(server);
    listener_close(server->listener);
    Error never;
    shell_finish(&server->shell, &never);
    free(server);
}

bool gdb_server_has_client(const GdbServer *server) {
    return server->session;
}

// Returns false if the client has gone.
static bool send_replies(GdbServer *server, int milliseconds) {
    size_t size;
    for (const uint8_t *bytes; (bytes = gdb_session_output(server->session, &size)); milliseconds = 0) {
        ptrdiff_t sent = channel_send(server->client, bytes, size, milliseconds);
        if (sent <= 0)
            return sent != CHANNEL_LOST;
        gdb_session_sent(server->session, sent);
    }
    return true;
}

static bool take_requests(GdbServer *server, int milliseconds) {
    uint8_t bytes[READ_BYTES];
    ptrdiff_t size = channel_receive(server->client, bytes, sizeof bytes, milliseconds);
    if (size > 0)
        gdb_session_receive(server->session, bytes, size);
    return size != CHANNEL_LOST;
}

static bool has_replies(const GdbServer *server) {
    size_t size;
    return gdb_session_output(server->session, &size);
}

static void serve_client(GdbServer *server, int milliseconds) {
    gdb_session_update(server->session);
    milliseconds = debugger_motion(server->shell.debugger) ? 0 : milliseconds; // the update may begin one
    bool is_there = has_replies(server) ? send_replies(server, milliseconds)
                                        : take_requests(server, milliseconds) && send_replies(server, 0);
    if (!is_there || (gdb_session_ending(server->session) != GDB_GOING_ON && !has_replies(server)))
        end_session(server);
}

static int64_t clock_milliseconds(void) {
    return (int64_t)(host_time() * MILLISECONDS);
}

static bool is_playing(const Debugger *debugger) {
    const Motion *motion = debugger_motion(debugger);
    return motion && motion->kind == MOTION_CONTINUE && !motion->backwards;
}

bool gdb_server_poll(GdbServer *server, int milliseconds) {
    Debugger *debugger = server->shell.debugger;
    int64_t deadline = clock_milliseconds() + milliseconds, left = milliseconds;
    while (!server->ended) {
        if (server->session && !is_playing(debugger))
            debugger_advance(debugger);
        if (server->session)
            serve_client(server, (int)left);
        else
            begin_session(server,
                          listener_accept(server->listener, debugger_motion(debugger) ? 0 : (int)left));
        left = deadline - clock_milliseconds();
        if (left <= 0 || is_playing(debugger) || (!server->session && debugger_motion(debugger)))
            break;
    }
    return !server->ended;
}
