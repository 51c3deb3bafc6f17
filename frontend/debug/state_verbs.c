// The commands that show and change registers and memory, and those about the run as a whole.
#include "frontend/debug/verbs.h"

#include "emu/probe/io_map.h"
#include "emu/probe/registers.h"

#include <inttypes.h>

enum { ROW_BYTES = 16, DEFAULT_DUMP_BYTES = 64, MOST_DUMP_BYTES = 64 << 10, ROW_REGISTERS = 4 };

static void print_status(FILE *out, const char *name, uint32_t psr) {
    const char *mode = debugger_mode_name(psr & CPU_MODE_MASK);
    fprintf(out, "%-4s %08X  ", name, psr);
    for (unsigned i = 0; i < 4; i++)
        fputc(psr >> (31 - i) & 1 ? "NZCV"[i] : '-', out);
    fprintf(out, " %c%c %s %s", psr & CPU_IRQ_MASKED ? 'I' : '-', psr & CPU_FIQ_MASKED ? 'F' : '-',
            psr & CPU_THUMB ? "Thumb" : "ARM", mode ? mode : "(no mode)");
}

static void print_registers(FILE *out, const Shell *shell, unsigned mode, unsigned first, unsigned count) {
    static const char *const names[] = {"r0", "r1", "r2",  "r3",  "r4",  "r5", "r6", "r7",
                                        "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc"};
    for (unsigned i = first; i < first + count; i++)
        fprintf(out, "%-4s %08X  ", names[i], expression_register(shell->gba, mode, i));
}

static void say_bank(Shell *shell, const NamedMode *mode, bool in_fiq) {
    FILE *out = shell_begin_line(shell);
    fprintf(out, "%s: ", mode->name);
    print_registers(out, shell, mode->number, REGISTER_SP, 2);
    if (mode->number != CPU_MODE_USER)
        print_status(out, "spsr", gba_spsr(shell->gba, mode->number));
    shell_end_line(shell);
    if (mode->number != (in_fiq ? CPU_MODE_USER : CPU_MODE_FIQ))
        return;
    fputs("     ", out = shell_begin_line(shell));
    print_registers(out, shell, mode->number, CPU_FIRST_FIQ_REGISTER, REGISTER_SP - CPU_FIRST_FIQ_REGISTER);
    shell_end_line(shell);
}

static bool registers(Call *call) {
    Shell *shell = call->shell;
    uint32_t cpsr = gba_cpsr(shell->gba);
    for (unsigned first = 0; first <= DEBUGGER_PC; first += ROW_REGISTERS) {
        print_registers(shell_begin_line(shell), shell, cpsr & CPU_MODE_MASK, first, ROW_REGISTERS);
        shell_end_line(shell);
    }
    print_status(shell_begin_line(shell), "cpsr", cpsr);
    shell_end_line(shell);
    for (unsigned i = 0; i < DEBUGGER_MODES; i++)
        if (debugger_modes[i].number != CPU_MODE_SYSTEM)
            say_bank(shell, &debugger_modes[i], (cpsr & CPU_MODE_MASK) == CPU_MODE_FIQ);
    return true;
}

static bool print(Call *call) {
    int64_t value;
    if (!*call->text)
        return call_fail_usage(call);
    if (!call_value(call, call->text, &value))
        return false;
    FILE *out = shell_begin_line(call->shell);
    fprintf(out, "%" PRId64 " = 0x%08" PRIX64, value,
            value < 0 && value >= INT32_MIN ? (uint32_t)value : (uint64_t)value);
    if (value >= GBA_EWRAM && value <= UINT32_MAX)
        print_address_name(out, call->shell, " = ", value);
    shell_end_line(call->shell);
    return true;
}

static void say_row(Shell *shell, uint32_t address, uint32_t size) {
    FILE *out = shell_begin_line(shell);
    char characters[ROW_BYTES + 1] = "";
    fprintf(out, "0x%08X ", address);
    for (uint32_t i = 0; i < size; i++) {
        uint8_t byte = gba_peek(shell->gba, address + i, 1);
        fprintf(out, " %02X", byte);
        characters[i] = byte >= ' ' && byte <= '~' ? (char)byte : '.';
    }
    fprintf(out, "%*s  %s", (int)(3 * (ROW_BYTES - size)), "", characters);
    shell_end_line(shell);
}

static bool dump(Call *call) {
    uint32_t address, size = DEFAULT_DUMP_BYTES;
    if (!call_range(call, MOST_DUMP_BYTES, &address, &size))
        return false;
    for (uint32_t done = 0; done < size; done += ROW_BYTES)
        say_row(call->shell, address + done, size - done < ROW_BYTES ? size - done : ROW_BYTES);
    return true;
}

