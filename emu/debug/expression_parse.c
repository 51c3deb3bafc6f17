// Parsing expressions, by precedence climbing.
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "emu/debug/expression_terms.h"
#include "emu/probe/io_map.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    const char *next;
    ExpressionUse use;
    Symbols *symbols;
    Expression *expression;
    unsigned nesting;
    bool in_load;
    Error *error;
} Parser;

typedef struct Operator {
    const char *text;
    TermKind kind;
    unsigned precedence;
} Operator;

// Longer ones first. Unlike in C, the bit operators bind more tightly than comparisons.
static const Operator operators[] = {
    {"||", TERM_OR, 1},
    {"&&", TERM_AND, 2},
    {"==", TERM_EQUAL, 3},
    {"!=", TERM_UNEQUAL, 3},
    {"<=", TERM_LESS_OR_EQUAL, 4},
    {">=", TERM_GREATER_OR_EQUAL, 4},
    {"<<", TERM_SHIFT_LEFT, 8},
    {">>", TERM_SHIFT_RIGHT, 8},
    {"<", TERM_LESS, 4},
    {">", TERM_GREATER, 4},
    {"|", TERM_BIT_OR, 5},
    {"^", TERM_BIT_XOR, 6},
    {"&", TERM_BIT_AND, 7},
    {"+", TERM_ADD, 9},
    {"-", TERM_SUBTRACT, 9},
    {"*", TERM_MULTIPLY, 10},
    {"/", TERM_DIVIDE, 10},
    {"%", TERM_REMAINDER, 10},
};

typedef struct NamedTerm {
    const char *name;
    Term term;
} NamedTerm;

// clang-format off
#define REGISTER(name, index) {name, {TERM_REGISTER, index, 0, false}}
static const NamedTerm registers[] = {
    REGISTER("r0", 0), REGISTER("r1", 1), REGISTER("r2", 2), REGISTER("r3", 3), REGISTER("r4", 4),
    REGISTER("r5", 5), REGISTER("r6", 6), REGISTER("r7", 7), REGISTER("r8", 8), REGISTER("r9", 9),
    REGISTER("r10", 10), REGISTER("r11", 11), REGISTER("r12", 12), REGISTER("r13", 13), REGISTER("r14", 14),
    REGISTER("r15", DEBUGGER_PC), REGISTER("sp", 13), REGISTER("lr", 14), REGISTER("pc", DEBUGGER_PC),
    REGISTER("cpsr", DEBUGGER_CPSR), REGISTER("spsr", DEBUGGER_SPSR), {0},
};
static const NamedTerm moments[] = {
    {"frame", {.kind = TERM_FRAME}}, {"line", {.kind = TERM_LINE}}, {"cycle", {.kind = TERM_CYCLE}},
    {"level", {.kind = TERM_LEVEL}}, {0},
};
static const NamedTerm accesses[] = {{"value", {.kind = TERM_VALUE}}, {"address", {.kind = TERM_ADDRESS}}, {0}};
#define LOAD(name, size, is_signed) {name, {TERM_LOAD, size, 0, is_signed}}
static const NamedTerm loads[] = {
    LOAD("u8", 1, false), LOAD("u16", 2, false), LOAD("u32", 4, false),
    LOAD("s8", 1, true), LOAD("s16", 2, true), LOAD("s32", 4, true), LOAD("", 4, false), {0},
};
// clang-format on

static const Term *look_up(const NamedTerm *table, const char *name, size_t length) {
    for (; table->name; table++)
        if (strlen(table->name) == length && !strncasecmp(table->name, name, length))
            return &table->term;
    return NULL;
}

static bool fail_expecting(Parser *parser, const char *wanted) {
    return *parser->next ? error_set(parser->error, "expected %s at '%.40s'", wanted, parser->next)
                         : error_set(parser->error, "expected %s at the end", wanted);
}

static bool emit(Parser *parser, Term term) {
    Expression *expression = parser->expression;
    if (expression->count == EXPRESSION_MAX_TERMS)
        return error_set(parser->error, "an expression can have up to %d terms", EXPRESSION_MAX_TERMS);
    expression->terms[expression->count++] = term;
    expression->named_size = 0;
    return true;
}

static bool looks_at(Parser *parser, const char *text) {
    while (isspace((unsigned char)*parser->next))
        parser->next++;
    return !strncmp(parser->next, text, strlen(text));
}

static bool takes(Parser *parser, const char *text) {
    if (!looks_at(parser, text))
        return false;
    parser->next += strlen(text);
    return true;
}

