// Reading and writing memory.
#include "frontend/gdb/calls.h"
#include "frontend/gdb/protocol.h"
#include "frontend/gdb/unwind.h"

enum { END_OF_MEMORY = 0x10000000, MOST_BYTES_READ = GDB_MAX_PACKET / 2 };

// An error for unmapped addresses keeps GDB from following a wild pointer.
static bool read_byte(const GdbSession *session, uint32_t address, uint8_t *byte) {
    uint32_t word;
    if (address >= CALLS_BASE) {
        if (!unwind_read(session->debugger, address & ~3U, &word))
            return false;
        *byte = word >> 8 * (address % 4);
        return true;
    }
    address = unwind_real_address(address);
    *byte = gba_peek(session->gba, address, 1);
    return address < GBA_BIOS_SIZE || (address >= GBA_EWRAM && address < END_OF_MEMORY);
}

void answer_read_memory(Request *request) {
    uint8_t bytes[MOST_BYTES_READ];
    uint32_t address, size, done = 0;
    if (request_pair(request, &address, &size))
        while (done < size && done < sizeof bytes &&
               read_byte(request->session, address + done, &bytes[done]))
            done++;
    if (done)
        reply_hex(request->session, "", bytes, done);
    else
        reply_outcome(request->session, false);
}

static bool read_escaped_bytes(Request *request, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bool is_escaped = request_takes(request, "}");
        if (request_is_over(request))
            return false;
        bytes[i] = *request->next++ ^ (is_escaped ? 0x20 : 0);
    }
    return true;
}

static void write_memory(Request *request, bool (*read)(Request *request, uint8_t *bytes, size_t size)) {
    uint8_t bytes[GDB_MAX_PACKET];
    uint32_t address, size;
    reply_outcome(request->session, request_pair(request, &address, &size) && request_takes(request, ":") &&
                                        size <= sizeof bytes && read(request, bytes, size) &&
                                        request_is_over(request) &&
                                        debugger_write(request->session->debugger, address, bytes, size));
}

void answer_write_memory(Request *request) {
    write_memory(request, request_hex_bytes);
}

void answer_write_binary(Request *request) {
    write_memory(request, read_escaped_bytes);
}
