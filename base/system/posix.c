// All that gbascope asks of the operating system, where Linux and macOS agree. linux.c and macos.c have the
// rest.
#include "base/system/posix.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/system/channel.h"
#include "base/system/clock.h"
#include "base/system/host.h"
#include "base/system/library.h"
#include "base/system/loopback.h"
#include "base/system/primitives.h"
#include "base/system/signals.h"
#include "base/system/terminal.h"
#include "base/system/thread.h"
#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITER_WAIT_MILLISECONDS = 2000 };

static const double NANOSECONDS = 1e9;

// Memory

FILE *system_open_text_stream(char **text, size_t *size) {
    return open_memstream(text, size);
}

bool system_close_text_stream(FILE *stream, char **text, size_t *size) {
    (void)text, (void)size; // the stream knows where they are
    return !fclose(stream);
}

// Reading files

// A named pipe's writer may start a moment after its reader, and may then take as long as it likes.
static bool is_deserted_pipe(int descriptor) {
    struct stat status;
    return !fstat(descriptor, &status) && S_ISFIFO(status.st_mode) &&
           !poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, WRITER_WAIT_MILLISECONDS) &&
           posix_pipe_has_no_writer(descriptor);
}

int file_open(const char *path, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) {
        error_from_system(error, path, "read");
    } else if (is_deserted_pipe(descriptor)) {
        error_format(error, "%s: is a pipe that nothing writes to", path);
        close(descriptor);
        return -1;
    } else {
        fcntl(descriptor, F_SETFL, 0);
    }
    return descriptor;
}

ptrdiff_t system_read(int descriptor, void *buffer, size_t size) {
    ssize_t count;
    while ((count = read(descriptor, buffer, size)) < 0 && errno == EINTR)
        continue;
    return count;
}

void system_close(int descriptor) {
    close(descriptor);
}

void system_list(const char *folder, void (*take)(void *context, const char *name), void *context) {
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        take(context, entry->d_name);
    if (entries)
        closedir(entries);
}

bool file_exists(const char *path) {
    return !access(path, F_OK);
}

