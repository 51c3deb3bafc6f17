// Evaluating expressions.
#include "emu/debug/expression_terms.h"
#include "emu/probe/registers.h"

#include <stdlib.h>

void expression_destroy(Expression *expression) {
    free(expression);
}

uint32_t expression_register(const Gba *gba, unsigned mode, unsigned index) {
    mode = mode ? mode : gba_cpsr(gba) & CPU_MODE_MASK;
    switch (index) {
    case DEBUGGER_PC:
        return gba_pc(gba);
    case DEBUGGER_CPSR:
        return gba_cpsr(gba);
    case DEBUGGER_SPSR:
        return gba_spsr(gba, mode);
    default:
        return gba_register(gba, mode, index);
    }
}

static int64_t operand(const Term *term, const CallStack *stack, const GbaAccess *access) {
    GbaMoment moment = gba_moment(access ? access->time : gba_time(stack->gba));
    switch (term->kind) {
    case TERM_REGISTER:
        return expression_register(stack->gba, term->mode, term->number);
    case TERM_FRAME:
        return moment.frame;
    case TERM_LINE:
        return moment.line;
    case TERM_CYCLE:
        return moment.cycle;
    case TERM_LEVEL:
        return stack->level;
    case TERM_VALUE:
        return access ? access->value : 0;
    case TERM_ADDRESS:
        return access ? access->address : 0;
    default:
        return term->number;
    }
}

static int64_t load(const Term *term, const CallStack *stack, uint32_t address) {
    int64_t value = 0, range = 1LL << 8 * term->number;
    for (unsigned i = 0; i < term->number; i++)
        value |= (int64_t)gba_peek(stack->gba, address + i, 1) << 8 * i;
    return term->is_signed && value >= range / 2 ? value - range : value;
}

static int64_t unary(const Term *term, const CallStack *stack, int64_t value) {
    switch (term->kind) {
    case TERM_LOAD:
        return load(term, stack, value);
    case TERM_NEGATE:
        return (int64_t)(0 - (uint64_t)value);
    case TERM_NOT:
        return !value;
    default:
        return ~value;
    }
}

// Overflow wraps.
static int64_t arithmetic(TermKind kind, int64_t a, int64_t b) {
    switch (kind) {
    case TERM_MULTIPLY:
        return (int64_t)((uint64_t)a * b);
    case TERM_DIVIDE:
        return b == 0 || b == -1 ? (int64_t)((uint64_t)a * b) : a / b;
    case TERM_REMAINDER:
        return b == 0 || b == -1 ? 0 : a % b;
    case TERM_ADD:
        return (int64_t)((uint64_t)a + b);
    case TERM_SUBTRACT:
        return (int64_t)((uint64_t)a - b);
    case TERM_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << (b & 63));
    default:
        return a >> (b & 63);
    }
}

static int64_t binary(TermKind kind, int64_t a, int64_t b) {
    switch (kind) {
    case TERM_LESS:
        return a < b;
    case TERM_LESS_OR_EQUAL:
        return a <= b;
    case TERM_GREATER:
        return a > b;
    case TERM_GREATER_OR_EQUAL:
        return a >= b;
    case TERM_EQUAL:
        return a == b;
    case TERM_UNEQUAL:
        return a != b;
    case TERM_BIT_AND:
        return a & b;
    case TERM_BIT_XOR:
        return a ^ b;
    case TERM_BIT_OR:
        return a | b;
    case TERM_AND:
        return a && b;
    case TERM_OR:
        return a || b;
    default:
        return arithmetic(kind, a, b);
    }
}

static int64_t evaluate(const Term *terms, unsigned count, const CallStack *stack, const GbaAccess *access) {
    int64_t values[EXPRESSION_MAX_TERMS + 2] = {0};
    unsigned top = 1;
    for (const Term *term = terms; term < terms + count; term++) {
        if (term->kind < TERM_LOAD) {
            values[++top] = operand(term, stack, access);
        } else if (term->kind < TERM_MULTIPLY) {
            values[top] = unary(term, stack, values[top]);
        } else if (top > 1) {
            top--;
            values[top] = binary(term->kind, values[top], values[top + 1]);
        }
    }
    return values[top];
}

int64_t expression_evaluate(const Expression *expression, const CallStack *stack, const GbaAccess *access) {
    return evaluate(expression->terms, expression->count, stack, access);
}

bool expression_uses_access(const Expression *expression) {
    for (unsigned i = 0; i < expression->count; i++)
        if (expression->terms[i].kind == TERM_VALUE || expression->terms[i].kind == TERM_ADDRESS)
            return true;
    return false;
}

uint32_t expression_named_size(const Expression *expression) {
    return expression->named_size;
}

ExpressionTarget expression_target(const Expression *expression, const Debugger *debugger) {
    const CallStack *stack = debugger_call_stack(debugger);
    const Term *last = &expression->terms[expression->count - 1];
    if (last->kind == TERM_REGISTER)
        return (ExpressionTarget){.kind = TARGET_REGISTER, .mode = last->mode, .index = last->number};
    if (last->kind != TERM_LOAD)
        return (ExpressionTarget){.kind = TARGET_NONE};
    return (ExpressionTarget){.kind = TARGET_MEMORY,
                              .address = evaluate(expression->terms, expression->count - 1, stack, NULL),
                              .size = last->number};
}
