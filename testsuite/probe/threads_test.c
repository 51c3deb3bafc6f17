// `check` and `explore` give each thread its own symbols, so those must share nothing, even inside a library.
#include "base/system/thread.h"
#include "emu/probe/symbols.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

enum { THREADS = 4, READINGS = 25 };

typedef struct Reader {
    Bytes elf;
    uint64_t sums[READINGS];
} Reader;

static uint64_t sum_file_names(Bytes elf) {
    const char *problem;
    Symbols *symbols = symbols_create(elf.data, elf.size, true, &problem);
    size_t count;
    const Symbol *list = symbols_list(symbols, &count);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const char *file =
            list[i].kind == SYMBOL_FUNCTION ? symbols_line_in(symbols, &list[i], 0).file : NULL;
        for (; file && *file; file++)
            sum = 31 * sum + (uint8_t)*file;
    }
    symbols_destroy(symbols);
    return sum;
}

static void read_often(void *context) {
    Reader *reader = context;
    for (int i = 0; i < READINGS; i++)
        reader->sums[i] = sum_file_names(reader->elf);
}

TEST(threads_read_the_same_source_paths) {
    Bytes elf = folder_read(GUEST_DIR "/demo.elf");
    uint64_t expected = sum_file_names(elf);
    ck_assert_uint_ne(expected, 0);
    Reader readers[THREADS];
    Thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        readers[i] = (Reader){.elf = elf};
        threads[i] = thread_start(read_often, &readers[i]);
    }
    for (int i = 0; i < THREADS; i++)
        thread_join(threads[i]);
    for (int i = 0; i < THREADS * READINGS; i++)
        ck_assert_uint_eq(readers[i / READINGS].sums[i % READINGS], expected);
}
