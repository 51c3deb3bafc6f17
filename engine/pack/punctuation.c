#include "engine/pack/punctuation.h"

#include "base/memory.h"

#include <string.h>

// None grows.
static const struct {
    const char *fancy, *typed;
} marks[] = {{"‘", "'"}, {"’", "'"}, {"“", "\""},  {"”", "\""},
             {"–", "-"}, {"—", "-"}, {"…", "..."}, {"\xC2\xA0", " "}};

// Copies the mark or else the byte at `*from`, and moves both on.
static void copy_one(const char **from, char **to) {
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!strncmp(*from, marks[i].fancy, strlen(marks[i].fancy))) {
            *from += strlen(marks[i].fancy);
            *to = memory_put(*to, marks[i].typed, strlen(marks[i].typed));
            return;
        }
    }
    *(*to)++ = *(*from)++;
}

char *punctuation_straighten(const char *text) {
    if (!text)
        return NULL;
    char *copy = memory_allocate(strlen(text) + 1, 1);
    for (char *to = copy; *text;)
        copy_one(&text, &to);
    return copy;
}
