#include "emu/probe/debug_output.h"

#include "base/memory.h"
#include "bios/bios.h"
#include "emu/probe/registers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MGBA_STRING = 0x04FFF600,
    MGBA_FLAGS = 0x04FFF700,
    MGBA_ENABLE = 0x04FFF780,
    MGBA_ENABLE_KEY = 0xC0DE,
    MGBA_SEND = 0x100,
    MGBA_LEVEL = 7,

    NOCASH_STRING = 0x04FFFA10,
    NOCASH_FORMAT = 0x04FFFA14,
    NOCASH_FORMAT_LINE = 0x04FFFA18,
    NOCASH_CHARACTER = 0x04FFFA1C,
    NOCASH_STRING_MAX = 1024,
    // An inline message is `mov r12, r12`, a branch past it, this mark, a halfword of flags and the text.
    NOCASH_MARK = 0x6464,
    NOCASH_THUMB_MOVE = 0x46E4,
    NOCASH_INLINE_MAX = 136,

    // The buffer is in the bank that the program names, which the cartridge's first half mirrors.
    AGBPRINT_BUFFER = 0x09FD0000,
    AGBPRINT_MIRROR = 0x01000000,
    AGBPRINT_BUFFER_SIZE = 0x10000,
    AGBPRINT_PUT = 0x09FE20FE,

    REGION_OFFSET = 0xFFFFFF,
};

#define NOCASH_ARM_MOVE 0xE1A0C00Cu

struct DebugOutput {
    Gba *gba;
    DebugOutputOptions options;
    Log *log;
    char pending[LOG_LINE_MAX]; // the line that no$gba or AGBPrint output has begun
    size_t pending_length;
    bool mgba_enabled;
    char mgba_string[LOG_LINE_MAX];
    uint64_t last_clocks;
    uint16_t agbprint_put;
    char agbprint_buffer[AGBPRINT_BUFFER_SIZE];
};

static void add_line(DebugOutput *output, LogLevel level, const char *text, size_t length) {
    Log *log = output->log;
    if (log->fatal || log->exited)
        return;
    const LogLine *line = log_add(log, gba_moment(gba_time(output->gba)), level, text, length);
    if (output->options.on_line)
        output->options.on_line(output->options.context, line);
    log->fatal = level == LOG_FATAL;
    if (log->fatal)
        gba_request_stop(output->gba);
}

static void end_line(DebugOutput *output) {
    add_line(output, LOG_INFO, output->pending, output->pending_length);
    output->pending_length = 0;
}

static void flush_line(DebugOutput *output) {
    if (output->pending_length)
        end_line(output);
}

static void put_character(DebugOutput *output, char character) {
    if (character == '\n' || output->pending_length == LOG_LINE_MAX)
        end_line(output);
    if (character && character != '\n')
        output->pending[output->pending_length++] = character;
}

static void put_text(DebugOutput *output, const char *text) {
    while (*text)
        put_character(output, *text++);
}

static void store(char *buffer, uint32_t offset, const GbaAccess *access) {
    for (unsigned byte = 0; byte < access->size; byte++)
        buffer[offset + byte] = access->value >> 8 * byte;
}

static void mgba_send(DebugOutput *output, unsigned level) {
    flush_line(output);
    add_line(output, level < LOG_DEBUG ? level : LOG_DEBUG, output->mgba_string,
             strnlen(output->mgba_string, LOG_LINE_MAX));
    memset(output->mgba_string, 0, LOG_LINE_MAX);
}

static bool nocash_register(const Gba *gba, const char *name, uint32_t *value) {
    static const char *const aliases[] = {"sp", "lr", "pc"};
    for (unsigned index = 0; index < 16; index++) {
        char numbered[4];
        snprintf(numbered, sizeof numbered, "r%u", index);
        if (!strcmp(name, numbered) ||
            (index >= REGISTER_SP && !strcmp(name, aliases[index - REGISTER_SP]))) {
            *value = index == 15 ? gba_pc(gba) : current_register(gba, index);
            return true;
        }
    }
    return false;
}

// Prints what stands between two percent signs, if it names something.
static bool nocash_put_parameter(DebugOutput *output, const char *name) {
    char text[24] = "";
    uint32_t value;
    uint64_t now = gba_time(output->gba);
    bool interval = !strcmp(name, "lastclks");
    if (interval)
        snprintf(text, sizeof text, "%" PRIu64, now - output->last_clocks);
    if (interval || !strcmp(name, "zeroclks"))
        output->last_clocks = now;
    else if (!strcmp(name, "totalclks"))
        snprintf(text, sizeof text, "%" PRIu64, now);
    else if (!strcmp(name, "frame"))
        snprintf(text, sizeof text, "%u", gba_moment(now).frame);
    else if (!strcmp(name, "scanline"))
        snprintf(text, sizeof text, "%u", gba_moment(now).line);
    else if (nocash_register(output->gba, name, &value))
        snprintf(text, sizeof text, "%08X", value);
    else
        return false;
    put_text(output, text);
    return true;
}

static void print_string(DebugOutput *output, uint32_t address, uint32_t limit, bool parameters) {
    char text[NOCASH_STRING_MAX + 1] = "";
    for (uint32_t i = 0; i < limit && (!i || text[i - 1]); i++)
        text[i] = gba_peek(output->gba, address + i, 1);
    for (char *at = text; *at; at++) {
        char *end = parameters && *at == '%' ? strchr(at + 1, '%') : NULL;
        if (end) {
            *end = '\0';
            bool known = nocash_put_parameter(output, at + 1);
            *end = '%';
            if (known) {
                at = end;
                continue;
            }
        }
        put_character(output, *at);
    }
}

