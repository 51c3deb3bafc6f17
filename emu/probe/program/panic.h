// panic: the program has entered an assertion or abort routine, which is known by its name.
#pragma once

#include "emu/probe/verdict/reporter.h"

// The function on top of the call stack has just been entered.
void panic_check_entry(Reporter *reporter, const GbaJump *jump);
