#include "emu/probe/video/writes.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { DEEPEST_INLINING = 32 };

// An interrupt's calls end at its handler, since what it cut into had no part in the write.
static VideoWrite write_by_cpu(const CallStack *stack, uint64_t time) {
    VideoWrite write = {.time = time, .writer = WRITER_CPU};
    uint32_t base = stack->levels[stack->level].base, pc = gba_pc(stack->gba);
    for (uint32_t i = stack->depth; i-- > base && write.depth < VIDEO_WRITE_CALLS; write.depth++) {
        write.functions[write.depth] = stack->frames[i].function;
        write.addresses[write.depth] = call_stack_address(stack, i, pc);
    }
    return write;
}

void video_writes_note_dma(VideoWrites *writes, const GbaAccess *access) {
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++)
        if (written_bits(access, dma_control_address(channel)) & DMACNT_ENABLE)
            writes->dma_starts[channel] = write_by_cpu(writes->stack, access->time);
}

// Gives 0 if the store is lost.
static uint32_t fold_address(const Ppu *ppu, const GbaAccess *access) {
    uint32_t address = access->address, offset;
    bool is_byte = access->size == 1;
    if (address >= GBA_OAM)
        return is_byte ? 0 : GBA_OAM + address % PPU_OAM_SIZE;
    if (address >= GBA_VRAM)
        return ppu_vram_offset(ppu, address, &offset) && !(is_byte && offset >= ppu->obj_vram)
                   ? GBA_VRAM + offset
                   : 0;
    return address >= GBA_PALETTE ? GBA_PALETTE + address % PPU_PALETTE_SIZE : address;
}

unsigned video_writes_note(VideoWrites *writes, const GbaAccess *access, size_t *first) {
    uint32_t address = fold_address(gba_ppu(writes->stack->gba), access);
    if (!address)
        return 0;
    VideoWrite write;
    if (access->master == GBA_MASTER_CPU) {
        write = write_by_cpu(writes->stack, access->time);
    } else {
        write = writes->dma_starts[access->master];
        write.time = access->time;
        write.source = access->source;
        write.writer = WRITER_DMA;
        write.channel = access->master;
    }
    unsigned count = (access->size + 1) / 2;
    *first = video_halfword(address);
    for (unsigned i = 0; i < count; i++)
        writes->last[*first + i] = write;
    return count;
}

static void print_dma(FILE *out, const VideoWrite *write, const Functions *functions, bool exactly) {
    const Symbol *source = symbols_at(functions->symbols, NULL, write->source);
    fputs(dma_channel_name(write->channel), out);
    if (source || exactly)
        fputs(" from", out);
    if (exactly)
        fprintf(out, " 0x%08X%s", write->source, source ? " in" : "");
    if (source)
        fprintf(out, " %s", symbol_name(functions->symbols, source));
    if (write->depth)
        fputs(", started in ", out);
}

static void print_call(FILE *out, const char *lead, const Location *call) {
    fprintf(out, "%s%s", lead, call->function);
    if (call->source.file)
        fprintf(out, " (%s:%u)", path_name(call->source.file), call->source.line);
}

// Of the calls that are inlined, only the one that made the store is named.
static void print_calls(FILE *out, const VideoWrite *write, const Functions *functions) {
    for (unsigned i = 0; i < write->depth; i++) {
        Location calls[DEEPEST_INLINING];
        size_t count = functions_locate_calls(functions, write->functions[i], write->addresses[i], calls,
                                              COUNT_OF(calls));
        if (!i && count > 1)
            print_call(out, "", &calls[0]);
        print_call(out, i ? ", called from " : count > 1 ? ", inlined into " : "", &calls[count - 1]);
    }
}

char *video_write_describe(const VideoWrite *write, const Functions *functions, bool exactly) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    if (write->writer == WRITER_DMA)
        print_dma(out, write, functions, exactly);
    else if (write->writer == WRITER_DEBUGGER)
        fputs("the debugger", out);
    print_calls(out, write, functions);
    return text_end(&text);
}