static void on_io_write(void *context, const GbaAccess *access) {
    DebugOutput *output = context;
    uint32_t address = access->address;
    if (address < MGBA_STRING)
        return;
    if (address < MGBA_FLAGS) {
        store(output->mgba_string, address - MGBA_STRING, access);
    } else if (address == MGBA_ENABLE) {
        output->mgba_enabled = written_bits(access, MGBA_ENABLE) == MGBA_ENABLE_KEY;
    } else if (written_bits(access, MGBA_FLAGS) & MGBA_SEND && output->mgba_enabled) {
        mgba_send(output, written_bits(access, MGBA_FLAGS) & MGBA_LEVEL);
    } else if (address == NOCASH_CHARACTER) {
        put_character(output, access->value);
    } else if (address == NOCASH_STRING || address == NOCASH_FORMAT || address == NOCASH_FORMAT_LINE) {
        print_string(output, access->value, NOCASH_STRING_MAX, address != NOCASH_STRING);
        if (address == NOCASH_FORMAT_LINE)
            end_line(output);
    }
}

// The address of the text that a branch at `from` jumps over, or 0.
static uint32_t nocash_inline_text(Gba *gba, uint32_t from, bool thumb) {
    unsigned size = thumb ? 2 : 4;
    bool marked = gba_peek(gba, from + size, 2) == NOCASH_MARK &&
                  gba_peek(gba, from - size, size) == (thumb ? NOCASH_THUMB_MOVE : NOCASH_ARM_MOVE);
    return marked ? from + size + 4 : 0;
}

static bool is_inline_mark(Gba *gba, uint32_t address) {
    return address % 2 == 0 && (nocash_inline_text(gba, address - 2, true) ||
                                (address % 4 == 0 && nocash_inline_text(gba, address - 4, false)));
}

static bool follows_inline_message(void *context, uint32_t address) {
    DebugOutput *output = context;
    uint32_t into_region = address & REGION_OFFSET;
    uint32_t size = into_region < NOCASH_INLINE_MAX ? into_region : NOCASH_INLINE_MAX, first = address - size;
    size_t available;
    const uint8_t *bytes = gba_memory(output->gba, first, &available);
    if (!bytes || available <= size)
        return false;
    for (const uint8_t *at = bytes; (at = memchr(at, NOCASH_MARK >> 8, bytes + size - at)); at++)
        if (at[1] == at[0] && is_inline_mark(output->gba, first + (at - bytes)))
            return true;
    return false;
}

static void on_branch(void *context, const GbaJump *jump) {
    DebugOutput *output = context;
    uint32_t text = jump->to - jump->from <= NOCASH_INLINE_MAX
                        ? nocash_inline_text(output->gba, jump->from, jump->thumb)
                        : 0;
    if (!text || text > jump->to)
        return;
    flush_line(output);
    print_string(output, text, jump->to - text, true);
    flush_line(output);
}

// Characters count as printed once the program moves its write position past them.
static void on_rom_write(void *context, const GbaAccess *access) {
    DebugOutput *output = context;
    uint32_t offset = (access->address | AGBPRINT_MIRROR) - AGBPRINT_BUFFER;
    if (offset < AGBPRINT_BUFFER_SIZE)
        store(output->agbprint_buffer, offset, access);
    if (!written_mask(access, AGBPRINT_PUT))
        return;
    uint16_t put = written_bits(access, AGBPRINT_PUT);
    bool restarted = (uint16_t)(put - output->agbprint_put) > AGBPRINT_BUFFER_SIZE / 2;
    for (; !restarted && output->agbprint_put != put; output->agbprint_put++) {
        put_character(output, output->agbprint_buffer[output->agbprint_put]);
        output->agbprint_buffer[output->agbprint_put] = '\0';
    }
    output->agbprint_put = put;
}

static void on_swi(void *context, uint64_t time, unsigned number) {
    (void)time;
    DebugOutput *output = context;
    bool exits = output->options.exit_on_swi && number == output->options.exit_swi;
    if (!exits && number == BIOS_VBA_PRINT)
        print_string(output, current_register(output->gba, 0), NOCASH_STRING_MAX, false);
    if (exits || number == SWI_AGB_PRINT_FLUSH)
        flush_line(output);
    if (!exits)
        return;
    output->log->exited = true;
    output->log->exit_status = current_register(output->gba, output->options.exit_register);
    gba_request_stop(output->gba);
}

DebugOutput *debug_output_create(CallStack *stack, const DebugOutputOptions *options, Log *log) {
    DebugOutput *output = memory_allocate(1, sizeof *output);
    output->gba = stack->gba;
    output->options = *options;
    output->log = log;
    gba_attach(output->gba, &(GbaObserver){.context = output,
                                           .is_entry = follows_inline_message,
                                           .swi = on_swi,
                                           .io_blocks = gba_io_blocks(MGBA_STRING, MGBA_STRING),
                                           .io_write = on_io_write,
                                           .rom_write = on_rom_write});
    call_stack_listen(stack, &(CallListener){.context = output, .branch = on_branch});
    return output;
}

void debug_output_finish(DebugOutput *output) {
    flush_line(output);
    log_finish(output->log);
    gba_detach(output->gba, output);
    free(output);
}
