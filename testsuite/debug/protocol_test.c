// GDB's protocol byte by byte: from memory, and over a loopback port that the test opens.
#include "frontend/gdb/server.h"
#include "frontend/gdb/session.h"
#include "frontend/gdb/unwind.h"
#include "testsuite/debug/patient.h"
#include "testsuite/support/random.h"

#include <netinet/in.h>
#include <unistd.h>

enum { LONGEST_REPLY = 1 << 16, SLICES = 3 };

static Shell shell;
static GdbSession *session;
static char replies[LONGEST_REPLY];

static void open_session(const char *rom) {
    shell_init(&shell, &(ShellConfig){.debugger = patient_start(rom)->debugger}, NULL);
    session = gdb_session_create(&shell, false);
}

static void close_session(void) {
    if (session)
        gdb_session_destroy(session);
}

TEST_FIXTURE(NULL, close_session)

static const char *framed(const char *data) {
    static char packet[2 * GDB_MAX_PACKET];
    uint8_t sum = 0;
    for (const char *byte = data; *byte; byte++)
        sum += *byte;
    snprintf(packet, sizeof packet, "$%s#%02x", data, sum);
    return packet;
}

static const char *exchange(const char *bytes) {
    gdb_session_receive(session, (const uint8_t *)bytes, strlen(bytes));
    for (unsigned i = 0; i < SLICES; i++)
        debugger_advance(shell.debugger);
    gdb_session_update(session);
    size_t size;
    const uint8_t *output = gdb_session_output(session, &size);
    snprintf(replies, sizeof replies, "%.*s", (int)size, size ? (const char *)output : "");
    gdb_session_sent(session, size);
    return replies;
}

static const char *ask(const char *data) {
    return exchange(framed(data));
}

TEST(packets_are_checked_and_may_come_in_pieces) {
    open_session(NESTED_ROM);
    ck_assert_str_eq(exchange("+$pf#00"), "-");
    ck_assert_str_eq(exchange("$p"), "");
    ck_assert_str_eq(exchange("f#d"), "");
    ck_assert_str_eq(exchange("6"), "+$00000008#88");
    ck_assert_str_eq(exchange("-"), "$00000008#88");
    ck_assert_str_eq(exchange("noise$cut short$vNothing#4d"), "+$#00");
}

TEST(malformed_requests_get_errors) {
    static const char *const requests[] = {"m",
                                           "m2000000",
                                           "m100000000,4",
                                           "m1000000,4",
                                           "mf0000100,4",
                                           "M2000000,4:00",
                                           "M2000000,ffffffff:00",
                                           "M8000000,1:55",
                                           "X2000000,2:}",
                                           "p99",
                                           "P0=12",
                                           "P10=00000000",
                                           "G00",
                                           "Z9,0,0",
                                           "Z0,",
                                           "Z2,0,ffffffff",
                                           "Hg7",
                                           "T2",
                                           "vCont;x",
                                           "vCont;r1",
                                           "qRcmd,zz",
                                           "qXfer:threads:read::x"};
    open_session(NESTED_ROM);
    uint64_t hash = gba_state_hash(shell.gba);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        ck_assert_msg(!strncmp(ask(requests[i]), "+$E", 3), "%s gave %s", requests[i], replies);
    char *endless = kept_format("m%0*d", GDB_MAX_PACKET + 100, 0);
    expect_text(ask(endless), "$E01");
    ck_assert_uint_eq(gba_state_hash(shell.gba), hash);
}

TEST(ctrl_c_stops_outside_thumb_epilogues) {
    enum { STOPS = 100 };
    open_session(LEAVER_ROM);
    unsigned in_epilogues = 0;
    for (unsigned i = 0; i < STOPS; i++) {
        ask("c");
        bool in_epilogue = unwind_is_in_epilogue(shell.gba);
        uint64_t time = gba_time(shell.gba);
        expect_text(exchange("\x03"), "$T02");
        ck_assert(!unwind_is_in_epilogue(shell.gba));
        ck_assert_uint_le(gba_time(shell.gba) - time, in_epilogue ? 40 : 0);
        in_epilogues += in_epilogue;
    }
    ck_assert_uint_gt(in_epilogues, 0);
}

static const char *ask_to_open(const char *path, const char *flags) {
    TextBuilder request;
    FILE *out = text_begin(&request);
    fputs("vFile:open:", out);
    for (; *path; path++)
        fprintf(out, "%02x", *path);
    fprintf(out, ",%s,1b6", flags);
    char *text = kept(text_end(&request));
    ask(text);
    return replies;
}

