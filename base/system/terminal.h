// Whether a person is at the other end of a stream.
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool terminal_is_behind(FILE *stream);
// Whether it is a terminal that also understands colours and cursor movement.
bool terminal_takes_escapes(FILE *stream);
