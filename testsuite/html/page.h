// What the tests of the HTML report share.
#pragma once

#include "testsuite/cli/subject.h"

#include "emu/probe/findings.h"
#include "testsuite/support/test.h"

#define HOSTILE_FUNCTION "</script><!--\""
#define HOSTILE_LINE "</script><script>bad=1<!--<b>"
#define HOSTILE_ROM "<img src=x onerror=bad=1>'\".elf"

static inline char *planted_rom(FindingKind kind, const char *extension) {
    return kept_format(GUEST_DIR "/planted_%s.%s", finding_kind_name(kind), extension);
}

static inline void replace_everywhere(Bytes bytes, const char *old, const char *new) {
    size_t size = strlen(old), count = 0;
    ck_assert_uint_eq(strlen(new), size);
    for (uint8_t *at; (at = memmem(bytes.data, bytes.size, old, size)); count++)
        memcpy(at, new, size); // NOLINT(bugprone-not-null-terminated-result): the old end stays
    ck_assert_msg(count, "the ROM has no '%s'", old);
}

// The subject with markup, quotes and broken UTF-8 in its name, symbols, source file's name and log.
static inline void write_hostile_rom(void) {
    Bytes elf = folder_read(subject);
    replace_everywhere(elf, "update_enemies", HOSTILE_FUNCTION);
    replace_everywhere(elf, "on_irq", "<b>\xFF'&");
    replace_everywhere(elf, "subject.c", "<!--<i>\xC3(");
    replace_everywhere(elf, "hello <b>&\"*world*\" ##[error]", HOSTILE_LINE);
    folder_write(HOSTILE_ROM, elf.data, elf.size);
}
