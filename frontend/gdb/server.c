#include "frontend/gdb/server.h"

#include "base/memory.h"
#include "frontend/gdb/session.h"

#include <errno.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Requests are read in small pieces, and only while no reply is waiting, which bounds the replies' memory.
enum { READ_BYTES = 1024, NO_DESCRIPTOR = -1 };

struct GdbServer {
    Shell shell;
    int listener; // NO_DESCRIPTOR when serving standard input and output
    int input, output;
    GdbSession *session; // null without a client
    bool ended;
};

struct sockaddr_in gdb_server_address(const GdbServer *server) {
    struct sockaddr_in address = {0};
    if (server->listener != NO_DESCRIPTOR)
        getsockname(server->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return address;
}

static bool listen_on(GdbServer *server, uint16_t port, Error *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = server->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1))
        return error_set(error, "cannot listen on 127.0.0.1:%u: %s", port, strerror(errno));
    fprintf(stderr, "Listening for GDB on 127.0.0.1:%u\n", ntohs(gdb_server_address(server).sin_port));
    return true;
}

static void begin_session(GdbServer *server, int input, int output) {
    server->input = input;
    server->output = output;
    server->session = gdb_session_create(&server->shell);
}

static bool open_port(GdbServer *server, const char *port, Error *error) {
    uint64_t number;
    if (!strcmp(port, "-")) {
        begin_session(server, STDIN_FILENO, STDOUT_FILENO);
        return true;
    }
    return text_to_number(port, UINT16_MAX, &number)
               ? listen_on(server, number, error)
               : error_set(error, "'%.40s' is no port; expected a number up to 65535, or -", port);
}

GdbServer *gdb_server_open(Debugger *debugger, FindingSource *findings, const char *port, Error *error) {
    GdbServer *server = memory_allocate(1, sizeof *server);
    shell_init(&server->shell, &(ShellConfig){.debugger = debugger, .findings = findings}, NULL);
    server->listener = NO_DESCRIPTOR;
    signal(SIGPIPE, SIG_IGN);
    if (open_port(server, port, error))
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

void gdb_server_pause_every(GdbServer *server, uint32_t frames) {
    server->shell.config.pause_frames = frames;
}

static void end_session(GdbServer *server) {
    server->ended = server->listener == NO_DESCRIPTOR || gdb_session_ending(server->session) == GDB_KILLED;
    gdb_session_destroy(server->session);
    server->session = NULL;
    if (server->listener != NO_DESCRIPTOR)
        close(server->input);
}

void gdb_server_close(GdbServer *server) {
    if (!server)
        return;
    if (server->session)
        end_session(server);
    if (server->listener != NO_DESCRIPTOR)
        close(server->listener);
    Error never;
    shell_finish(&server->shell, &never);
    free(server);
}

bool gdb_server_has_client(const GdbServer *server) {
    return server->session;
}

static bool is_ready(int descriptor, short events, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, milliseconds) > 0;
}

static void accept_client(GdbServer *server, int milliseconds) {
    if (!is_ready(server->listener, POLLIN, milliseconds))
        return;
    int client = accept4(server->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client < 0)
        return;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    begin_session(server, client, client);
}

static bool is_lost(ssize_t result) {
    return result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR);
}

// Returns false if the client has gone. A pipe that is ready takes PIPE_BUF bytes without blocking.
static bool send_replies(GdbServer *server, int milliseconds) {
    size_t size;
    for (const uint8_t *bytes; (bytes = gdb_session_output(server->session, &size)); milliseconds = 0) {
        if (!is_ready(server->output, POLLOUT, milliseconds))
            return true;
        ssize_t sent = write(server->output, bytes, size < PIPE_BUF ? size : PIPE_BUF);
        if (sent <= 0)
            return !is_lost(sent);
        gdb_session_sent(server->session, sent);
    }
    return true;
}

static bool take_requests(GdbServer *server, int milliseconds) {
    uint8_t bytes[READ_BYTES];
    if (!is_ready(server->input, POLLIN, milliseconds))
        return true;
    ssize_t size = read(server->input, bytes, sizeof bytes);
    if (size > 0)
        gdb_session_receive(server->session, bytes, size);
    return !is_lost(size);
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
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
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
            accept_client(server, debugger_motion(debugger) ? 0 : (int)left);
        left = deadline - clock_milliseconds();
        if (left <= 0 || is_playing(debugger) || (!server->session && debugger_motion(debugger)))
            break;
    }
    return !server->ended;
}
