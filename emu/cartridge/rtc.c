#include "emu/cartridge/rtc.h"

#include "emu/clock.h"

#include <stdbool.h>

// A command byte, sent from its top bit, is 0110, a register, and 1 for a read. Parameters are sent from
// their bottom bit.
enum { COMMAND_BITS = 8, COMMAND_CODE = 6, COMMAND_READ = 1 };
typedef enum Register { RESET, CONTROL, DATE_TIME, TIME } Register;
enum { YEAR, MONTH, DAY, WEEKDAY, HOUR, MINUTE, SECOND };

enum {
    CONTROL_24_HOURS = 0x40,
    CONTROL_BITS = 0x6A,
    HOUR_AFTERNOON = 0x80,
    DAY_SECONDS = 24 * 60 * 60,
    HOUR_SECONDS = 60 * 60,
    SATURDAY = 6,     // as 1 January 2000 was
    START_DAY = 8766, // 1 January 2024, counted from 2000
};

static const int64_t century_seconds = INT64_C(36525) * DAY_SECONDS;

void rtc_init(Rtc *rtc) {
    *rtc = (Rtc){
        .seconds_at_zero = START_DAY * DAY_SECONDS, .weekday_shift = SATURDAY, .control = CONTROL_24_HOURS};
}

static uint8_t to_bcd(unsigned value) {
    return value / 10 << 4 | value % 10;
}

static int from_bcd(uint8_t value) {
    return (value >> 4) * 10 + (value & 15);
}

static uint64_t seconds_at(const Rtc *rtc, uint64_t time) {
    return rtc->seconds_at_zero + time / GBA_CYCLES_PER_SECOND;
}

// The weekday is a counter of its own, with no tie to the date.
static unsigned weekday(const Rtc *rtc, uint64_t time) {
    return (seconds_at(rtc, time) / DAY_SECONDS + rtc->weekday_shift) % 7;
}

// Months count from January 2000. To the chip, every fourth year is a leap year.
static int64_t days_before_month(int months) {
    static const int16_t days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    if (months < 0)
        return -31;
    int year = months / 12, month = months % 12;
    return year * 365 + (year + 3) / 4 + days_before[month] + (year % 4 == 0 && month >= 2);
}

static void get_date_time(const Rtc *rtc, uint64_t time, uint8_t *fields) {
    int64_t seconds = (int64_t)(seconds_at(rtc, time) % century_seconds), days = seconds / DAY_SECONDS;
    unsigned hour = seconds / HOUR_SECONDS % 24;
    int months = (int)(days / 31);
    while (days_before_month(months + 1) <= days)
        months++;
    fields[YEAR] = to_bcd(months / 12);
    fields[MONTH] = to_bcd(months % 12 + 1);
    fields[DAY] = to_bcd(days - days_before_month(months) + 1);
    fields[WEEKDAY] = weekday(rtc, time);
    fields[HOUR] =
        to_bcd(rtc->control & CONTROL_24_HOURS ? hour : hour % 12) | (hour >= 12 ? HOUR_AFTERNOON : 0);
    fields[MINUTE] = to_bcd(seconds / 60 % 60);
    fields[SECOND] = to_bcd(seconds % 60);
}

static void set_date_time(Rtc *rtc, uint64_t time, const uint8_t *fields) {
    bool add_twelve = !(rtc->control & CONTROL_24_HOURS) && fields[HOUR] & HOUR_AFTERNOON;
    int months = 12 * from_bcd(fields[YEAR]) + from_bcd(fields[MONTH] & 0x1F) - 1;
    int64_t days = days_before_month(months) + from_bcd(fields[DAY] & 0x3F) - 1;
    int64_t hours = days * 24 + from_bcd(fields[HOUR] & 0x3F) + (add_twelve ? 12 : 0);
    int64_t minutes = hours * 60 + from_bcd(fields[MINUTE] & 0x7F);
    int64_t at_zero =
        minutes * 60 + from_bcd(fields[SECOND] & 0x7F) - (int64_t)(time / GBA_CYCLES_PER_SECOND);
    rtc->seconds_at_zero = (at_zero % century_seconds + century_seconds) % century_seconds;
    rtc->weekday_shift = (rtc->weekday_shift + (fields[WEEKDAY] & 7) + 7 - weekday(rtc, time)) % 7;
}

static bool is_command(const Rtc *rtc, Register target) {
    return rtc->command >> 1 == (COMMAND_CODE << 3 | target);
}

// A command's parameters are the bytes of `parameters` from this one on.
static unsigned first_parameter(const Rtc *rtc) {
    if (is_command(rtc, DATE_TIME))
        return YEAR;
    if (is_command(rtc, TIME))
        return HOUR;
    return RTC_DATE_TIME_BYTES - is_command(rtc, CONTROL);
}

static void begin_command(Rtc *rtc, uint64_t time) {
    if (is_command(rtc, RESET)) {
        rtc->control = 0;
        set_date_time(rtc, time, (const uint8_t[RTC_DATE_TIME_BYTES]){[MONTH] = 1, [DAY] = 1});
    }
    get_date_time(rtc, time, rtc->parameters);
    if (is_command(rtc, CONTROL))
        rtc->parameters[first_parameter(rtc)] = rtc->control;
}

static void finish_write(Rtc *rtc, uint64_t time) {
    if (is_command(rtc, CONTROL))
        rtc->control = rtc->parameters[first_parameter(rtc)] & CONTROL_BITS;
    else
        set_date_time(rtc, time, rtc->parameters);
}

// Where the next bit lies in `parameters`; past their end once the command is over.
static unsigned parameter_bit(const Rtc *rtc) {
    return 8 * first_parameter(rtc) + rtc->clocked - COMMAND_BITS;
}

static void clock_rises(Rtc *rtc, uint64_t time, unsigned level) {
    if (rtc->clocked < COMMAND_BITS) {
        rtc->command = rtc->command << 1 | level;
        if (++rtc->clocked == COMMAND_BITS)
            begin_command(rtc, time);
        return;
    }
    unsigned bit = parameter_bit(rtc);
    if (bit >= 8 * RTC_DATE_TIME_BYTES)
        return;
    rtc->clocked++;
    if (rtc->command & COMMAND_READ)
        return;
    rtc->parameters[bit / 8] = rtc->parameters[bit / 8] >> 1 | level << 7;
    if (bit + 1 == 8 * RTC_DATE_TIME_BYTES)
        finish_write(rtc, time);
}

static void clock_falls(Rtc *rtc) {
    if (rtc->clocked < COMMAND_BITS || !(rtc->command & COMMAND_READ))
        return;
    unsigned bit = parameter_bit(rtc);
    rtc->output = bit >= 8 * RTC_DATE_TIME_BYTES || rtc->parameters[bit / 8] >> bit % 8 & 1;
}

// The chip takes the data level that was set up before the clock's rise.
void rtc_drive(Rtc *rtc, uint64_t time, unsigned pins) {
    unsigned before = rtc->pins;
    rtc->pins = pins;
    if (!(pins & before & RTC_CS))
        rtc->clocked = rtc->command = 0;
    if (!(pins & RTC_CS))
        rtc->output = 0;
    else if (pins & ~before & RTC_SCK && before & RTC_CS)
        clock_rises(rtc, time, (before & RTC_SIO) != 0);
    else if (before & ~pins & RTC_SCK)
        clock_falls(rtc);
}