TEST(no_host_file_is_served_or_written) {
    open_session(NESTED_ROM);
    folder_write_text("secret", "text");
    expect_text(ask_to_open("secret", "0"), "$F-1,2#");
    expect_text(ask_to_open("/gbascope/../secret", "0"), "$F-1,2#");
    expect_text(ask_to_open("made", "601"), "$F-1,1e#");
    expect_text(ask("vFile:unlink:736563726574"), "$F-1,");
    expect_text(ask("vFile:pread:0,10,0"), "$F-1,9#");
    ck_assert(file_exists("secret") && !file_exists("made"));
    expect_text(ask_to_open("/gbascope/bios.elf", "0"), "$F1#");
    expect_text(ask("vFile:pread:1,4,0"), "$F4;\x7F"
                                          "ELF#");
}

TEST(a_client_that_speaks_http_is_dropped) {
    open_session(NESTED_ROM);
    ck_assert_str_eq(exchange("POST / HTTP/1.1\r\n\r\n$k#6b"), "");
    ck_assert_int_eq(gdb_session_ending(session), GDB_DETACHED);
}

TEST(random_requests_are_all_survived) {
    static const char *const starts[] = {"m",
                                         "M",
                                         "X",
                                         "p",
                                         "P",
                                         "g",
                                         "Z0,",
                                         "Z2,",
                                         "Z3,",
                                         "z0,",
                                         "z2,",
                                         "c",
                                         "s",
                                         "bs",
                                         "bc",
                                         "vCont;r",
                                         "Hg",
                                         "T",
                                         "qRcmd,",
                                         "vFile:pread:",
                                         "vFile:fstat:",
                                         "qXfer:libraries:read::",
                                         "qXfer:threads:read::"};
    static const char *const pieces[] = {"0",       "1",        "2",         "f", "10",  "3000000", "3007f00",
                                         "4000200", "e0000000", "ffffffff",  ",", ",",   ",4",      ":",
                                         ",2:1234", "=",        "=00000008", "}", "6274"};
    open_session(NESTED_ROM);
    uint64_t seed = 5;
    for (unsigned round = 0; round < 3000; round++) {
        char request[128], *end = stpcpy(request, starts[random_below(&seed, COUNT_OF(starts))]);
        for (unsigned count = random_below(&seed, 4); count--;)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);
        ask(request);
    }
    expect_text(ask("qC"), "$QC1#");
}

// Asks the system what the server's socket, one of this process's descriptors, is bound to.
static struct sockaddr_in bound_address(const GdbServer *server) {
    for (int descriptor = 0;; descriptor++) {
        struct sockaddr_in address = {0};
        ck_assert_int_lt(descriptor, FD_SETSIZE);
        if (!getsockname(descriptor, (struct sockaddr *)&address, &(socklen_t){sizeof address}) &&
            address.sin_family == AF_INET && ntohs(address.sin_port) == gdb_server_port(server))
            return address;
    }
}

static int connect_to(const GdbServer *server) {
    struct sockaddr_in address = bound_address(server);
    ck_assert_uint_eq(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(client >= 0 && !connect(client, (struct sockaddr *)&address, sizeof address));
    return client;
}

static void say(int client, const char *bytes) {
    ck_assert_int_eq(write(client, bytes, strlen(bytes)), strlen(bytes));
}

// Serves as a window would, until `wanted` has come.
static void await(GdbServer *server, Debugger *debugger, int client, const char *wanted) {
    *replies = '\0';
    for (size_t size = 0; !strstr(replies, wanted); replies[size] = '\0') {
        ck_assert(gdb_server_poll(server, 1));
        debugger_advance(debugger);
        ssize_t count = recv(client, replies + size, sizeof replies - 1 - size, MSG_DONTWAIT);
        size += count > 0 ? count : 0;
    }
}

TEST(the_server_obeys_control_c_and_outlives_a_client) {
    const Patient *patient = patient_start(NESTED_ROM);
    GdbServer *server = gdb_server_open(patient->debugger, (GdbOptions){.port = "0"}, &test_error);
    int client = connect_to(server);
    say(client, framed("Z0,2000000,2"));
    say(client, framed("c"));
    await(server, patient->debugger, client, "$OK#9a+");
    ck_assert_ptr_nonnull(debugger_motion(patient->debugger));
    say(client, "\x03");
    await(server, patient->debugger, client, "$T02");
    say(client, framed("c"));
    say(client, "$m30");
    close(client);

    client = connect_to(server);
    say(client, framed("?"));
    await(server, patient->debugger, client, "$T05");
    size_t breakpoints;
    debugger_breakpoints(patient->debugger, &breakpoints);
    ck_assert(!breakpoints && !debugger_motion(patient->debugger));
    say(client, framed("k"));
    while (gdb_server_poll(server, 1)) {
    }
    close(client);
    gdb_server_close(server);
    expect_refusal(gbascope("gdb", patient_rom(0), "--port", "70000"), "is no port");
}
