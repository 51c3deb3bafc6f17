#include "frontend/report/html/listing.h"

#include "base/memory.h"
#include "frontend/report/json_parts.h"

#include "emu/probe/profile/instructions.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_LINES = 60 };
// A function of more than WHOLE_LISTING instructions leaves out those with less than one part in so many.
enum { WHOLE_LISTING = 400, LISTING_PARTS = 1000 };

bool *listing_choose_largest(const Profile *traced, size_t count) {
    uint64_t *cycles = memory_allocate(traced->function_count, sizeof *cycles);
    bool *chosen = memory_allocate(traced->function_count, sizeof *chosen);
    for (size_t i = 0; i < traced->instruction_count; i++) {
        const uint32_t *outermost = &traced->enclosing[traced->instructions[i].enclosing];
        while (outermost[1] != UINT32_MAX)
            outermost++;
        cycles[*outermost] += traced->instructions[i].cycles;
    }
    for (size_t left = MIN(count, traced->function_count); left; left--) {
        size_t largest = 0;
        for (size_t i = 0; i < traced->function_count; i++)
            largest = cycles[i] > cycles[largest] ? i : largest;
        chosen[largest] = true;
        cycles[largest] = 0;
    }
    free(cycles);
    return chosen;
}

static json_t *of_instruction(const Lister *lister, const InstructionCost *cost,
                              const Disassembly *disassembly) {
    json_t *object = json_of_instruction(cost, disassembly->text);
    json_object_set_new(object, "size", json_integer(disassembly->size));
    const Symbol *target =
        disassembly->has_target ? symbols_at(lister->symbols, NULL, disassembly->target) : NULL;
    if (target && !target->overlaid && target->address == disassembly->target)
        json_object_set_new(object, "target", json_of_text(symbol_name(lister->symbols, target)));
    return object;
}

// The halves of a Thumb BL run apart, and are listed as one. Returns the cost after those that it took.
static const InstructionCost *add_instruction(json_t *list, const Lister *lister,
                                              const InstructionCost *first, const InstructionCost *end,
                                              uint64_t least) {
    InstructionCost cost = *first++;
    Disassembly disassembly = disassemble(lister->disassembler, cost.address, cost.opcode, cost.thumb);
    for (; first < end && first->address - cost.address < disassembly.size; first++) {
        cost.cycles += first->cycles;
        cost.waited += first->waited;
        cost.stalled += first->stalled;
    }
    if (cost.cycles >= least)
        json_array_append_new(list, of_instruction(lister, &cost, &disassembly));
    return first;
}

// A page may be published, so it has the text of these lines and of no others.
static json_t *of_line(const Lister *lister, const LineCost *line) {
    json_t *object = json_of_line(line);
    char *text = lister->sources && line->source.file
                     ? sources_line(lister->sources, line->source.file, line->source.line)
                     : NULL;
    json_object_set_new(object, "text", json_of_text(text ? text + strspn(text, " ") : NULL));
    free(text);
    return object;
}

static json_t *of_lines(const Lister *lister, const InstructionCost *costs, size_t count) {
    size_t line_count;
    LineCost *lines = instructions_sum_lines(costs, count, &line_count);
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(line_count, LISTED_LINES); i++)
        json_array_append_new(list, of_line(lister, &lines[i]));
    free(lines);
    return list;
}

json_t *listing_json(const Lister *lister, uint32_t function) {
    bool *wanted = memory_allocate(lister->traced->function_count, sizeof *wanted);
    wanted[function] = true;
    size_t count;
    InstructionCost *costs = instructions_in(lister->traced, wanted, &count);
    free(wanted);
    if (!count)
        return json_null();
    uint64_t cycles = 0;
    for (size_t i = 0; i < count; i++) {
        cycles += costs[i].cycles;
        costs[i].function = function;
    }
    json_t *instructions = json_array();
    for (const InstructionCost *next = costs; next < costs + count;)
        next = add_instruction(instructions, lister, next, costs + count,
                               count > WHOLE_LISTING ? cycles / LISTING_PARTS : 0);
    json_t *listing =
        json_pack("{sI so so}", "cycles", WHOLE(cycles), "instructions",
                  store_json(lister->store, instructions), "lines", of_lines(lister, costs, count));
    free(costs);
    return listing;
}