bool file_is_regular(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool system_is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

size_t file_size(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
}

uint64_t file_mark(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return 0;
    const uint64_t facts[] = {status.st_ino,          status.st_size,        status.st_mtim.tv_sec,
                              status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return file_mark_of(facts, COUNT_OF(facts));
}

// Paths

const char PATH_SEPARATORS[] = "/";
const char PATH_NULL_DEVICE[] = "/dev/null";

size_t path_root_length(const char *path) {
    return *path == '/';
}

char *path_home(void) {
    return text_copy(getenv("HOME"));
}

char *path_real(const char *path) {
    return realpath(path, NULL);
}

char *path_in_settings(const char *name) {
    const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    return folder && *folder ? text_format("%s/gbascope/%s", folder, name)
                             : text_format("%s/.config/gbascope/%s", home ? home : "", name);
}

// Writing files

bool system_make_folder(const char *path) {
    return !mkdir(path, ACCESSPERMS) || errno == EEXIST;
}

FILE *file_create(const char *path) {
    return fopen(path, "wxe");
}

FILE *file_create_nameless(void) {
    return tmpfile();
}

// A name under /dev stands for an open file, which others may be writing too.
bool system_is_stream(const char *path) {
    struct stat status;
    return !strncmp(path, "/dev/fd/", strlen("/dev/fd/")) || !strcmp(path, "/dev/stderr") ||
           (!stat(path, &status) && !S_ISREG(status.st_mode));
}

bool system_is_pipe(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISFIFO(status.st_mode);
}

FILE *system_create_replacement(const char *temporary, const char *target) {
    struct stat status;
    bool exists = !stat(target, &status);
    FILE *stream = exists && access(target, W_OK) ? NULL : file_create(temporary);
    if (stream && exists)
        fchmod(fileno(stream), status.st_mode & ACCESSPERMS);
    return stream;
}

bool system_replace(const char *temporary, const char *target) {
    return !rename(temporary, target);
}

bool system_flush_to_disk(FILE *stream) {
    return !fflush(stream) && !fsync(fileno(stream));
}

unsigned system_process_id(void) {
    return getpid();
}

// The clock

double host_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / NANOSECONDS;
}

void host_sleep_until(double time) {
    for (double left; (left = time - host_time()) > 0;) {
        time_t seconds = (time_t)left;
        nanosleep(&(struct timespec){seconds, (long)((left - seconds) * NANOSECONDS)}, NULL);
    }
}

// Threads

struct Thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

struct Lock {
    pthread_mutex_t mutex;
};

static void *run_thread(void *context) {
    Thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

// A thread gets as much stack as the first one has. macOS would give it a sixteenth of that.
Thread *thread_start(void (*run)(void *context), void *context) {
    enum { STACK_SIZE = 8 << 20 };
    Thread *thread = memory_allocate(1, sizeof *thread);
    *thread = (Thread){.run = run, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    if (!failure)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (thread)
        pthread_join(thread->handle, NULL);
    free(thread);
}

Lock *lock_create(void) {
    Lock *lock = memory_allocate(1, sizeof *lock);
    pthread_mutex_init(&lock->mutex, NULL);
    return lock;
}

void lock_destroy(Lock *lock) {
    if (lock)
        pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void lock_take(Lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

bool lock_try(Lock *lock) {
    return !pthread_mutex_trylock(&lock->mutex);
}

void lock_release(Lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

// Signals and the terminal

static atomic_bool is_signalled;

static void note_signal(int number) {
    (void)number;
    is_signalled = true;
}

static void handle(int number, void (*handler)(int), bool restarts_calls) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = restarts_calls ? SA_RESTART : 0},
              NULL);
}

void signals_set_interrupt(InterruptEffect effect) {
    handle(SIGINT, effect == INTERRUPT_ENDS_PROGRAM ? SIG_DFL : note_signal, effect != INTERRUPT_ENDS_READ);
    is_signalled = false;
}

bool signals_take_interrupt(void) {
    return atomic_exchange(&is_signalled, false);
}

// One that was ignored from the start, as under nohup, stays so.
void signals_catch_endings(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (!sigaction(endings[i], NULL, &before) && before.sa_handler != SIG_IGN)
            handle(endings[i], note_signal, true);
}

bool signals_want_ending(void) {
    return is_signalled;
}

bool signals_would_crash(void (*job)(void *context), void *context) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    pid_t child = fork();
    if (!child) {
        for (size_t i = 0; i < COUNT_OF(crashes); i++)
            handle(crashes[i], SIG_DFL, false);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        job(context);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (WIFSIGNALED(status) && WTERMSIG(status) == crashes[i])
            return true;
    return false;
}

void signals_survive_closed_pipes(void) {
    handle(SIGPIPE, SIG_IGN, true);
}

bool signals_pipe_was_closed(FILE *stream) {
    (void)stream;
    return errno == EPIPE;
}

bool terminal_is_behind(FILE *stream) {
    return isatty(fileno(stream));
}

bool terminal_takes_escapes(FILE *stream) {
    const char *name = getenv("TERM");
    return terminal_is_behind(stream) && !(name && !strcmp(name, "dumb"));
}

// Channels

struct Listener {
    int socket;
    uint16_t port;
};

struct Channel {
    int input, output; // one socket, or the standard pair
};

static bool is_ready(int descriptor, short events, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, milliseconds) > 0;
}

// Passes on a new socket, or -1, which will neither block nor be inherited by the browser.
static int prepare_socket(int socket) {
    if (socket >= 0) {
        fcntl(socket, F_SETFL, O_NONBLOCK);
        fcntl(socket, F_SETFD, FD_CLOEXEC);
    }
    return socket;
}

Listener *listener_open(uint16_t port, Error *error) {
    struct sockaddr_in address = loopback_address(port);
    Listener *listener = memory_allocate(1, sizeof *listener);
    int own = listener->socket = prepare_socket(socket(AF_INET, SOCK_STREAM, 0));
    if (own < 0 || setsockopt(own, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(own, (struct sockaddr *)&address, sizeof address) || listen(own, 1) ||
        getsockname(own, (struct sockaddr *)&address, &(socklen_t){sizeof address})) {
        error_format(error, "cannot listen on 127.0.0.1:%u: %s", port, strerror(errno));
        listener_close(listener);
        return NULL;
    }
    listener->port = ntohs(address.sin_port);
    return listener;
}

uint16_t listener_port(const Listener *listener) {
    return listener->port;
}

void listener_close(Listener *listener) {
    if (listener && listener->socket >= 0)
        close(listener->socket);
    free(listener);
}

static Channel *open_channel(int input, int output) {
    signals_survive_closed_pipes();
    Channel *channel = memory_allocate(1, sizeof *channel);
    *channel = (Channel){input, output};
    return channel;
}

Channel *listener_accept(Listener *listener, int milliseconds) {
    if (!is_ready(listener->socket, POLLIN, milliseconds))
        return NULL;
    int client = prepare_socket(accept(listener->socket, NULL, NULL));
    if (client < 0)
        return NULL;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return open_channel(client, client);
}

Channel *channel_open_standard(void) {
    return open_channel(STDIN_FILENO, STDOUT_FILENO);
}

static ptrdiff_t count_moved(ssize_t result) {
    return result > 0 ? result : result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : CHANNEL_LOST;
}

// A pipe that is ready takes PIPE_BUF bytes without blocking.
ptrdiff_t channel_send(Channel *channel, const void *bytes, size_t size, int milliseconds) {
    bool ready = is_ready(channel->output, POLLOUT, milliseconds);
    return ready ? count_moved(write(channel->output, bytes, MIN(size, PIPE_BUF))) : 0;
}

ptrdiff_t channel_receive(Channel *channel, void *bytes, size_t size, int milliseconds) {
    bool ready = is_ready(channel->input, POLLIN, milliseconds);
    return ready ? count_moved(read(channel->input, bytes, size)) : 0;
}

void channel_close(Channel *channel) {
    if (channel->input == channel->output)
        close(channel->input);
    free(channel);
}

// Libraries

// A private copy has a new name, which dlopen() needs, and cannot change under the running code. Its
// descriptor stays open, since the name may be made from it, and dlopen() may remember a name for good.
Library *library_load(const char *name, Bytes file, Error *error) {
    char *path;
    int copy = posix_create_library_copy(&path);
    bool written = copy >= 0 && write(copy, file.data, file.size) == (ssize_t)file.size;
    void *handle = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!written) {
        error_from_system(error, name, "copy");
    } else if (!handle) {
        const char *reason = dlerror(), *after_name = strstr(reason, ": ");
        error_format(error, "%s: cannot be loaded: %s", name, after_name ? after_name + 2 : reason);
    }
    if (!handle && copy >= 0)
        close(copy);
    unlink(path); // if it is on disk; and now, because a program that is being written may well crash
    free(path);
    return handle;
}

void *library_find(Library *library, const char *symbol) {
    return dlsym(library, symbol);
}

void library_unload(Library *library) {
    dlclose(library);
}

void library_keep_loaded(const char *name) {
    dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

// Serving a page

bool host_random(void *buffer, size_t size) {
    return !getentropy(buffer, size);
}

// The browser gets a process group of its own, so that Ctrl+C in our terminal does not close it.
bool host_open_browser(const char *address) {
    char *const words[] = {(char *)POSIX_OPENER, (char *)address, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    bool started = !posix_spawnp(&(pid_t){0}, words[0], &actions, &attributes, words, posix_environment());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}
