// The BIOS and the rule for unwinding calls, offered as shared libraries. These two files, both held in
// memory, are all that a client can open, and only for reading.
#include "bios/bios.h"
#include "frontend/gdb/calls.h"
#include "frontend/gdb/protocol.h"

#include <string.h>

#define BIOS_PATH "/gbascope/bios.elf"
#define CALLS_PATH "/gbascope/calls.elf"

extern const uint8_t gdb_calls_elf[];
extern const size_t gdb_calls_elf_size;

typedef struct Library {
    const uint8_t *data;
    size_t size;
} Library;

enum { BIOS_FILE = 1, CALLS_FILE, LONGEST_PATH = 64 };
// As the protocol numbers them.
enum { ERROR_NO_SUCH_FILE = 2, ERROR_BAD_DESCRIPTOR = 9, ERROR_READ_ONLY = 30 };
enum { STATUS_BYTES = 64, STATUS_MODE_AT = 8, STATUS_SIZE_AT = 32, READABLE_FILE = 0100444 };

// With "target:" in front, GDB fetches a library from here whatever its sysroot is.
static void print_library(FILE *out, const char *path, uint32_t address) {
    fprintf(out, "<library name=\"target:%s\"><segment address=\"0x%x\"/></library>", path, address);
}

void answer_libraries(Request *request) {
    TextBuilder document;
    FILE *out = text_begin(&document);
    fputs("<library-list>", out);
    if (symbols_has_builtin_bios(debugger_symbols(request->session->debugger)))
        print_library(out, BIOS_PATH, 0);
    print_library(out, CALLS_PATH, CALLS_EPILOGUE_BASE);
    fputs("</library-list>", out);
    answer_transfer(request, &document);
}

static void reply_failure(GdbSession *session, int error) {
    reply(session, "F-1,%x", error);
}

static void open_file(Request *request) {
    GdbSession *session = request->session;
    char path[LONGEST_PATH] = "";
    size_t length = 0;
    uint32_t flags;
    while (length + 1 < sizeof path && request_hex_bytes(request, (uint8_t *)path + length, 1))
        length++;
    int file = !strcmp(path, BIOS_PATH) ? BIOS_FILE : !strcmp(path, CALLS_PATH) ? CALLS_FILE : 0;
    bool is_whole = request_takes(request, ",") && request_number(request, &flags);
    if (is_whole && flags)
        reply_failure(session, ERROR_READ_ONLY);
    else if (is_whole && file)
        reply(session, "F%x", file);
    else
        reply_failure(session, ERROR_NO_SUCH_FILE);
}

static void reply_data(GdbSession *session, const uint8_t *data, size_t size) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    fprintf(out, "F%zx;", size);
    fwrite(data, 1, size, out);
    reply_built(session, &text);
}

static void read_file(Request *request, const Library *file) {
    uint32_t count, offset;
    if (!request_takes(request, ",") || !request_pair(request, &count, &offset)) {
        reply_failure(request->session, ERROR_BAD_DESCRIPTOR);
        return;
    }
    size_t start = offset < file->size ? offset : file->size, size = file->size - start;
    size = size < count ? size : count;
    reply_data(request->session, file->data + start, size < GDB_MAX_PACKET / 4 ? size : GDB_MAX_PACKET / 4);
}

static void describe_file(Request *request, const Library *file) {
    uint8_t status[STATUS_BYTES] = {0};
    uint32_t mode = __builtin_bswap32(READABLE_FILE), size = __builtin_bswap32(file->size);
    memcpy(status + STATUS_MODE_AT, &mode, sizeof mode);
    memcpy(status + STATUS_SIZE_AT, &size, sizeof size);
    reply_data(request->session, status, sizeof status);
}

static void use_file(Request *request, void (*use)(Request *request, const Library *file)) {
    uint32_t descriptor;
    if (!request_number(request, &descriptor) || (descriptor != BIOS_FILE && descriptor != CALLS_FILE)) {
        reply_failure(request->session, ERROR_BAD_DESCRIPTOR);
        return;
    }
    use(request, descriptor == BIOS_FILE ? &(Library){bios_elf, bios_elf_size}
                                         : &(Library){gdb_calls_elf, gdb_calls_elf_size});
}

void answer_file(Request *request) {
    if (request_takes(request, "open:"))
        open_file(request);
    else if (request_takes(request, "pread:"))
        use_file(request, read_file);
    else if (request_takes(request, "fstat:"))
        use_file(request, describe_file);
    else if (request_takes(request, "close:") || request_takes(request, "setfs:"))
        reply(request->session, "F0");
    else if (request_takes(request, "pwrite:") || request_takes(request, "unlink:"))
        reply_failure(request->session, ERROR_READ_ONLY);
    else
        reply_bytes(request->session, "", 0);
}
