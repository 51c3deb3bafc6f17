#include "emu/clock.h"
#include "emu/serial.h"
#include "testsuite/support/test.h"

enum { SIODATA32 = 0x120, SIOCNT = 0x128, SIODATA8 = 0x12A, RCNT = 0x134, JOYCNT = 0x140, JOY_TRANS = 0x154 };

static Serial serial;

static void store(uint64_t time, unsigned offset, uint16_t value) {
    serial_write(&serial, time, offset, value, 0xFFFF);
}

static uint16_t read_back(uint16_t rcnt, uint16_t siocnt, unsigned offset, uint16_t value) {
    serial_init(&serial);
    store(0, RCNT, rcnt);
    store(0, SIOCNT, siocnt);
    store(0, offset, value);
    return serial_read(&serial, 0, offset);
}

LOOP_TEST(registers_read_back_by_mode, 0, 6) {
    static const struct {
        uint16_t rcnt, siocnt;
        uint16_t data32_read, siocnt_read, data8_read, rcnt_read;
    } modes[] = {
        {0x0000, 0x0000, 0x0000, 0x4F8F, 0xFFFF, 0x01F5}, {0x0000, 0x1000, 0xFFFF, 0x5F8F, 0xFFFF, 0x01F5},
        {0x0000, 0x2000, 0x0000, 0x6F8F, 0xFFFF, 0x01FF}, {0x0000, 0x3000, 0x0000, 0x7FAF, 0x0000, 0x01FF},
        {0x8000, 0x0000, 0x0000, 0x4F8F, 0xFFFF, 0x81FF}, {0xC000, 0x0000, 0x0000, 0x4F8F, 0xFFFF, 0xC1FC},
    };
    uint16_t rcnt = modes[_i].rcnt, siocnt = modes[_i].siocnt;
    ck_assert_uint_eq(read_back(rcnt, siocnt, SIODATA32, 0xFFFF), modes[_i].data32_read);
    ck_assert_uint_eq(read_back(rcnt, siocnt, SIOCNT, siocnt | 0xCFFF), modes[_i].siocnt_read);
    ck_assert_uint_eq(read_back(rcnt, siocnt, SIODATA8, 0xFFFF), modes[_i].data8_read);
    ck_assert_uint_eq(read_back(rcnt, siocnt, RCNT, rcnt | 0x3FFF), modes[_i].rcnt_read);
    ck_assert_uint_eq(read_back(rcnt, siocnt, JOYCNT, 0xFFFF), 0x40);
    ck_assert_uint_eq(read_back(rcnt, siocnt, JOY_TRANS, 0xFFFF), 0);
}

LOOP_TEST(a_transfer_on_the_internal_clock_receives_ones, 0, 4) {
    bool fast = _i & 1, wide = _i & 2;
    uint64_t end = 100 + (wide ? 32 : 8) * (fast ? 8 : 64) + 6;
    serial_init(&serial);
    store(0, SIODATA8, 0x0AA0);
    store(100, SIOCNT, 0x4081 | (fast ? 0x0002 : 0) | (wide ? 0x1000 : 0));
    ck_assert_uint_eq(serial_next_event(&serial), end);
    ck_assert(serial_read(&serial, end - 1, SIOCNT) & 0x80);
    ck_assert(!(serial_read(&serial, end, SIOCNT) & 0x80));
    ck_assert(!serial_finish(&serial, end - 1) && serial_finish(&serial, end));
    ck_assert_uint_eq(serial_next_event(&serial), GBA_NEVER);
    ck_assert_uint_eq(serial_read(&serial, end, SIODATA8), wide ? 0x0AA0 : 0x0AFF);
    ck_assert_uint_eq(serial_read(&serial, end, SIODATA32 + 2), wide ? 0xFFFF : 0);
}

LOOP_TEST(a_transfer_that_needs_a_partner_never_ends, 0, 2) {
    serial_init(&serial);
    store(0, SIOCNT, _i ? 0x6083 : 0x4080);
    ck_assert_uint_eq(serial_next_event(&serial), GBA_NEVER);
    ck_assert(serial_read(&serial, GBA_CYCLES_PER_SECOND, SIOCNT) & 0x80);
}

TEST(writes_during_a_transfer) {
    serial_init(&serial);
    store(0, SIOCNT, 0x0081);
    ck_assert_uint_eq(serial_next_event(&serial), GBA_NEVER);
    serial_write(&serial, 100, SIOCNT, 0x4000, 0xFF00);
    ck_assert_uint_eq(serial_next_event(&serial), 518);
    store(200, SIOCNT, 0x4001);
    ck_assert_uint_eq(serial_next_event(&serial), GBA_NEVER);
}
