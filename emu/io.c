#include "emu/io.h"

#include "emu/bus_store.h"

enum { DMA_BASE = 0x0B0, TIMER_BASE = 0x100, REGISTERS_END = 0x304 };
enum { MEMORY_CONTROL = 0x800, MEMORY_CONTROL_MIRROR = 0x10000 };

typedef enum Register {
    UNMAPPED,
    ZERO,
    VIDEO,
    VIDEO_WRITE_ONLY,
    STATUS,
    VCOUNT,
    SOUND,
    DMA,
    TIMER_COUNTER,
    TIMER_CONTROL,
    SERIAL,
    KEYINPUT,
    KEYCNT,
    IE,
    IF,
    WAITCNT,
    IME,
    POSTFLG_HALTCNT,
    BEYOND, // past REGISTERS_END
    REGISTER_KINDS,
} Register;

#define AT(offset) [(offset) / 2]
#define FROM(first, last) [(first) / 2 ...(last) / 2]

// clang-format off
static const uint8_t registers[REGISTERS_END / 2] = {
    FROM(0x000, 0x002) = VIDEO,
    AT(0x004)          = STATUS,
    AT(0x006)          = VCOUNT,
    FROM(0x008, 0x00E) = VIDEO,
    FROM(0x010, 0x046) = VIDEO_WRITE_ONLY,
    FROM(0x048, 0x04A) = VIDEO,
    AT(0x04C)          = VIDEO_WRITE_ONLY,
    FROM(0x050, 0x052) = VIDEO,
    AT(0x054)          = VIDEO_WRITE_ONLY,
    FROM(0x060, 0x0A6) = SOUND,
    FROM(0x0B0, 0x0DE) = DMA,
    AT(0x100)          = TIMER_COUNTER, TIMER_CONTROL, TIMER_COUNTER, TIMER_CONTROL,
                         TIMER_COUNTER, TIMER_CONTROL, TIMER_COUNTER, TIMER_CONTROL,
    FROM(0x120, 0x12E) = SERIAL,
    AT(0x130)          = KEYINPUT, KEYCNT,
    FROM(0x134, 0x15A) = SERIAL,
    AT(0x200)          = IE, IF, WAITCNT, ZERO, IME, ZERO,
    AT(0x300)          = POSTFLG_HALTCNT, ZERO,
};
// clang-format on

static Register register_at(uint32_t offset) {
    return offset < REGISTERS_END ? registers[offset / 2] : BEYOND;
}

static bool is_memory_control(uint32_t offset) {
    return offset % MEMORY_CONTROL_MIRROR - MEMORY_CONTROL < 4;
}

static unsigned timer_at(uint32_t offset) {
    return (offset - TIMER_BASE) / 4;
}

BUS_INLINE uint16_t stored_value(const Gba *gba, Register name, uint32_t offset) {
    uint16_t value = 0;
    switch (name) {
    case VIDEO:
    case VIDEO_WRITE_ONLY:
        return ppu_register(&gba->ppu, offset);
    case STATUS:
        return display_read_status(gba);
    case VCOUNT:
        return display_read_line(gba);
    case SOUND:
        return apu_peek(&gba->apu, offset);
    case DMA:
        return dma_peek(gba, offset - DMA_BASE);
    case TIMER_COUNTER:
        return timers_read_counter(gba, timer_at(offset));
    case TIMER_CONTROL:
        return gba->timers.timers[timer_at(offset)].written_control;
    case SERIAL:
        return serial_read(&gba->serial, gba->now, offset);
    case KEYINPUT:
        return keypad_read_keys(gba);
    case KEYCNT:
        return gba->keypad.keycnt;
    case IE:
        return gba->irq.enabled;
    case IF:
        return irq_read_flags(gba);
    case WAITCNT:
        return gba->bus.waitcnt;
    case IME:
        return gba->irq.master_enable;
    case POSTFLG_HALTCNT:
        return gba->bus.postflg;
    case BEYOND:
        if (is_memory_control(offset))
            return bus_lanes(gba->bus.memory_control, offset, 2);
        debug_ports_read(gba, GBA_IO + offset, &value);
        return value;
    default:
        return 0;
    }
}

