// The quotes, dashes and spaces that word processors put in place of the typed ones.
#pragma once

// A copy with the typed ones back, which the console's font has; null for null. The caller frees it.
char *punctuation_straighten(const char *text);
