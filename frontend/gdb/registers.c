// The target description, and the registers that it names: the CPU's, those of every bank, and the moment.
#include "base/memory.h"
#include "frontend/gdb/protocol.h"
#include "frontend/gdb/unwind.h"

#include "emu/debug/expression.h"
#include "emu/probe/registers.h"

enum { FRAME = DEBUGGER_SPSR + 1, LINE, CYCLE, LEVEL };
enum { CORE_COUNT = 17 };

typedef struct TargetRegister {
    const char *name;
    uint8_t index;
    uint8_t mode; // 0 for the current one
} TargetRegister;

// clang-format off
#define HIGH(bank, mode) \
    {"r8_" bank, 8, mode}, {"r9_" bank, 9, mode}, {"r10_" bank, 10, mode}, {"r11_" bank, 11, mode}, {"r12_" bank, 12, mode}
#define BANK(bank, mode) {"sp_" bank, 13, mode}, {"lr_" bank, 14, mode}, {"spsr_" bank, DEBUGGER_SPSR, mode}

static const TargetRegister registers[] = {
    {"r0", 0, 0}, {"r1", 1, 0}, {"r2", 2, 0}, {"r3", 3, 0}, {"r4", 4, 0}, {"r5", 5, 0}, {"r6", 6, 0}, {"r7", 7, 0},
    {"r8", 8, 0}, {"r9", 9, 0}, {"r10", 10, 0}, {"r11", 11, 0}, {"r12", 12, 0}, {"sp", 13, 0}, {"lr", 14, 0},
    {"pc", DEBUGGER_PC, 0}, {"cpsr", DEBUGGER_CPSR, 0},
    HIGH("usr", CPU_MODE_USER), {"sp_usr", 13, CPU_MODE_USER}, {"lr_usr", 14, CPU_MODE_USER},
    HIGH("fiq", CPU_MODE_FIQ), BANK("fiq", CPU_MODE_FIQ), BANK("irq", CPU_MODE_IRQ),
    BANK("svc", CPU_MODE_SUPERVISOR), BANK("abt", CPU_MODE_ABORT), BANK("und", CPU_MODE_UNDEFINED),
    {"frame", FRAME, 0}, {"line", LINE, 0}, {"cycle", CYCLE, 0}, {"level", LEVEL, 0},
};
// clang-format on

enum { REGISTER_COUNT = COUNT_OF(registers) };

static void print_description(FILE *out, unsigned number) {
    const TargetRegister *target = &registers[number];
    const char *type = target->index == DEBUGGER_PC   ? "code_ptr"
                       : target->index == REGISTER_SP ? "data_ptr"
                                                      : "uint32";
    fprintf(out, "<reg name=\"%s\" bitsize=\"32\" type=\"%s\"", target->name, type);
    if (number >= CORE_COUNT)
        fprintf(out, " save-restore=\"no\" group=\"%s\"", target->mode ? "banked" : "beam");
    fputs("/>", out);
}

// Without an OS named, gdb-multiarch takes it for Linux, and steps by planting breakpoints.
void answer_features(Request *request) {
    TextBuilder document;
    FILE *out = text_begin(&document);
    fputs("<?xml version=\"1.0\"?><!DOCTYPE target SYSTEM \"gdb-target.dtd\"><target version=\"1.0\">"
          "<architecture>armv4t</architecture><osabi>none</osabi><feature name=\"org.gnu.gdb.arm.core\">",
          out);
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        fputs(i == CORE_COUNT ? "</feature><feature name=\"gbascope.console\">" : "", out);
        print_description(out, i);
    }
    fputs("</feature></target>", out);
    answer_transfer(request, &document);
}

// An interrupted thread has its own core registers, and shares the rest.
static uint32_t read_register(const GdbSession *session, unsigned number) {
    const TargetRegister *target = &registers[number];
    GbaMoment moment = gba_moment(gba_time(session->gba));
    if (session->thread != GDB_CPU_THREAD && number < CORE_COUNT) {
        const SavedContext *saved = debugger_interrupted(session->debugger, session->thread - GDB_CPU_THREAD);
        return target->index == DEBUGGER_CPSR
                   ? saved->cpsr
                   : unwind_shown_register(session->debugger, saved, target->index);
    }
    if (target->index < FRAME)
        return expression_register(session->gba, target->mode, target->index);
    const uint32_t values[] = {moment.frame, moment.line, moment.cycle,
                               debugger_call_stack(session->debugger)->level};
    return values[target->index - FRAME];
}

static void reply_registers(GdbSession *session, unsigned first, unsigned count) {
    uint32_t values[REGISTER_COUNT];
    if (!thread_exists(session, session->thread)) {
        reply_outcome(session, false);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        values[i] = read_register(session, first + i);
    reply_hex(session, "", values, count * sizeof *values);
}

void answer_read_registers(Request *request) {
    reply_registers(request->session, 0, REGISTER_COUNT);
}

void answer_read_register(Request *request) {
    uint32_t number;
    if (request_number(request, &number) && number < REGISTER_COUNT)
        reply_registers(request->session, number, 1);
    else
        reply_outcome(request->session, false);
}

static bool write_register(GdbSession *session, unsigned number, uint32_t value) {
    const TargetRegister *target = &registers[number];
    return session->thread == GDB_CPU_THREAD && target->index < FRAME &&
           debugger_set_register(session->debugger, target->mode, target->index, value);
}

void answer_write_register(Request *request) {
    uint32_t number, value;
    reply_outcome(request->session, request_number(request, &number) && number < REGISTER_COUNT &&
                                        request_takes(request, "=") &&
                                        request_hex_bytes(request, (uint8_t *)&value, sizeof value) &&
                                        write_register(request->session, number, value));
}

// Most registers appear twice, so only those that the client changed are written.
void answer_write_registers(Request *request) {
    GdbSession *session = request->session;
    uint32_t values[REGISTER_COUNT], before[REGISTER_COUNT];
    bool succeeded =
        session->thread == GDB_CPU_THREAD && request_hex_bytes(request, (uint8_t *)values, sizeof values);
    for (unsigned i = 0; succeeded && i < REGISTER_COUNT; i++)
        before[i] = read_register(session, i);
    for (unsigned i = 0; succeeded && i < REGISTER_COUNT; i++)
        succeeded = values[i] == before[i] || write_register(session, i, values[i]);
    reply_outcome(session, succeeded);
}
