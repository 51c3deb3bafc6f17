// What Linux adds to posix.c.
#include "base/file.h"
#include "base/memory.h"
#include "base/system/library.h"
#include "base/system/posix.h"
#include "base/system/primitives.h"
#include "base/system/thread.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_SIZE = 2 << 20 };

const char POSIX_OPENER[] = "xdg-open";

char **posix_environment(void) {
    return environ;
}

// Faults on small pages would be most of the cost of reading a large file.
void system_expect_filling(uint8_t *data, size_t size) {
    size_t unaligned = -(uintptr_t)data % HUGE_PAGE_SIZE;
    if (size >= unaligned + HUGE_PAGE_SIZE)
        madvise(data + unaligned, (size - unaligned) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

void memory_keep_freed(void) {
#ifdef M_TRIM_THRESHOLD
    enum { LARGE_BLOCK = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGE_BLOCK);
#endif
}

// tee() looks into a pipe without emptying it, and gives 0 only if it is empty and has no writer.
bool posix_pipe_has_no_writer(int descriptor) {
    int scratch[2];
    if (pipe2(scratch, O_CLOEXEC))
        return false;
    bool deserted = tee(descriptor, scratch[1], 1, SPLICE_F_NONBLOCK) == 0;
    close(scratch[0]);
    close(scratch[1]);
    return deserted;
}

bool system_is_same_name(const char *a, const char *b) {
    return !strcmp(a, b);
}

// Linux refuses a read lease while there is a writer. One that comes during the lease raises a signal, so
// that is made one which is ignored.
bool file_is_being_written(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool refused =
        !fcntl(descriptor, F_SETSIG, SIGURG) && fcntl(descriptor, F_SETLEASE, F_RDLCK) && errno == EAGAIN;
    close(descriptor);
    return refused;
}

size_t thread_count_processors(void) {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
}

// The file is only in memory. Debuggers and sanitizers are other processes, and read it by the same path.
int posix_create_library_copy(char **path) {
    int descriptor = memfd_create("gbascope-native", MFD_CLOEXEC);
    *path = text_format("/proc/%u/fd/%d", system_process_id(), descriptor);
    return descriptor;
}

// The table of sections comes last. dlopen() would map a file that stops short, and crash on touching it.
bool library_is_unfinished(Bytes file) {
    ElfW(Ehdr) header;
    if (file.size < sizeof header)
        return !memcmp(file.data, ELFMAG, file.size < SELFMAG ? file.size : SELFMAG);
    memcpy(&header, file.data, sizeof header);
    return !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
           (header.e_shoff > file.size ||
            (size_t)header.e_shnum * header.e_shentsize > file.size - header.e_shoff);
}
