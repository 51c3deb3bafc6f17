#include "emu/probe/finding_kinds.h"

#include <string.h>

typedef struct Kind {
    const char *name, *title;
    FindingFamily family;
    const char *symptom, *fix;
} Kind;

#define KIND_ROW(constant, ...) [constant] = {__VA_ARGS__},
static const Kind KINDS[] = {FINDING_KINDS(KIND_ROW)};

const char *finding_kind_name(FindingKind kind) {
    return KINDS[kind].name;
}

FindingKind finding_kind_named(const char *name) {
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && strcmp(name, KINDS[kind].name) != 0)
        kind++;
    return kind;
}

const char *finding_kind_title(FindingKind kind) {
    return KINDS[kind].title;
}

FindingFamily finding_kind_family(FindingKind kind) {
    return KINDS[kind].family;
}

const char *finding_kind_symptom(FindingKind kind) {
    return KINDS[kind].symptom;
}

const char *finding_kind_fix(FindingKind kind) {
    return KINDS[kind].fix;
}