static bool assign(const Call *call, const ExpressionTarget *target, uint32_t value) {
    Debugger *debugger = call->shell->debugger;
    const uint8_t bytes[] = {value, value >> 8, value >> 16, value >> 24};
    if (gba_crash(call->shell->gba))
        return error_set(call->error, "the ROM has crashed; go back before changing anything");
    if (target->kind == TARGET_REGISTER)
        return debugger_set_register(debugger, target->mode, target->index, value) ||
               error_set(call->error, "0x%08X has no valid mode in its low five bits", value);
    if (target->kind == TARGET_MEMORY && debugger_is_read_only(target->address, target->size))
        return error_set(call->error, "%s is read-only; 'press' presses keys, and 'goto' moves the beam",
                         io_register_at(target->address)->name);
    if (target->kind == TARGET_MEMORY)
        return debugger_write(debugger, target->address, bytes, target->size) ||
               error_set(call->error, "0x%08X is not in RAM, I/O or video memory", target->address);
    return error_set(call->error, "'%.60s' is no register, variable or u8[], u16[] or u32[]", call->text);
}

static bool set(Call *call) {
    const char *value_text = cut_at(call->text, '=');
    int64_t value;
    if (!value_text)
        return call_fail_usage(call);
    Expression *expression =
        expression_parse(call->text, EXPRESSION_VALUE, call->shell->symbols, call->error);
    if (!expression)
        return false;
    ExpressionTarget target = expression_target(expression, call->shell->debugger);
    expression_destroy(expression);
    return call_value(call, value_text, &value) && assign(call, &target, value);
}

static bool findings(Call *call) {
    FindingSource *source = call->shell->config.findings;
    const Findings *found = finding_source_findings(source, call->error);
    if (!found)
        return false;
    for (size_t i = 0; i < found->count; i++)
        say_finding(call->shell, phrase_format("finding:%zu ", i + 1).text, &found->list[i]);
    if (!found->count)
        shell_say(call->shell, "No findings in %s", phrase_count(source->plan.frames, "frame").text);
    return true;
}

static bool press(Call *call) {
    Shell *shell = call->shell;
    FindingSource *run = shell->config.findings;
    if (!run || !run->keys)
        return error_set(call->error, "in the window, the keys are the player's");
    uint32_t frames = KEYS_TAP_FRAMES, first = gba_frame(shell->gba) + 1;
    uint16_t keys;
    const char *length = cut_at(call->text, ',');
    if (!*call->text)
        return call_fail_usage(call);
    if (!call_number(call, length, 1, RUN_MAX_FRAMES, &frames) ||
        !keys_parse_names(call->text, &keys, call->error))
        return false;
    keys_overlay(run->keys, first, &(KeyScript){.changes = (KeyChange[]){{0, keys}, {frames, 0}}, .count = 2},
                 0);
    debugger_forget_future(shell->debugger);
    finding_source_free(run);
    shell_say(shell, "Holding %s in frames %u to %u", call->text, first, first + frames - 1);
    return true;
}

static bool history(Call *call) {
    HistoryExtent extent = debugger_history(call->shell->debugger);
    shell_say(call->shell, "History runs from %s to %s, in %s of %.1f MB", phrase_time(extent.first).text,
              phrase_time(extent.last).text, phrase_count((double)extent.snapshots, "snapshot").text,
              (double)extent.bytes / (1 << 20));
    return true;
}

static bool hash(Call *call) {
    shell_say(call->shell, "State hash %016" PRIx64, gba_state_hash(call->shell->gba));
    return true;
}

const Verb state_verbs[] = {
    {"registers", "regs", "", "Show the registers of every bank", .run = registers},
    {"print", "p", "EXPRESSION", "Show a value; see 'help print'", print,
     .details = "  r0 sp lr pc cpsr sp_irq   registers, with a bank after an underscore\n"
                "  frame line cycle level    the moment, and the depth of interrupts\n"
                "  score VCOUNT &score       a variable of up to 4 bytes or an I/O register, or its address\n"
                "  u8[A] s16[A] u32[A] [A]   memory; between the brackets names are addresses\n"
                "The operators are C's. A $ in front of a name passes over a symbol of the same name.\n"},
    {"memory", "x", "ADDRESS[, SIZE]", "Show bytes", .run = dump},
    {"set", NULL, "TARGET = VALUE", "Change a register, variable or memory; history then ends here",
     .run = set},
    {"press", NULL, "KEY[+KEY...][, FRAMES]",
     "Hold keys from the next frame on, for 3 frames unless told; history then ends here", .run = press},
    {"findings", NULL, "", "List the run's findings, numbered as in the reports", .run = findings},
    {"history", NULL, "", "Show how far history reaches, and its size", .run = history},
    {"hash", NULL, "", "Show a hash of the whole console's state", .run = hash},
    {0},
};
