// The sound device. SDL's disk driver stands in for one: a failed write is a lost device.
#include "testsuite/window/display.h"

#include <unistd.h>

TEST(a_lost_device_is_reopened) {
    folder_enter();
    ck_assert(!symlink("/dev/full", "speaker"));
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", "speaker", true);
    window_open("run");
    wait_for_log("the sound device was lost");
    ck_assert(!unlink("speaker"));
    wait_for_log("The sound is back");
    while (!file_size("speaker"))
        window_play_past(window_pause() + 10);
    ck_assert_int_eq(window_close(), 0);
}
