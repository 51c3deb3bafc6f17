// The inside of a GDB session, and what its files offer each other. Only frontend/gdb includes this.
#pragma once

#include "frontend/gdb/session.h"

// Thread 1 is the CPU, and thread 1 + N is the code that interrupt level N cut into.
enum { GDB_CPU_THREAD = 1, GDB_STOP_REPLY_SIZE = 64 };

typedef enum FramingState { BETWEEN_PACKETS, IN_PACKET, IN_CHECKSUM } FramingState;

typedef struct Framing {
    FramingState state;
    bool has_spoken;
    bool acknowledges;
    uint8_t sum;
    char checksum[2];
    uint8_t checksum_size;
    size_t size; // goes on counting past the buffer's end
    char packet[GDB_MAX_PACKET];
    uint8_t *output;
    size_t output_start, output_end, output_capacity;
    char *last_reply; // as framed, to send again on request
    size_t last_reply_size;
} Framing;

typedef enum PointType {
    POINT_SOFTWARE,
    POINT_HARDWARE,
    POINT_WRITE,
    POINT_READ,
    POINT_ACCESS,
    POINT_TYPES
} PointType;

// One of the client's Z packets.
typedef struct GdbPoint {
    uint32_t type, address, size;
    unsigned id;
} GdbPoint;

struct GdbSession {
    Shell *shell;
    Debugger *debugger;
    Gba *gba;
    Framing framing;
    GdbEnding ending;
    // In extended mode the client stays connected after it has killed the program or detached from it.
    bool extended, parts_on_detach;
    GdbEnding release; // which of those it has done since it last began or attached to the program
    uint32_t thread;   // whose registers are meant

    GdbPoint points[BREAKPOINTS_MAX];
    size_t point_count;
    unsigned last_foreign_id; // of the breakpoints that were there before the client

    bool waiting;     // for a motion to end
    bool on_errand;   // that motion is one that `monitor` asked for
    bool interrupted; // the client has cut it short
    bool after_watch; // the last stop was for one of the client's watchpoints
    bool by_frames;   // the client's command needs to know the frames: see CALLS_STEPPING_HOOK
    Motion motion;    // the last that the client asked for
    uint32_t depth;   // of the call stack when that began
    char stop_reply[GDB_STOP_REPLY_SIZE];
};

// The unread rest of a packet.
typedef struct Request {
    GdbSession *session;
    const char *next, *end;
} Request;

// framing.c
void reply_bytes(GdbSession *session, const void *bytes, size_t size);
void reply(GdbSession *session, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Frees the text.
void reply_built(GdbSession *session, TextBuilder *text);
void reply_hex(GdbSession *session, const char *prefix, const void *bytes, size_t size);
void reply_outcome(GdbSession *session, bool succeeded);
// Shows text on GDB's console, while it waits for a stop or for `monitor`, and frees it.
void reply_console(GdbSession *session, TextBuilder *text);

// request.c
bool request_takes(Request *request, const char *text);
bool request_number(Request *request, uint32_t *number);
// "A,B".
bool request_pair(Request *request, uint32_t *first, uint32_t *second);
bool request_hex_bytes(Request *request, uint8_t *bytes, size_t size);
bool request_is_over(const Request *request);

// session.c
void session_dispatch(GdbSession *session, const char *packet, size_t size);
// Begins the program again, stopped at its first instruction.
void session_restart(GdbSession *session);
// Answers the "OFFSET,LENGTH" of a qXfer read from a document, and frees that.
void answer_transfer(Request *request, TextBuilder *document);

// registers.c
void answer_features(Request *request);
void answer_read_registers(Request *request);
void answer_write_registers(Request *request);
void answer_read_register(Request *request);
void answer_write_register(Request *request);

// threads.c
bool thread_exists(const GdbSession *session, uint32_t thread);
void answer_threads(Request *request);
void answer_first_threads(Request *request);
void answer_choose_thread(Request *request);
void answer_thread_alive(Request *request);

// memory.c
void answer_read_memory(Request *request);
void answer_write_memory(Request *request);
void answer_write_binary(Request *request);

// libraries.c
void answer_libraries(Request *request);
void answer_file(Request *request);

// points.c
void answer_insert_point(Request *request);
void answer_remove_point(Request *request);
// The client's point that ended a motion, or null.
const GdbPoint *point_of_stop(const GdbSession *session, const Stop *stop);
bool points_have_watch(const GdbSession *session);

// running.c
void answer_actions(Request *request);
void answer_monitor(Request *request);
void running_resume(GdbSession *session, Motion motion);
void running_interrupt(GdbSession *session);
