// All that gbascope asks of the operating system, for Windows 10 and later. windows.manifest makes UTF-8 the
// program's code page, so arguments and paths are the same strings here as on other systems.
#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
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

#include <winsock2.h> // before windows.h, which would bring an older version

#include <windows.h>

#include <bcrypt.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <io.h>
#include <process.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LONGEST_PATH = 4096,
    MILLISECONDS = 1000,
    REPLACE_TRIES = 20,
    REPLACE_PAUSE_MILLISECONDS = 25,
    SPARE_TEXT_STREAMS = 16,
    STANDARD_INPUT_PIECE = 4096,
};

// Errors

// Sets errno from the last error of a Windows call, and returns false.
static bool fail(void) {
    static const struct {
        DWORD code;
        int number;
    } KNOWN[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                 {ERROR_PATH_NOT_FOUND, ENOENT},
                 {ERROR_INVALID_DRIVE, ENOENT},
                 {ERROR_BAD_NETPATH, ENOENT},
                 {ERROR_INVALID_NAME, EINVAL},
                 {ERROR_ACCESS_DENIED, EACCES},
                 {ERROR_SHARING_VIOLATION, EACCES},
                 {ERROR_FILE_EXISTS, EEXIST},
                 {ERROR_ALREADY_EXISTS, EEXIST},
                 {ERROR_DISK_FULL, ENOSPC},
                 {ERROR_WRITE_PROTECT, EROFS},
                 {ERROR_DIRECTORY, ENOTDIR},
                 {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        if (KNOWN[i].code == code)
            errno = KNOWN[i].number;
    return false;
}

// Starting and ending

static UINT former_input_page, former_output_page;

// The console belongs to the user's shell, which expects its code pages back.
static void restore_console(void) {
    SetConsoleCP(former_input_page);
    SetConsoleOutputCP(former_output_page);
}

static BOOL WINAPI on_console_event(DWORD event);

// The standard streams carry bytes unchanged. A keyboard stays in text mode, in which Ctrl+Z ends the input.
__attribute__((constructor)) static void start(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (!terminal_is_behind(stdin))
        _setmode(_fileno(stdin), _O_BINARY);
    former_input_page = GetConsoleCP();
    former_output_page = GetConsoleOutputCP();
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

// Paths

const char PATH_SEPARATORS[] = "/\\";
const char PATH_NULL_DEVICE[] = "NUL";

static char *with_slashes(char *path) {
    for (char *at = path; at && (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

static bool is_separator(char character) {
    return character && strchr(PATH_SEPARATORS, character);
}

// A root is `\`, `C:`, `C:\` or `\\server\share\`.
size_t path_root_length(const char *path) {
    size_t length = isalpha((uint8_t)path[0]) && path[1] == ':' ? 2 : 0;
    if (is_separator(path[0]) && is_separator(path[1])) {
        length = 2 + strcspn(path + 2, PATH_SEPARATORS);
        if (path[length])
            length += 1 + strcspn(path + length + 1, PATH_SEPARATORS);
    }
    return length + is_separator(path[length]);
}

// A handle that is good only for asking about a file or folder, and so is in nobody's way.
static HANDLE open_to_ask(const char *path) {
    return CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

char *path_real(const char *path) {
    static const char network[] = "\\\\?\\UNC\\", local[] = "\\\\?\\";
    char real[LONGEST_PATH];
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
    CloseHandle(file);
    if (!length || length >= sizeof real)
        return with_slashes(_fullpath(NULL, path, 0)); // some RAM disks and shared folders cannot say
    if (!strncmp(real, network, strlen(network)))
        return with_slashes(text_format("//%s", real + strlen(network)));
    return with_slashes(text_copy(real + (strncmp(real, local, strlen(local)) ? 0 : strlen(local))));
}

char *path_home(void) {
    return with_slashes(text_copy(getenv("USERPROFILE")));
}

char *path_in_settings(const char *name) {
    const char *folder = getenv("APPDATA");
    return with_slashes(text_format("%s/gbascope/%s", folder ? folder : ".", name));
}

void system_list(const char *folder, void (*take)(void *context, const char *name), void *context) {
    wchar_t pattern[LONGEST_PATH];
    char *narrow = text_format("%s/*", folder), name[3 * MAX_PATH];
    bool fits = MultiByteToWideChar(CP_UTF8, 0, narrow, -1, pattern, LONGEST_PATH);
    free(narrow);
    WIN32_FIND_DATAW entry; // the narrow kind has too little room for a long name in UTF-8
    HANDLE search = fits ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            take(context, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

// Reading files

static bool is_folder(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

// Windows spells out NUL, CON and the like as \\.\NAME, which is also where named pipes are.
static bool is_under(const char *path, const char *devices) {
    char full[LONGEST_PATH];
    DWORD length = GetFullPathNameA(path, sizeof full, full, NULL);
    return length && length < sizeof full && !strncasecmp(full, devices, strlen(devices));
}

static bool is_device(const char *path) {
    return is_under(path, "\\\\.\\");
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
    HANDLE file = is_device(path) ? INVALID_HANDLE_VALUE : open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return known;
}

// Others may write, rename and delete the file meanwhile, so a build never fails because of us.
static int open_descriptor(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    HANDLE file = CreateFileA(path, access, SHARE_ALL, NULL, disposition, flags, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    fail();
    if (errno == EACCES && is_folder(path))
        errno = EISDIR;
    return -1;
}

int file_open(const char *path, Error *error) {
    int descriptor = strcmp(path, "/dev/stdin") ? open_descriptor(path, GENERIC_READ, OPEN_EXISTING, 0)
                                                : _dup(_fileno(stdin));
    if (descriptor < 0)
        error_from_system(error, path, "read");
    return descriptor;
}

ptrdiff_t system_read(int descriptor, void *buffer, size_t size) {
    return _read(descriptor, buffer, (unsigned)MIN(size, INT_MAX));
}

void system_close(int descriptor) {
    _close(descriptor);
}

bool file_exists(const char *path) {
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool file_is_regular(const char *path) {
    return file_exists(path) && !is_folder(path) && !is_device(path);
}

bool system_is_same_file(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return describe(a, &first) && describe(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh && first.nFileIndexLow == second.nFileIndexLow;
}

bool system_is_same_name(const char *a, const char *b) {
    return !lstrcmpiA(a, b);
}

size_t file_size(const char *path) {
    BY_HANDLE_FILE_INFORMATION facts;
    bool regular = describe(path, &facts) && !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    return regular ? (size_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow : 0;
}

uint64_t file_mark(const char *path) {
    BY_HANDLE_FILE_INFORMATION file;
    if (!describe(path, &file))
        return 0;
    const uint64_t facts[] = {file.nFileIndexHigh, file.nFileIndexLow, file.nFileSizeLow,
                              file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime};
    return file_mark_of(facts, COUNT_OF(facts));
}

// Windows refuses a reader that will not share with writers while there is one.
bool file_is_being_written(const char *path) {
    HANDLE file =
        CreateFileA(path, GENERIC_READ, SHARE_ALL & ~FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

// Writing files

bool system_make_folder(const char *path) {
    return is_folder(path) || CreateDirectoryA(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
           fail();
}

bool system_is_stream(const char *path) {
    return is_device(path) || is_folder(path);
}

bool system_is_pipe(const char *path) {
    return is_under(path, "\\\\.\\pipe\\");
}

static FILE *create(const char *path, DWORD flags) {
    int descriptor = open_descriptor(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
}

FILE *file_create(const char *path) {
    return create(path, FILE_ATTRIBUTE_NORMAL);
}

static char *in_temporary_folder(const char *name) {
    char folder[LONGEST_PATH] = "";
    GetTempPathA(sizeof folder, folder);
    return text_format("%s%s", folder, name);
}

// A path in the user's temporary folder that no other file has. Its name says which process made it.
static char *temporary_name(const char *extension) {
    char name[MAX_PATH];
    uint64_t number = 0;
    host_random(&number, sizeof number);
    snprintf(name, sizeof name, "gbascope-%u-%016llx%s", system_process_id(), (unsigned long long)number,
             extension);
    return in_temporary_folder(name);
}

// tmpfile() uses the root of the drive, where a user may not write.
FILE *file_create_nameless(void) {
    char *path = temporary_name(".tmp");
    FILE *stream = create(path, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    free(path);
    return stream;
}

// A new file takes its permissions from its folder.
FILE *system_create_replacement(const char *temporary, const char *target) {
    enum { MAY_WRITE = 2 };
    return file_exists(target) && _access(target, MAY_WRITE) ? NULL : file_create(temporary);
}

// A file cannot be replaced while it is open, and virus scanners and indexers open new files for a moment.
bool system_replace(const char *temporary, const char *target) {
    for (int tries = 1; !MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING); tries++) {
        fail();
        if (errno != EACCES || tries == REPLACE_TRIES)
            return false;
        Sleep(REPLACE_PAUSE_MILLISECONDS);
    }
    return true;
}

bool system_flush_to_disk(FILE *stream) {
    return !fflush(stream) && !_commit(_fileno(stream));
}

unsigned system_process_id(void) {
    return GetCurrentProcessId();
}

// Memory

// Windows has no stream into memory, so text is gathered in a temporary file, which stays in the system's
// cache. Making one is slow, so they are used again.
static _Atomic(FILE *) spare_streams[SPARE_TEXT_STREAMS];

FILE *system_open_text_stream(char **text, size_t *size) {
    *text = NULL;
    *size = 0;
    for (size_t i = 0; i < SPARE_TEXT_STREAMS; i++) {
        FILE *spare = atomic_exchange(&spare_streams[i], NULL);
        if (spare)
            return spare;
    }
    return file_create_nameless();
}

bool system_close_text_stream(FILE *stream, char **text, size_t *size) {
    long length = ftell(stream);
    bool whole = length >= 0 && !ferror(stream) && !fseek(stream, 0, SEEK_SET);
    *size = whole ? (size_t)length : 0;
    *text = memory_allocate(*size + 1, 1);
    whole = whole && fread(*text, 1, *size, stream) == *size;
    rewind(stream);
    for (size_t i = 0; stream && i < SPARE_TEXT_STREAMS; i++)
        stream = atomic_exchange(&spare_streams[i], stream);
    if (stream)
        fclose(stream);
    return whole;
}

// Windows takes neither of these pieces of advice.
void system_expect_filling(uint8_t *data, size_t size) {
    (void)data, (void)size;
}

void memory_keep_freed(void) {
}

// The clock

double host_time(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

// Sleep() is rounded up to the system's tick of 16 ms, unless a shorter one is asked for.
void host_sleep_until(double time) {
    timeBeginPeriod(1);
    for (double left; (left = time - host_time()) > 0;)
        Sleep((DWORD)(left * MILLISECONDS));
    timeEndPeriod(1);
}

// Threads

struct Thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

struct Lock {
    SRWLOCK lock;
};

// MinGW's mathematics needs the x87's full precision, which it sets for the first thread alone.
static unsigned WINAPI run_thread(void *context) {
    Thread *thread = context;
    _fpreset();
    thread->run(thread->context);
    return 0;
}

Thread *thread_start(void (*run)(void *context), void *context) {
    Thread *thread = memory_allocate(1, sizeof *thread);
    *thread = (Thread){.run = run, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    free(thread);
}

size_t thread_count_processors(void) {
    DWORD_PTR ours, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours ? __builtin_popcountll(ours) : 1;
}

Lock *lock_create(void) {
    Lock *lock = memory_allocate(1, sizeof *lock);
    InitializeSRWLock(&lock->lock);
    return lock;
}

void lock_destroy(Lock *lock) {
    free(lock);
}

void lock_take(Lock *lock) {
    AcquireSRWLockExclusive(&lock->lock);
}

bool lock_try(Lock *lock) {
    return TryAcquireSRWLockExclusive(&lock->lock);
}

void lock_release(Lock *lock) {
    ReleaseSRWLockExclusive(&lock->lock);
}

// Signals and the terminal

static atomic_bool is_signalled, notes_interrupt, catches_endings;

// This runs on a thread of its own. When the console is closed, Windows ends the program as soon as this
// returns, or after five seconds, so it waits while the main thread saves and exits.
static BOOL WINAPI on_console_event(DWORD event) {
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (!catches_endings && !(is_key && notes_interrupt)) {
        restore_console();
        return FALSE;
    }
    is_signalled = true;
    if (!is_key)
        Sleep(INFINITE);
    return TRUE;
}

// Ctrl+C always ends a read from the console.
void signals_set_interrupt(InterruptEffect effect) {
    notes_interrupt = effect != INTERRUPT_ENDS_PROGRAM;
    is_signalled = false;
}

bool signals_take_interrupt(void) {
    return atomic_exchange(&is_signalled, false);
}

void signals_catch_endings(void) {
    catches_endings = true;
}

bool signals_want_ending(void) {
    return is_signalled;
}

bool signals_would_crash(void (*job)(void *context), void *context) {
    (void)job;
    (void)context;
    return false;
}

// On Windows such a write always just fails.
void signals_survive_closed_pipes(void) {
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

// The C library does not set errno to EPIPE, but a pipe has no other way to fail.
bool signals_pipe_was_closed(FILE *stream) {
    return GetFileType(handle_of(stream)) == FILE_TYPE_PIPE;
}

// _isatty() would also say so of NUL.
bool terminal_is_behind(FILE *stream) {
    return GetConsoleMode(handle_of(stream), &(DWORD){0});
}

bool terminal_takes_escapes(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// Channels

struct Listener {
    SOCKET socket;
    uint16_t port;
};

struct Channel {
    SOCKET socket; // INVALID_SOCKET for the standard pair
};

static bool is_ready(SOCKET socket, short events, int milliseconds) {
    return WSAPoll(&(WSAPOLLFD){.fd = socket, .events = events}, 1, milliseconds) > 0;
}

static const char *socket_problem(void) {
    int code = WSAGetLastError();
    return code == WSAEADDRINUSE ? "Address already in use" : strerror(code == WSAEACCES ? EACCES : EIO);
}

// Without SO_EXCLUSIVEADDRUSE, another program could take the port over.
Listener *listener_open(uint16_t port, Error *error) {
    struct sockaddr_in address = loopback_address(port);
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    Listener *listener = memory_allocate(1, sizeof *listener);
    SOCKET own = listener->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (own == INVALID_SOCKET || ioctlsocket(own, FIONBIO, &(u_long){1}) ||
        setsockopt(own, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(int){1}, sizeof(int)) ||
        bind(own, (struct sockaddr *)&address, sizeof address) || listen(own, 1) ||
        getsockname(own, (struct sockaddr *)&address, &(int){sizeof address})) {
        error_format(error, "cannot listen on 127.0.0.1:%u: %s", port, socket_problem());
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
    if (listener && listener->socket != INVALID_SOCKET)
        closesocket(listener->socket);
    free(listener);
}

static Channel *open_channel(SOCKET socket) {
    Channel *channel = memory_allocate(1, sizeof *channel);
    channel->socket = socket;
    return channel;
}

// Like its listener, the connection never blocks.
Channel *listener_accept(Listener *listener, int milliseconds) {
    if (!is_ready(listener->socket, POLLIN, milliseconds))
        return NULL;
    SOCKET client = accept(listener->socket, NULL, NULL);
    if (client == INVALID_SOCKET)
        return NULL;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    return open_channel(client);
}

// Standard input may be a pipe, a socket, a file or a console, and Windows has no one way to wait for them
// all. So a thread reads it, until the program ends, and hands over each piece.
static struct {
    Thread *reader;
    HANDLE filled, emptied;
    uint8_t bytes[STANDARD_INPUT_PIECE];
    DWORD count, taken; // a count of 0 is the end
} input;

static void read_standard_input(void *context) {
    (void)context;
    do {
        input.taken = 0;
        if (!ReadFile(handle_of(stdin), input.bytes, sizeof input.bytes, &input.count, NULL))
            input.count = 0;
    } while (SignalObjectAndWait(input.filled, input.emptied, INFINITE, FALSE) == WAIT_OBJECT_0);
}

Channel *channel_open_standard(void) {
    if (!input.reader) {
        input.filled = memory_check(CreateEventA(NULL, TRUE, FALSE, NULL));
        input.emptied = memory_check(CreateEventA(NULL, FALSE, FALSE, NULL));
        input.reader = memory_check(thread_start(read_standard_input, NULL));
    }
    return open_channel(INVALID_SOCKET);
}

static ptrdiff_t count_moved(int result) {
    return result > 0 ? result : result < 0 && WSAGetLastError() == WSAEWOULDBLOCK ? 0 : CHANNEL_LOST;
}

// There is no asking whether a pipe has room, so a write to standard output waits for its reader.
ptrdiff_t channel_send(Channel *channel, const void *bytes, size_t size, int milliseconds) {
    DWORD count = (DWORD)MIN(size, INT_MAX);
    if (channel->socket == INVALID_SOCKET)
        return WriteFile(handle_of(stdout), bytes, count, &count, NULL) ? (ptrdiff_t)count : CHANNEL_LOST;
    bool ready = is_ready(channel->socket, POLLOUT, milliseconds);
    return ready ? count_moved(send(channel->socket, bytes, (int)count, 0)) : 0;
}

static ptrdiff_t receive_standard(void *bytes, size_t size, int milliseconds) {
    if (WaitForSingleObject(input.filled, milliseconds) != WAIT_OBJECT_0)
        return 0;
    if (!input.count)
        return CHANNEL_LOST;
    size = MIN(size, input.count - input.taken);
    memcpy(bytes, input.bytes + input.taken, size);
    input.taken += size;
    if (input.taken == input.count) {
        ResetEvent(input.filled);
        SetEvent(input.emptied);
    }
    return (ptrdiff_t)size;
}

ptrdiff_t channel_receive(Channel *channel, void *bytes, size_t size, int milliseconds) {
    if (channel->socket == INVALID_SOCKET)
        return receive_standard(bytes, size, milliseconds);
    bool ready = is_ready(channel->socket, POLLIN, milliseconds);
    return ready ? count_moved(recv(channel->socket, bytes, (int)MIN(size, INT_MAX), 0)) : 0;
}

void channel_close(Channel *channel) {
    if (channel->socket != INVALID_SOCKET)
        closesocket(channel->socket);
    free(channel);
}

// Libraries

struct Library {
    HMODULE handle;
    char *copy;
};

bool library_is_unfinished(Bytes file) {
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS headers;
    IMAGE_SECTION_HEADER section;
    if (memcmp(file.data, "MZ", MIN(file.size, 2)) != 0)
        return false;
    if (file.size < sizeof stub)
        return true;
    memcpy(&stub, file.data, sizeof stub);
    size_t at = (DWORD)stub.e_lfanew;
    if (at + sizeof headers > file.size)
        return true;
    memcpy(&headers, file.data + at, sizeof headers);
    at += offsetof(IMAGE_NT_HEADERS, OptionalHeader) + headers.FileHeader.SizeOfOptionalHeader;
    for (unsigned i = 0; i < headers.FileHeader.NumberOfSections; i++, at += sizeof section) {
        if (at + sizeof section > file.size)
            return true;
        memcpy(&section, file.data + at, sizeof section);
        if ((size_t)section.PointerToRawData + section.SizeOfRawData > file.size)
            return true;
    }
    return false;
}

static bool is_running(unsigned process_id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, process_id);
    if (!process)
        return GetLastError() == ERROR_ACCESS_DENIED;
    bool running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return running;
}

static void remove_if_abandoned_copy(void *context, const char *name) {
    (void)context;
    unsigned maker;
    int length = 0;
    if (sscanf(name, "gbascope-%u-%*16[0-9a-f].dll%n", &maker, &length) != 1 || !length || name[length] ||
        is_running(maker))
        return;
    char *path = in_temporary_folder(name);
    DeleteFileA(path);
    free(path);
}

// Windows locks a loaded file, so without a private copy the library could not be rebuilt. Nor can the copy
// be deleted while it is loaded, so a process that crashes leaves that to the next.
Library *library_load(const char *name, Bytes file, Error *error) {
    char *folder = in_temporary_folder(".");
    system_list(folder, remove_if_abandoned_copy, NULL);
    free(folder);
    Library *library = memory_allocate(1, sizeof *library);
    library->copy = temporary_name(".dll");
    if (output_write(library->copy, OUTPUT_UNGUARDED, file.data, file.size, error)) {
        library->handle = LoadLibraryA(library->copy);
        if (library->handle)
            return library;
        error_format(error, "%s: cannot be loaded as a 64-bit DLL (Windows error %lu)", name, GetLastError());
    }
    library_unload(library);
    return NULL;
}

void *library_find(Library *library, const char *symbol) {
    return (void *)GetProcAddress(library->handle, symbol);
}

void library_unload(Library *library) {
    if (library->handle)
        FreeLibrary(library->handle);
    DeleteFileA(library->copy);
    free(library->copy);
    free(library);
}

void library_keep_loaded(const char *name) {
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &(HMODULE){0});
}

// Serving a page

bool host_random(void *buffer, size_t size) {
    return BCRYPT_SUCCESS(BCryptGenRandom(NULL, buffer, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}

bool host_open_browser(const char *address) {
    enum { LAST_ERROR_CODE = 32 };
    return (intptr_t)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) > LAST_ERROR_CODE;
}
