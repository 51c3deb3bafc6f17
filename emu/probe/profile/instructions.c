#include "emu/probe/profile/instructions.h"

#include "base/memory.h"

#include <string.h>

static int compare_addresses(const void *left, const void *right) {
    const InstructionCost *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->function, b->function);
}

InstructionCost *instructions_in(const Profile *profile, const bool *wanted, size_t *count) {
    InstructionCost *found = NULL;
    *count = 0;
    for (size_t i = 0; i < profile->instruction_count; i++) {
        const uint32_t *enclosing = &profile->enclosing[profile->instructions[i].enclosing];
        while (*enclosing != UINT32_MAX && !wanted[*enclosing])
            enclosing++;
        if (*enclosing != UINT32_MAX)
            *ARRAY_APPEND(found, *count) = profile->instructions[i];
    }
    array_sort(found, *count, sizeof *found, compare_addresses);
    return found;
}

static int compare_places(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    return a->source.line != b->source.line ? COMPARE(a->source.line, b->source.line)
                                            : strcmp(a->source.file, b->source.file);
}

static int compare_cycles(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->cycles != b->cycles ? COMPARE(b->cycles, a->cycles) : compare_places(a, b);
}

LineCost *instructions_sum_lines(const InstructionCost *costs, size_t count, size_t *line_count) {
    LineCost *lines = memory_allocate(count, sizeof *lines);
    size_t placed = 0, merged = 0;
    for (size_t i = 0; i < count; i++)
        if (costs[i].source.file)
            lines[placed++] = (LineCost){costs[i].source, costs[i].function, costs[i].cycles};
    array_sort(lines, placed, sizeof *lines, compare_places);
    for (size_t i = 0; i < placed; i++)
        if (merged && !compare_places(&lines[merged - 1], &lines[i]))
            lines[merged - 1].cycles += lines[i].cycles;
        else
            lines[merged++] = lines[i];
    array_sort(lines, merged, sizeof *lines, compare_cycles);
    *line_count = merged;
    return lines;
}
