// Addresses, instructions and places as text.
#include "frontend/debug/verbs.h"

#include "emu/probe/io_map.h"

#include <stdlib.h>

static void print_with_offset(FILE *out, const char *name, uint32_t offset) {
    fputs(name, out);
    if (offset)
        fprintf(out, "+0x%X", offset);
}

void print_address_name(FILE *out, const Shell *shell, const char *prefix, uint32_t address) {
    const IoRegister *io = io_register_at(address);
    const Symbol *symbol = symbols_at(shell->symbols, shell->gba, address);
    if (io) {
        fputs(prefix, out);
        print_with_offset(out, io->name, address - GBA_IO - io->offset);
    } else if (address - GBA_PALETTE < PPU_PALETTE_SIZE) {
        fprintf(out, "%spalette entry %u", prefix, (address - GBA_PALETTE) / 2);
    } else if (address - GBA_OAM < PPU_OAM_SIZE) {
        fprintf(out, "%sOAM entry %u", prefix, (address - GBA_OAM) / PPU_OAM_ENTRY_SIZE);
    } else if (symbol) {
        fputs(prefix, out);
        bool is_thumb_entry = symbol->kind == SYMBOL_FUNCTION && address == symbol->address + 1;
        print_with_offset(out, symbol_name(shell->symbols, symbol),
                          is_thumb_entry ? 0 : address - symbol->address);
    }
}

// An offset means nothing in a BIOS call, or in code that lies before a function without a size.
static void print_function(FILE *out, const Location *location) {
    bool has_offset = location->address >= GBA_BIOS_SIZE && location->offset < GBA_EWRAM_SIZE;
    print_with_offset(out, location->function, has_offset && !location->inlined ? location->offset : 0);
    fputs(location->inlined ? " (inlined)" : "", out);
}

void print_location(FILE *out, const Location *location) {
    print_function(out, location);
    if (location->source.file)
        fprintf(out, " at %s:%u", location->source.file, location->source.line);
}

static void print_operand_notes(FILE *out, const Shell *shell, const Disassembly *code) {
    if (code->has_target)
        print_address_name(out, shell, "  ; ", code->target);
    if (!code->has_literal)
        return;
    uint32_t value = gba_peek(shell->gba, code->literal, 4);
    fprintf(out, "  ; 0x%08X", value);
    if (value >= GBA_EWRAM)
        print_address_name(out, shell, " ", value);
}

unsigned print_instruction(FILE *out, Shell *shell, uint32_t address, uint32_t opcode, bool thumb) {
    Disassembly code = disassemble(shell->disassembler, address, opcode, thumb);
    fprintf(out, "0x%08X  %s", address,
            thumb && is_second_half_of_call(opcode) ? "(second half of bl)" : code.text);
    print_operand_notes(out, shell, &code);
    return code.size;
}

void print_step(FILE *out, Shell *shell, const TraceStep *step) {
    const Functions *functions = debugger_call_stack(shell->debugger)->functions;
    uint32_t address = step->registers[DEBUGGER_PC];
    fprintf(out, "%-13s %3u  %-20s ", phrase_time(step->time).text, step->cycles,
            functions->list[step->function].name);
    if (step->irq_entry)
        fputs("(IRQ entry)", out);
    else
        print_instruction(out, shell, address, step->opcode, step->cpsr & CPU_THUMB);
    if (step->dma_cycles)
        fprintf(out, "  [DMA took %u]", step->dma_cycles);
    if (step->halted_cycles)
        fprintf(out, "  [halted for %u]", step->halted_cycles);
}

bool say_source_line(Shell *shell, const char *file, uint32_t line, bool current) {
    char *text = file && shell->config.files ? sources_line(&shell->sources, file, line) : NULL;
    if (!text)
        return false;
    shell_say(shell, "%s %4u  %s", current ? "->" : "  ", line, text);
    free(text);
    return true;
}

void say_finding(Shell *shell, const char *prefix, const Finding *finding) {
    char *text = describe_finding(finding);
    shell_say(shell, "%s%s: %s", prefix, finding_severity_name(finding->severity), text);
    shell_say(shell, "  %s", finding->message);
    free(text);
}