static bool parse_number(Parser *parser) {
    bool is_hexadecimal = !strncasecmp(parser->next, "0x", 2);
    char *end;
    unsigned long long value = strtoull(parser->next, &end, is_hexadecimal ? 16 : 10);
    if (isalnum((unsigned char)*end) || value > UINT32_MAX)
        return error_set(parser->error, "'%.40s' is not a 32-bit number; hexadecimal starts with 0x",
                         parser->next);
    parser->next = end;
    return emit(parser, (Term){.kind = TERM_NUMBER, .number = value});
}

// A bank follows an underscore, as in sp_irq.
static bool find_register(const char *name, Term *term) {
    const char *underscore = name + strcspn(name, "_");
    const Term *found = look_up(registers, name, underscore - name);
    if (!found)
        return false;
    *term = *found;
    for (unsigned i = 0; *underscore && i < DEBUGGER_MODES; i++)
        if (!strcasecmp(underscore + 1, debugger_modes[i].name))
            term->mode = debugger_modes[i].number;
    return !*underscore || term->mode;
}

static bool emit_named(Parser *parser, uint32_t address, uint32_t size, bool load, const Symbol *variable) {
    if (!emit(parser, (Term){.kind = TERM_NUMBER, .number = address}))
        return false;
    parser->expression->named_size = parser->expression->count == 1 ? size : 0;
    bool fits = size == 1 || size == 2 || size == 4;
    if (!load || !fits)
        return true;
    bool is_signed = variable && symbols_is_signed(parser->symbols, variable);
    return emit(parser, (Term){.kind = TERM_LOAD, .number = size, .is_signed = is_signed});
}

static bool is_only_match(Symbols *symbols, const char *name) {
    const Symbol *found[2];
    return symbols_find(symbols, name, found, COUNT_OF(found)) == 1;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    for (;; length++)
        if (!strncmp(text + length, ANONYMOUS_NAMESPACE, strlen(ANONYMOUS_NAMESPACE)))
            length += strlen(ANONYMOUS_NAMESPACE) - 1;
        else if (!isalnum((unsigned char)text[length]) && (unsigned char)text[length] <= 0x7F &&
                 !(text[length] && strchr("_$.:", text[length])))
            return length;
}

// What to type for this symbol and no other. The caller frees it.
static char *unique_spelling(Symbols *symbols, const Symbol *symbol) {
    const char *name = symbol_name(symbols, symbol);
    char *in_file = text_format("%s::%s", symbol->file ? path_name(symbol->file) : "", name);
    const char *spellings[] = {name, in_file, symbol->raw_name};
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(spellings) && !found; i++)
        if (!spellings[i][name_length(spellings[i])] && is_only_match(symbols, spellings[i]))
            found = text_copy(spellings[i]);
    free(in_file);
    return found ? found : text_format("0x%08X", symbol->address);
}

static bool fail_ambiguous(Parser *parser, const char *name, const Symbol **found, size_t count) {
    enum { MESSAGE_SIZE = 256, ROOM_FOR_REST = 20 };
    char *message = parser->error->message;
    error_format(parser->error, "'%.60s' could mean %zu symbols; give one of", name, count);
    for (size_t i = 0; i < count; i++) {
        char *spelling = unique_spelling(parser->symbols, found[i]);
        size_t used = strlen(message), room = MESSAGE_SIZE - used;
        bool fits = strlen(spelling) + ROOM_FOR_REST < room;
        if (fits)
            snprintf(message + used, room, "%s %s", i ? "," : "", spelling);
        else
            snprintf(message + used, room, " and %zu more", count - i);
        free(spelling);
        if (!fits)
            break;
    }
    return false;
}

// As in C, a name that only one global has exactly means that global. Otherwise all its matches must be one
// object, or this fails.
static bool find_symbol(Parser *parser, const char *name, const Symbol **symbol) {
    enum { CANDIDATES_MAX = 1024 };
    const Symbol *found[CANDIDATES_MAX];
    size_t count = symbols_find(parser->symbols, name, found, CANDIDATES_MAX), places = 0;
    for (size_t i = 0; i < count; i++) {
        *symbol = found[i];
        if (found[i]->global && !strcmp(found[i]->raw_name, name))
            return true;
        if (!places || found[i]->address != found[places - 1]->address)
            found[places++] = found[i];
    }
    *symbol = places ? found[0] : NULL;
    return places < 2 || fail_ambiguous(parser, name, found, places);
}

