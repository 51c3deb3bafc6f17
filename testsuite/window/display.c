#include "testsuite/window/display.h"

#include "frontend/load/picture.h"
#include "frontend/window/host/pacer.h"

#define Font XFontId
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#undef Font
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120, POLL_MICROSECONDS = 20000, TEXT_SIZE = 4096, TOP_BITS = 0xF8F8F8 };

// Check gives each test its own process.
static struct {
    pid_t server, program;
    Display *display;
    Window window;
    size_t log_searched;
    char text[TEXT_SIZE];
} the;

static void keep_waiting(double began, const char *what) {
    ck_assert_msg(host_time() < began + PATIENCE_SECONDS && !waitpid(the.program, NULL, WNOHANG),
                  "gave up waiting for %s; the log has:\n%.3000s", what, folder_read_text("log"));
    usleep(POLL_MICROSECONDS);
}

#define WAIT_UNTIL(condition, what)                 \
    for (double began = host_time(); !(condition);) \
    keep_waiting(began, what)

// It ends with the test, however that ends.
static pid_t start(const char *const *words, const char *out, const char *log) {
    folder_write_text(out, "");
    folder_write_text(log, "");
    pid_t child = fork();
    if (child)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open(out, O_WRONLY), STDOUT_FILENO);
    dup2(open(log, O_WRONLY), STDERR_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(EXIT_FAILURE);
}

// Windows come and go while they are being asked about.
static int ignore_error(Display *display, XErrorEvent *event) {
    (void)display, (void)event;
    return 0;
}

static void start_display(void) {
    the.program = the.server = start((const char *[]){"Xvfb", "-displayfd", "1", "-screen", "0",
                                                      "1280x800x24", "-nolisten", "tcp", "-noreset", NULL},
                                     "display", "log");
    WAIT_UNTIL(strchr(folder_read_text("display"), '\n'), "the display");
    snprintf(the.text, sizeof the.text, ":%ld", strtol(folder_read_text("display"), NULL, 10));
    const char *const settings[][2] = {{"DISPLAY", the.text},
                                       {"SDL_VIDEODRIVER", "x11"},
                                       {"SDL_RENDER_DRIVER", "software"},
                                       {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
                                       {"XDG_CONFIG_HOME", "config"},
                                       {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
                                       {"LSAN_OPTIONS", "detect_leaks=0"}}; // SDL's X11 driver leaks
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], true);
    setenv("SDL_AUDIODRIVER", "dummy", false);
    XSetErrorHandler(ignore_error);
    the.display = XOpenDisplay(NULL);
    ck_assert_ptr_nonnull(the.display);
    XAutoRepeatOff(the.display); // or a slow machine would turn one press into several
}

static const char *find_in_title(Window window, const char *part) {
    XTextProperty name = {0};
    XGetWMName(the.display, window, &name);
    snprintf(the.text, sizeof the.text, "%s", name.value ? (const char *)name.value : "");
    XFree(name.value);
    return strstr(the.text, part);
}

// The title has the file's name once a frame has been drawn.
static bool find_window(void) {
    Window root, parent, *children;
    unsigned count;
    XQueryTree(the.display, DefaultRootWindow(the.display), &root, &parent, &children, &count);
    the.window = None;
    for (unsigned i = 0; i < count; i++)
        the.window = find_in_title(children[i], " - gbascope") ? children[i] : the.window;
    XFree(children);
    return the.window;
}

// There is no window manager to give it the keyboard.
void window_open_with(const char *const *words) {
    if (!the.server)
        start_display();
    the.log_searched = 0;
    the.program = start(words, "out", "log");
    WAIT_UNTIL(find_window(), "the window");
    XSetInputFocus(the.display, the.window, RevertToPointerRoot, CurrentTime);
    XSync(the.display, False);
}

int window_wait_for_exit(void) {
    int status;
    ck_assert(waitpid(the.program, &status, 0) > 0 && WIFEXITED(status));
    return WEXITSTATUS(status);
}

int window_close(void) {
    press("Escape");
    return window_wait_for_exit();
}

void window_signal(int number) {
    kill(the.program, number);
}

void window_lose_display(void) {
    XCloseDisplay(the.display);
    kill(the.server, SIGTERM);
}

void window_resize(int width, int height) {
    XMoveResizeWindow(the.display, the.window, 0, 0, width, height);
    XSync(the.display, False);
}

const char *wait_for_log(const char *part) {
    const char *log, *found;
    WAIT_UNTIL((log = folder_read_text("log")) && (found = strstr(log + the.log_searched, part)) &&
                   strchr(found, '\n'),
               part);
    the.log_searched = found + strlen(part) - log;
    return found;
}

const char *wait_for_title(const char *part) {
    WAIT_UNTIL(find_in_title(the.window, part), part);
    return strstr(the.text, part);
}

unsigned window_pause(void) {
    static const char paused[] = "Paused at frame ";
    press("p");
    return strtoul(wait_for_title(paused) + strlen(paused), NULL, 10);
}

unsigned window_play_past(unsigned frame) {
    unsigned reached = 0;
    while (reached < frame) {
        if (find_in_title(the.window, "Paused"))
            press("p");
        WAIT_UNTIL(!find_in_title(the.window, "Paused"), "play");
        usleep(10 * POLL_MICROSECONDS);
        reached = window_pause();
    }
    return reached;
}

static bool has_size(int width, int height) {
    XWindowAttributes attributes;
    return XGetWindowAttributes(the.display, the.window, &attributes) && attributes.width == width &&
           attributes.height == height;
}

void wait_for_size(int width, int height) {
    WAIT_UNTIL(has_size(width, height), "another size");
}

// Null while the area is not all on the screen.
static XImage *grab(Area area) {
    return XGetImage(the.display, the.window, area.x, area.y, area.width, area.height, AllPlanes, ZPixmap);
}

// -1 if it cannot be seen.
static long count_colour(Area area, Colour colour) {
    XImage *image = grab(area);
    if (!image)
        return -1;
    long count = 0;
    for (int i = 0; i < area.width * area.height; i++)
        count += XGetPixel(image, i % area.width, i / area.width) == colour;
    XDestroyImage(image);
    return count;
}

static const char *name_colour(Colour colour) {
    snprintf(the.text, sizeof the.text, "a change in colour %06X", colour);
    return the.text;
}

void wait_for_colour(Area area, Colour colour, unsigned least) {
    WAIT_UNTIL(count_colour(area, colour) >= (long)least, name_colour(colour));
}

void wait_for_no_colour(Area area, Colour colour) {
    WAIT_UNTIL(!count_colour(area, colour), name_colour(colour));
}

// Labels may lie over the top and the bottom, at the left.
static bool shows(Area area, const uint16_t *picture) {
    XImage *image = grab(area);
    bool same = image;
    for (int y = 0; same && y < area.height * 4 / 5; y++) {
        for (int x = y < area.height / 8 ? area.width / 2 : 0; x < area.width; x++) {
            uint32_t pixel = picture[y * GBA_HEIGHT / area.height * GBA_WIDTH + x * GBA_WIDTH / area.width];
            Colour colour = pixel % 32 * 8 << 16 | pixel / 32 % 32 * 8 << 8 | pixel / 1024 * 8;
            same &= (XGetPixel(image, x, y) & TOP_BITS) == colour;
        }
    }
    if (image)
        XDestroyImage(image);
    return same;
}

void wait_for_picture(Area area, const char *path) {
    uint16_t picture[PICTURE_PIXELS];
    Error error;
    ck_assert_msg(picture_load(path, picture, &error), "%s", error.message);
    WAIT_UNTIL(shows(area, picture), path);
}
