#include "frontend/run/condition.h"

#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/verdict/roles.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char LOG_WORD[] = "log";

static const char *text_to_log(const char *text) {
    size_t length = strlen(LOG_WORD);
    if (strncmp(text, LOG_WORD, length) != 0 || !isblank((uint8_t)text[length]))
        return NULL;
    text += length + strspn(text + length, " \t");
    return *text ? text : NULL;
}

// A bare number would be an expression that is always true, so it stands for the code at that address.
static bool parse_address(uint64_t address, Condition *condition, Error *error) {
    if (address < GBA_EWRAM || address >= GBA_SAVE)
        return error_set(error, "'%.200s' is not a condition; for a frame's number, write 'frame == %.200s'",
                         condition->text, condition->text);
    ARRAY_APPEND(condition->entries, condition->entry_count)->address = (uint32_t)address & ~1U;
    return true;
}

static bool is_inside(const Inlines *inlines, uint32_t offset, const InlinedFunction *function) {
    uint16_t call = inlines_owner(inlines, offset);
    while (call && inlines->calls[call].function != function)
        call = inlines->calls[call].parent;
    return call;
}

// The compiler records one entry for each inlined copy, though it may have made other ways in. So a copy also
// counts as entered when it stores or calls. Its other instructions prove nothing, as they may have been
// moved ahead of the test that guards it.
static void add_effects(Condition *condition, Symbols *symbols, CodeEntry copy) {
    const Symbol *holder = copy.holder;
    const Inlines *inlines = symbols_inlines(symbols, holder);
    unsigned width = holder->thumb ? 2 : 4;
    for (uint32_t offset = 0; inlines && holder->bytes && offset + width <= holder->size; offset += width) {
        uint32_t opcode = 0;
        memcpy(&opcode, holder->bytes + offset, width);
        copy.address = holder->address + offset;
        CpuOp op = cpu_decode(opcode, copy.address, holder->thumb);
        if (op_has_effect(&op) && op.condition == CPU_ALWAYS && is_inside(inlines, offset, copy.inlined))
            *ARRAY_APPEND(condition->entries, condition->entry_count) = copy;
    }
}

static void find_entries(Condition *condition, Symbols *symbols) {
    CodeEntry *entries;
    size_t count = symbols_find_entries(symbols, condition->text, &entries);
    for (size_t i = 0; i < count; i++) {
        *ARRAY_APPEND(condition->entries, condition->entry_count) = entries[i];
        if (entries[i].inlined && (!i || entries[i].holder != entries[i - 1].holder ||
                                   entries[i].inlined != entries[i - 1].inlined))
            add_effects(condition, symbols, entries[i]);
    }
    free(entries);
}

bool condition_parse(const char *text, Symbols *symbols, Condition *condition, Error *error) {
    *condition = (Condition){.text = text, .logged = text_to_log(text)};
    uint64_t address;
    if (condition->logged)
        return true;
    if (text_to_number(text, UINT32_MAX, &address))
        return parse_address(address, condition, error);
    find_entries(condition, symbols);
    if (condition->entry_count)
        return true;
    Error problem;
    condition->expression = expression_parse(text, EXPRESSION_VALUE, symbols, &problem);
    return condition->expression ||
           error_set(error, "'%.200s' is neither a function of this ROM nor an expression: %s%s", text,
                     problem.message,
                     symbols_program_count(symbols) ? "" : "; the ROM has no symbols, so run its .elf");
}

void condition_free(Condition *condition) {
    expression_destroy(condition->expression);
    free(condition->entries);
    *condition = (Condition){0};
}

void condition_set_breakpoints(const Condition *condition, Gba *gba, bool on) {
    for (size_t i = 0; i < condition->entry_count; i++)
        memory_check(gba_set_breakpoint(gba, condition->entries[i].address, on) ? gba : NULL);
}

// Overlays share their addresses, so the function must also be the one that is resident.
bool condition_is_entered(const Condition *condition, const CallStack *stack) {
    uint32_t pc = gba_pc(stack->gba);
    for (size_t i = 0; i < condition->entry_count; i++) {
        const Symbol *holder = condition->entries[i].holder;
        if (condition->entries[i].address == pc &&
            (!holder || !holder->overlaid || symbols_at(stack->functions->symbols, stack->gba, pc) == holder))
            return true;
    }
    return false;
}

static int64_t evaluate(const Expression *expression, const CallStack *stack, uint32_t frame) {
    return expression_evaluate(expression, stack, &(GbaAccess){.time = gba_frame_end(frame) - 1});
}

bool condition_is_true(const Condition *condition, const CallStack *stack, uint32_t frame) {
    return condition->expression && evaluate(condition->expression, stack, frame);
}

char *condition_describe_value(const Condition *condition, const CallStack *stack, uint32_t frame) {
    size_t length = strcspn(condition->text, "=!<>");
    if (!condition->expression || !length || !condition->text[length])
        return NULL;
    while (length && isblank((uint8_t)condition->text[length - 1]))
        length--;
    char *left = text_format("%.*s", (int)length, condition->text);
    Expression *expression =
        expression_parse(left, EXPRESSION_VALUE, stack->functions->symbols, &(Error){""});
    char *description =
        expression ? text_format("%s is %" PRId64, left, evaluate(expression, stack, frame)) : NULL;
    expression_destroy(expression);
    free(left);
    return description;
}