uint16_t io_peek(const Gba *gba, uint32_t address) {
    return stored_value(gba, register_at(address - GBA_IO), address - GBA_IO);
}

BUS_INLINE bool is_readable(const Gba *gba, Register name, uint32_t offset) {
    uint16_t value;
    switch (name) {
    case UNMAPPED:
    case VIDEO_WRITE_ONLY:
        return false;
    case SOUND:
        return apu_readable(offset);
    case DMA:
        return (offset - DMA_BASE) % DMA_REGISTERS_SIZE >= DMA_COUNT_OFFSET;
    case SERIAL:
        return serial_readable(offset);
    case BEYOND:
        return is_memory_control(offset) || debug_ports_read(gba, GBA_IO + offset, &value);
    default:
        return true;
    }
}

bool io_is_readable(const Gba *gba, uint32_t address) {
    uint32_t offset = (address - GBA_IO) & ~1U;
    return is_readable(gba, register_at(offset), offset);
}

// Until when a register keeps its value, if no event comes and nothing is written.
BUS_INLINE uint64_t steady_until(const Gba *gba, Register name, uint32_t offset) {
    switch (name) {
    case STATUS:
        return display_status_changes(gba);
    case VCOUNT:
        return display_line_changes(gba);
    case TIMER_COUNTER:
        return timers_counter_changes(gba, timer_at(offset));
    case IF:
        return gba->irq.raised_at == gba->now ? 0 : GBA_NEVER;
    case SOUND:
    case SERIAL:
    case BEYOND:
        return 0;
    default:
        return GBA_NEVER;
    }
}

BUS_INLINE void note_beam_read(Gba *gba, Register name) {
    GbaBeamReads *reads = &gba->beam_reads;
    reads->latest = gba->now;
    if (name != VCOUNT)
        return;
    unsigned line = display_read_line(gba);
    if (line != reads->line && gba->now - reads->vcount < 2 * GBA_LINE_CYCLES)
        reads->new_line = gba->now;
    reads->line = line;
    reads->vcount = gba->now;
}

BUS_INLINE uint64_t read_register(Gba *gba, Register name, uint32_t offset) {
    if (!is_readable(gba, name, offset))
        return IO_UNANSWERED | bus_lanes(gba->bus.latch, offset, 2);
    gba->spin.valid_until = earlier(gba->spin.valid_until, steady_until(gba, name, offset));
    if (name == KEYINPUT) {
        gba->key_reads++;
        NOTIFY(gba, keys_read, 1);
    }
    if (name == STATUS || name == VCOUNT)
        note_beam_read(gba, name);
    if (name == SOUND)
        return apu_read(&gba->apu, gba->now, offset);
    if (name == DMA && (offset - DMA_BASE) % DMA_REGISTERS_SIZE == DMA_COUNT_OFFSET)
        return 0;
    return stored_value(gba, name, offset);
}

__attribute__((noinline)) static uint64_t read_any(Gba *gba, uint32_t offset) {
    return read_register(gba, register_at(offset), offset);
}

// The registers that programs poll get straight paths.
#define EACH_POLLED(X) X(STATUS) X(VCOUNT) X(KEYINPUT) X(IE) X(IF) X(IME)
#define READ_POLLED(name) \
    case name:            \
        return read_register(gba, name, offset);

__attribute__((noinline)) static uint64_t read_halfword(Gba *gba, uint32_t offset) {
    switch (register_at(offset)) {
        EACH_POLLED(READ_POLLED)
    default:
        return read_any(gba, offset);
    }
}

__attribute__((noinline)) static uint64_t read_byte_or_word(Gba *gba, uint32_t address, unsigned size) {
    uint32_t offset = (address - GBA_IO) & ~1U;
    uint64_t low = read_halfword(gba, offset), high = size == 4 ? read_halfword(gba, offset + 2) : 0;
    return ((low | high) & IO_UNANSWERED) | bus_lanes(high << 16 | low, address & 1, size);
}

uint64_t io_read(Gba *gba, uint32_t address, unsigned size) {
    return size == 2 ? read_halfword(gba, address - GBA_IO) : read_byte_or_word(gba, address, size);
}

