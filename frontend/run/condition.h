// A condition on a running ROM, as key scripts, options and budgets spell it: a function's name (it is
// entered), `log TEXT` (the ROM prints a line that holds TEXT), or an expression (true at the end of a
// frame).
#pragma once

#include "base/error.h"

#include "emu/debug/expression.h"

typedef struct Condition {
    const char *text; // borrowed; exactly one of the next three is set
    const char *logged;
    Expression *expression;
    CodeEntry *entries;
    size_t entry_count;
} Condition;

// Fails if the text is no condition, or names something that the ROM lacks.
bool condition_parse(const char *text, Symbols *symbols, Condition *condition, Error *error);
void condition_free(Condition *condition);

// Sets or clears a breakpoint at each entry of the condition's function, if it is one.
void condition_set_breakpoints(const Condition *condition, Gba *gba, bool on);
// Whether the console has stopped at one of those entries.
bool condition_is_entered(const Condition *condition, const CallStack *stack);
// Whether it is an expression that is true now, at the end of `frame`.
bool condition_is_true(const Condition *condition, const CallStack *stack, uint32_t frame);
// "scene is 2", for an expression that begins by comparing something; otherwise null. The caller frees it.
char *condition_describe_value(const Condition *condition, const CallStack *stack, uint32_t frame);
