// The commands that decode I/O registers, timers, DMA channels and sound FIFOs.
#include "frontend/debug/verbs.h"

#include "emu/probe/io_map.h"
#include "emu/probe/registers.h"

#include <stdlib.h>
#include <string.h>

// A single bit is shown by its name if it is set, and a number always.
static void print_fields(FILE *out, const char *fields, uint32_t value) {
    while (*fields) {
        int length = (int)strcspn(fields, ": ");
        char *end = (char *)fields + length;
        bool is_number = *end == ':';
        unsigned width = is_number ? strtoul(end + 1, &end, 10) : 1, field = value & ((1U << width) - 1);
        if (length && is_number)
            fprintf(out, " %.*s=%u", length, fields, field);
        else if (length && field)
            fprintf(out, " %.*s", length, fields);
        value >>= width;
        fields = end + (*end == ' ');
    }
}

static uint32_t value_of(const Shell *shell, const IoRegister *io) {
    return gba_peek(shell->gba, GBA_IO + io->offset, io->size);
}

static void say_register(Shell *shell, const IoRegister *io) {
    FILE *out = shell_begin_line(shell);
    uint32_t value = value_of(shell, io);
    fprintf(out, "0x%08X %-12s 0x%0*X ", GBA_IO + io->offset, io->name, 2 * io->size, value);
    if (io->fields)
        print_fields(out, io->fields, value);
    else if (io->size == 4)
        print_address_name(out, shell, " ", value < GBA_EWRAM ? UINT32_MAX : value);
    else
        fprintf(out, " %u", value);
    shell_end_line(shell);
}

static bool io(Call *call) {
    size_t count, shown = 0;
    const IoRegister *registers = io_registers(&count), *exact = io_register_named(call->text);
    for (const IoRegister *each = registers; each < registers + count; each++) {
        bool wanted = exact         ? each == exact
                      : *call->text ? !strncasecmp(each->name, call->text, strlen(call->text))
                                    : value_of(call->shell, each);
        if (wanted)
            say_register(call->shell, each);
        shown += wanted;
    }
    return shown || error_set(call->error, "no I/O register's name starts with '%.60s'", call->text);
}

static void print_rate(FILE *out, uint64_t period) {
    fprintf(out, "every %s (%.2f Hz)", phrase_count((double)period, "cycle").text,
            (double)GBA_CYCLES_PER_SECOND / (double)period);
}

static void print_timer(FILE *out, const Shell *shell, unsigned index) {
    GbaTimerInfo timer = gba_timer_info(shell->gba, index);
    fprintf(out, "TM%u  0x%04X, reload 0x%04X, ", index, timer.counter, timer.reload);
    if (!(timer.control & TMCNT_ENABLE)) {
        fputs("off", out);
        return;
    }
    if (index && timer.control & TMCNT_CASCADE)
        fprintf(out, "counts TM%u's overflows", index - 1);
    else
        fprintf(out, "prescaler %d", (const int[]){1, 64, 256, 1024}[timer.control & 3]);
    fputs(timer.control & TMCNT_IRQ ? ", IRQ" : "", out);
    if (timer.next_overflow == GBA_NEVER || !timer.period)
        return;
    fputs("; overflows ", out);
    print_rate(out, timer.period);
    fprintf(out, ", next at %s", phrase_time(timer.next_overflow).text);
}

static const char *timing_name(unsigned channel, uint16_t control) {
    static const char *const names[] = {"immediate", "at V-blank", "at H-blank"};
    static const char *const special[] = {"never (prohibited timing)", "sound FIFO", "sound FIFO",
                                          "video capture"};
    GbaDmaTiming timing = dma_timing_of(control);
    return timing == GBA_DMA_SPECIAL ? special[channel] : names[timing];
}

