// Whose fault a function's time is. The BIOS, the C library's copies and the compiler's helpers work for
// their caller, and so does a delay loop, which is known by its instructions, and a small inlined function.
// Each function is looked at once.
#pragma once

#include "cpu/op.h"
#include "emu/probe/functions.h"

typedef enum Role {
    ROLE_UNKNOWN,
    ROLE_ORDINARY,
    ROLE_LIBRARY, // the BIOS's or the compiler's, or copies or fills memory for any caller
    ROLE_HELPER,  // a delay loop, or a small inlined function
    ROLE_TOP,     // `main`, or the way into an interrupt: to blame it would say nothing
} Role;

typedef struct Roles {
    const Functions *functions;
    uint8_t known[FUNCTIONS_MAX]; // a Role
} Roles;

// Whether an instruction calls something, or stores anywhere but on the stack.
bool op_has_effect(const CpuOp *op);
Role roles_find(const Functions *functions, FunctionId function);

static inline Role roles_get(Roles *roles, FunctionId function) {
    if (roles->known[function] == ROLE_UNKNOWN)
        roles->known[function] = roles_find(roles->functions, function);
    return roles->known[function];
}

// Whether `caller` answers for the time of `function`.
static inline bool roles_serves(Roles *roles, FunctionId function, FunctionId caller) {
    Role role = roles_get(roles, function);
    return role == ROLE_LIBRARY || (role == ROLE_HELPER && roles_get(roles, caller) != ROLE_TOP);
}
