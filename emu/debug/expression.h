// Expressions over registers, memory, symbols and the beam, with C's operators on 64-bit integers.
// docs/debugging.md gives the syntax.
#pragma once

#include "base/error.h"
#include "emu/debug/debugger.h"

enum { EXPRESSION_MAX_TERMS = 64, EXPRESSION_MAX_NESTING = 16 };

typedef struct Expression Expression;

typedef enum ExpressionUse {
    EXPRESSION_VALUE,    // a variable or I/O register stands for what it holds
    EXPRESSION_ADDRESS,  // it stands for where it is
    EXPRESSION_WATCHING, // as a value, and `value` and `address` are those of the access
} ExpressionUse;

// Null, with a phrase in `error`, if the whole text is not an expression.
Expression *expression_parse(const char *text, ExpressionUse use, Symbols *symbols, Error *error);
void expression_destroy(Expression *expression);

// `access` may be null unless the expression uses it. Division by zero gives 0.
int64_t expression_evaluate(const Expression *expression, const CallStack *stack, const GbaAccess *access);
// `index` is 0 to 14, or DEBUGGER_PC and so on. `mode` chooses the bank, and 0 is the current one.
uint32_t expression_register(const Gba *gba, unsigned mode, unsigned index);
bool expression_uses_access(const Expression *expression);
// The size of what the expression names, if it is only a name; otherwise 0.
uint32_t expression_named_size(const Expression *expression);

typedef enum TargetKind { TARGET_NONE, TARGET_REGISTER, TARGET_MEMORY } TargetKind;

// What an assignment to an expression would change.
typedef struct ExpressionTarget {
    TargetKind kind;
    unsigned mode, index;
    uint32_t address;
    unsigned size;
} ExpressionTarget;

ExpressionTarget expression_target(const Expression *expression, const Debugger *debugger);
