#include "emu/cartridge/cartridge.h"
#include "emu/clock.h"
#include "testsuite/support/test.h"

enum { DATA = 0x080000C4, DIRECTION = 0x080000C6, CONTROL = 0x080000C8 };
enum { RESET = 0x60, SET_CONTROL = 0x62, GET_CONTROL, SET_DATE_TIME, GET_DATE_TIME, SET_TIME, GET_TIME };

static Cartridge cartridge;
static uint64_t now;

static void store(uint32_t address, uint16_t value) {
    cartridge_write_gpio(&cartridge, now, address, value);
}

static void start(void) {
    now = 0;
    cartridge_init(&cartridge, NULL, 0);
    store(CONTROL, 1);
}

static void wait_seconds(uint64_t seconds) {
    now += seconds * GBA_CYCLES_PER_SECOND;
}

static unsigned clock_bit(unsigned level) {
    store(DATA, RTC_CS | level * RTC_SIO);
    store(DATA, RTC_CS | level * RTC_SIO | RTC_SCK);
    return (cartridge_read_gpio(&cartridge, DATA) & RTC_SIO) != 0;
}

// Parameters are written here as they are read aloud: the first byte is the highest.
static uint64_t transfer(uint8_t command, unsigned bytes, uint64_t parameters) {
    store(DATA, RTC_SCK);
    store(DATA, RTC_SCK | RTC_CS);
    store(DIRECTION, RTC_SCK | RTC_SIO | RTC_CS);
    for (unsigned bit = 8; bit--;)
        clock_bit(command >> bit & 1);
    if (command & 1)
        store(DIRECTION, RTC_SCK | RTC_CS);
    uint64_t answer = 0;
    while (bytes--)
        for (unsigned bit = 8 * bytes; bit < 8 * bytes + 8; bit++)
            answer |= (uint64_t)clock_bit(parameters >> bit & 1) << bit;
    store(DATA, RTC_SCK);
    return answer;
}

TEST(the_port_is_hidden_until_made_readable) {
    cartridge_init(&cartridge, NULL, 0);
    store(CONTROL + 2, 1);
    store(CONTROL + 0x100, 1);
    ck_assert(!cartridge_gpio_readable(&cartridge));
    store(CONTROL, 1);
    store(DIRECTION, 0xFFF9);
    store(DATA, 0xFFFF);
    ck_assert(cartridge_gpio_readable(&cartridge));
    ck_assert_uint_eq(cartridge_read_gpio(&cartridge, DIRECTION), 9);
    ck_assert_uint_eq(cartridge_read_gpio(&cartridge, DATA), 9);
}

TEST(it_counts_emulated_time_from_a_fixed_date) {
    start();
    ck_assert_uint_eq(transfer(GET_CONTROL, 1, 0), 0x40);
    ck_assert_uint_eq(transfer(GET_DATE_TIME, 7, 0), 0x24010101000000);
    wait_seconds(59 * 86400 + 13 * 3600 + 25 * 60 + 36);
    ck_assert_uint_eq(transfer(GET_DATE_TIME, 7, 0), 0x24022904932536);
    transfer(SET_CONTROL, 1, 0);
    ck_assert_uint_eq(transfer(GET_TIME, 3, 0), 0x812536);
}

TEST(it_runs_on_from_where_it_is_set) {
    start();
    wait_seconds(1000);
    transfer(SET_DATE_TIME, 7, 0x99123106235958);
    wait_seconds(3);
    ck_assert_uint_eq(transfer(GET_DATE_TIME, 7, 0), 0x00010100000001);
    transfer(SET_TIME, 3, 0x071500);
    ck_assert_uint_eq(transfer(GET_DATE_TIME, 7, 0), 0x00010100071500);
}

TEST(reset_clears_the_date_and_control) {
    start();
    wait_seconds(1000);
    transfer(RESET, 0, 0);
    ck_assert_uint_eq(transfer(GET_CONTROL, 1, 0), 0);
    ck_assert_uint_eq(transfer(GET_DATE_TIME, 7, 0), 0x00010100000000);
    ck_assert_uint_eq(transfer(0x6B, 1, 0), 0xFF);
}