typedef void Writer(Gba *gba, uint32_t offset, uint16_t value, uint16_t mask);
#define WRITER(name) \
    static void name(Gba *gba, __attribute__((unused)) uint32_t offset, uint16_t value, uint16_t mask)

WRITER(write_video) {
    ppu_write_register(&gba->ppu, gba->now, offset, value, mask);
}

WRITER(write_status) {
    display_write_status(gba, value, mask);
}

WRITER(write_sound) {
    apu_write(&gba->apu, gba->now, offset, value, mask);
    dma_schedule_sound(gba, gba->now);
}

WRITER(write_dma) {
    dma_write(gba, offset - DMA_BASE, value, mask);
}

WRITER(write_timer_reload) {
    timers_write_reload(gba, timer_at(offset), value, mask);
}

WRITER(write_timer_control) {
    timers_write_control(gba, timer_at(offset), value, mask);
}

WRITER(write_serial) {
    serial_write(&gba->serial, gba->now, offset, value, mask);
    events_schedule(gba, EVENT_SERIAL, serial_next_event(&gba->serial));
}

WRITER(write_keycnt) {
    keypad_write_control(gba, value, mask);
}

WRITER(write_ie) {
    irq_write_enabled(gba, value, mask);
}

WRITER(write_if) {
    irq_acknowledge(gba, value & mask);
}

WRITER(write_waitcnt) {
    bus_write_waitcnt(gba, value, mask);
}

WRITER(write_ime) {
    irq_write_master_enable(gba, value, mask);
}

// Both halves act only while the BIOS is running, even when DMA writes them (hw-test haltcnt).
WRITER(write_power_control) {
    if (!gba->bus.in_bios)
        return;
    gba->bus.postflg |= value & mask & 1;
    if (mask & HALTCNT_STOP)
        stepper_halt(gba, value & HALTCNT_STOP);
}

WRITER(write_beyond) {
    if (is_memory_control(offset))
        bus_write_memory_control(gba, offset / 2 % 2, value, mask);
    else
        debug_ports_write(&gba->debug_ports, GBA_IO + offset, value);
}

static Writer *const writers[REGISTER_KINDS] = {
    [VIDEO] = write_video,
    [VIDEO_WRITE_ONLY] = write_video,
    [STATUS] = write_status,
    [SOUND] = write_sound,
    [DMA] = write_dma,
    [TIMER_COUNTER] = write_timer_reload,
    [TIMER_CONTROL] = write_timer_control,
    [SERIAL] = write_serial,
    [KEYCNT] = write_keycnt,
    [IE] = write_ie,
    [IF] = write_if,
    [WAITCNT] = write_waitcnt,
    [IME] = write_ime,
    [POSTFLG_HALTCNT] = write_power_control,
    [BEYOND] = write_beyond,
};

BUS_INLINE void write_halfword(Gba *gba, uint32_t offset, uint16_t value, uint16_t mask) {
    Writer *writer = writers[register_at(offset)];
    if (writer)
        writer(gba, offset, value, mask);
}

__attribute__((noinline)) static void write_word(Gba *gba, uint32_t offset, uint32_t value) {
    write_halfword(gba, offset, value, UINT16_MAX);
    write_halfword(gba, offset + 2, value >> 16, UINT16_MAX);
}

__attribute__((noinline)) static void write_fifo(Gba *gba, uint32_t address, unsigned size, uint32_t value) {
    unsigned fifo = io_fifo_at(address), shift = 8 * (address % 4);
    bus_push_fifo(gba, fifo, value << shift, bus_lanes(UINT32_MAX, 0, size) << shift);
    dma_schedule_fifo(gba, fifo);
}

void io_write(Gba *gba, uint32_t address, unsigned size, uint32_t value) {
    uint32_t offset = address - GBA_IO;
    if (io_fifo_at(address) < IO_FIFOS)
        write_fifo(gba, address, size, value);
    else if (size == 2)
        write_halfword(gba, offset, value, UINT16_MAX);
    else if (size == 1)
        write_halfword(gba, offset & ~1U, value << 8 * (offset % 2), UINT8_MAX << 8 * (offset % 2));
    else
        write_word(gba, offset, value);
}
