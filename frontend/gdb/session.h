// GDB's remote protocol for one client, from memory to memory. frontend/gdb/server.h connects it to a socket.
// No request makes it read or write a file of the host's.
#pragma once

#include "frontend/debug/shell.h"

enum { GDB_MAX_PACKET = 16 << 10 };

typedef struct GdbSession GdbSession;

// The shell is borrowed, and must be one without files. Stops any motion that is under way.
// With `parts_on_detach`, `detach` ends the session even in extended mode.
GdbSession *gdb_session_create(Shell *shell, bool parts_on_detach);
// Stops any motion, and removes the client's breakpoints.
void gdb_session_destroy(GdbSession *session);

// Takes any bytes, cut anywhere. A request to run only begins the motion.
void gdb_session_receive(GdbSession *session, const uint8_t *bytes, size_t size);
// Tells the client if the motion that it is waiting for has ended.
void gdb_session_update(GdbSession *session);

// What is waiting to be sent, valid until the next call of any of these functions.
const uint8_t *gdb_session_output(const GdbSession *session, size_t *size);
void gdb_session_sent(GdbSession *session, size_t size);

typedef enum GdbEnding { GDB_GOING_ON, GDB_DETACHED, GDB_KILLED } GdbEnding;
// Whether the client has said that it is done, or has turned out not to speak the protocol.
GdbEnding gdb_session_ending(const GdbSession *session);
// Whether the program is to end with the session, as the client has killed it and not run it again.
bool gdb_session_has_killed(const GdbSession *session);