static void print_channel(FILE *out, const Shell *shell, unsigned channel) {
    static const char *const steps[] = {"up", "down", "fixed", "up, reloaded"};
    GbaDmaInfo dma = gba_dma_info(shell->gba, channel);
    fprintf(out, "DMA%u  ", channel);
    if (!(dma.control & DMACNT_ENABLE)) {
        fputs("off", out);
        return;
    }
    fprintf(out, "%s, %s%s%s; from 0x%08X", timing_name(channel, dma.control),
            phrase_count(dma.count, dma.control & DMACNT_WORDS ? "word" : "halfword").text,
            dma.control & DMACNT_REPEAT ? ", repeats" : "", dma.control & DMACNT_IRQ ? ", IRQ" : "",
            dma.source);
    print_address_name(out, shell, " ", dma.source);
    fprintf(out, " (%s) to 0x%08X", steps[dma.control >> 7 & 3], dma.destination);
    print_address_name(out, shell, " ", dma.destination);
    bool feeds_fifo = dma_timing_of(dma.control) == GBA_DMA_SPECIAL && channel < 3;
    fprintf(out, " (%s)", feeds_fifo ? "fixed" : steps[dma.control >> 5 & 3]);
}

static void print_feeders(FILE *out, const Shell *shell, unsigned fifo) {
    for (unsigned channel = 1; channel <= 2; channel++) {
        GbaDmaInfo dma = gba_dma_info(shell->gba, channel);
        if (!(dma.control & DMACNT_ENABLE) || dma.destination != IO_FIFO_A + fifo * FIFO_WORD)
            continue;
        fprintf(out, "; DMA%u reads on from 0x%08X", channel, dma.source);
        print_address_name(out, shell, " ", dma.source);
    }
}

static void print_fifo(FILE *out, const Shell *shell, unsigned fifo) {
    static const char *const sides[] = {"muted", "right", "left", "left and right"};
    uint32_t control = gba_peek(shell->gba, IO_SOUNDCNT_H, 2), own = control >> fifo * SOUNDCNT_H_STRIDE;
    unsigned timer = (own & SOUNDCNT_H_TIMER) != 0;
    uint64_t period = gba_timer_info(shell->gba, timer).period;
    fprintf(out, "FIFO %c  %s queued, %s at %d%%; TM%u ", 'A' + fifo,
            phrase_count(gba_fifo_level(shell->gba, fifo), "sample").text, sides[own >> 8 & 3],
            control >> (2 + fifo) & 1 ? 100 : 50, timer);
    fputs(period ? "plays one " : "is stopped", out);
    if (period)
        print_rate(out, period);
    print_feeders(out, shell, fifo);
    fputs(gba_peek(shell->gba, IO_SOUNDCNT_X, 2) & SOUNDCNT_X_MASTER ? "" : "; sound is off", out);
}

static bool say_each(Shell *shell, unsigned count,
                     void (*print)(FILE *out, const Shell *shell, unsigned index)) {
    for (unsigned i = 0; i < count; i++) {
        print(shell_begin_line(shell), shell, i);
        shell_end_line(shell);
    }
    return true;
}

static bool timers(Call *call) {
    return say_each(call->shell, TIMER_COUNT, print_timer);
}

static bool channels(Call *call) {
    return say_each(call->shell, DMA_CHANNEL_COUNT, print_channel);
}

static bool fifos(Call *call) {
    return say_each(call->shell, SOUND_FIFOS, print_fifo);
}

static bool irq(Call *call) {
    enum { HANDLER_POINTER = 0x03007FFC };
    Shell *shell = call->shell;
    FILE *out = shell_begin_line(shell);
    uint32_t handler = gba_peek(shell->gba, HANDLER_POINTER, 4);
    fprintf(out, "IME %s, CPSR %s IRQs; enabled ", gba_peek(shell->gba, IO_IME, 2) & 1 ? "on" : "off",
            gba_cpsr(shell->gba) & CPU_IRQ_MASKED ? "masks" : "allows");
    print_irq_sources(out, gba_peek(shell->gba, IO_IE, 2));
    fputs("; raised ", out);
    print_irq_sources(out, gba_peek(shell->gba, IO_IF, 2));
    fprintf(out, "; handler 0x%08X", handler);
    print_address_name(out, shell, " ", handler ? handler : UINT32_MAX);
    shell_end_line(shell);
    return true;
}

const Verb hardware_verbs[] = {
    {"io", NULL, "[NAME]", "Decode the registers whose names start so, or all that are not 0", .run = io},
    {"irq", NULL, "", "Show what is enabled, raised and masked", .run = irq},
    {"timers", NULL, "", "Show each timer's count, rate and next overflow", .run = timers},
    {"dma", NULL, "", "Show each channel's live addresses and count", .run = channels},
    {"fifo", "sound", "", "Show each sound FIFO's level, rate and source", .run = fifos},
    {0},
};