// Registers hide the program's symbols, which hide all other names; a dollar sign leaves the symbols out.
// A function has no value, so one that is called `frame` hides nothing where a value is wanted.
static bool emit_name(Parser *parser, const char *name, bool load) {
    const char *bare = name + (*name == '$');
    Term term;
    if (find_register(bare, &term))
        return emit(parser, term);
    const Term *special = parser->use == EXPRESSION_WATCHING ? look_up(accesses, bare, strlen(bare)) : NULL;
    const Term *moment = look_up(moments, bare, strlen(bare));
    const Symbol *symbol = NULL;
    if (!special && bare == name && !find_symbol(parser, name, &symbol))
        return false;
    if (symbol && !(moment && load && symbol->kind != SYMBOL_DATA))
        return emit_named(parser, symbol->address, symbol->size, load && symbol->kind == SYMBOL_DATA, symbol);
    special = special ? special : moment;
    if (special)
        return emit(parser, *special);
    const IoRegister *io = io_register_named(bare);
    if (io)
        return emit_named(parser, GBA_IO + io->offset, io->size, load, NULL);
    return error_set(parser->error, "'%.100s' is no register or symbol%s", name,
                     symbols_program_count(parser->symbols) ? "" : ", and the ROM has no symbols");
}

static bool parse_name(Parser *parser, bool load) {
    looks_at(parser, "");
    size_t length = name_length(parser->next);
    if (!length)
        return fail_expecting(parser, "a number or a name");
    char name[SYMBOL_NAME_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, parser->next);
    parser->next += length;
    return emit_name(parser, name, load);
}

static bool parse_operators(Parser *parser, unsigned least_precedence);

static bool parse_enclosed(Parser *parser, const char *closing) {
    return parse_operators(parser, 0) &&
           (takes(parser, closing) || fail_expecting(parser, *closing == ')' ? "')'" : "']'"));
}

// Inside the brackets of a load, names are addresses.
static bool parse_load(Parser *parser, const Term *load) {
    bool outer = parser->in_load;
    parser->in_load = true;
    bool parsed = parse_enclosed(parser, "]") && emit(parser, *load);
    parser->in_load = outer;
    return parsed;
}

static bool parse_operand(Parser *parser) {
    if (!looks_at(parser, ANONYMOUS_NAMESPACE) && takes(parser, "("))
        return parse_enclosed(parser, ")");
    if (takes(parser, "&"))
        return parse_name(parser, false);
    size_t length = name_length(parser->next);
    const Term *load = parser->next[length] == '[' ? look_up(loads, parser->next, length) : NULL;
    if (load) {
        parser->next += length + 1;
        return parse_load(parser, load);
    }
    if (isdigit((unsigned char)*parser->next))
        return parse_number(parser);
    return parse_name(parser, parser->use != EXPRESSION_ADDRESS && !parser->in_load);
}

static bool parse_unary(Parser *parser) {
    if (parser->nesting++ == EXPRESSION_MAX_NESTING)
        return error_set(parser->error, "an expression can nest up to %d deep", EXPRESSION_MAX_NESTING);
    TermKind kind = takes(parser, "-")   ? TERM_NEGATE
                    : takes(parser, "!") ? TERM_NOT
                    : takes(parser, "~") ? TERM_INVERT
                                         : TERM_NUMBER;
    bool parsed = kind == TERM_NUMBER ? parse_operand(parser)
                                      : parse_unary(parser) && emit(parser, (Term){.kind = kind});
    parser->nesting--;
    return parsed;
}

static const Operator *next_operator(Parser *parser) {
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (looks_at(parser, operators[i].text))
            return &operators[i];
    return NULL;
}

static bool parse_operators(Parser *parser, unsigned least_precedence) {
    if (!parse_unary(parser))
        return false;
    for (;;) {
        const Operator *found = next_operator(parser);
        if (!found || found->precedence < least_precedence)
            return true;
        takes(parser, found->text);
        if (!parse_operators(parser, found->precedence + 1) || !emit(parser, (Term){.kind = found->kind}))
            return false;
    }
}

Expression *expression_parse(const char *text, ExpressionUse use, Symbols *symbols, Error *error) {
    Expression *expression = memory_allocate(1, sizeof *expression);
    Parser parser = {.next = text, .use = use, .symbols = symbols, .expression = expression, .error = error};
    if (parse_operators(&parser, 0) && (!*parser.next || fail_expecting(&parser, "an operator")))
        return expression;
    expression_destroy(expression);
    return NULL;
}
