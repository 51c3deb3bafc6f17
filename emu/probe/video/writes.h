// Who last wrote each halfword of the video registers, the palettes, VRAM and OAM, and when.
#pragma once

#include "emu/probe/call_stack.h"
#include "emu/probe/registers.h"
#include "emu/probe/video_halfwords.h"

// The innermost function is often only memcpy() or a BIOS call, so its callers are kept too.
enum { VIDEO_WRITE_CALLS = 3 };

typedef enum VideoWriter { WRITER_NOBODY, WRITER_CPU, WRITER_DMA, WRITER_DEBUGGER } VideoWriter;

typedef struct VideoWrite {
    uint64_t time;
    uint32_t source; // the address from which DMA read the value
    // The calls that made the store or that started the DMA transfer, innermost first.
    uint32_t addresses[VIDEO_WRITE_CALLS];
    FunctionId functions[VIDEO_WRITE_CALLS];
    uint8_t depth;
    uint8_t writer; // a VideoWriter
    uint8_t channel;
} VideoWrite;

typedef struct VideoWrites {
    const CallStack *stack;
    VideoWrite dma_starts[DMA_CHANNEL_COUNT];
    VideoWrite last[VIDEO_HALFWORDS];
} VideoWrites;

// Notes who starts a DMA channel, if this write to an I/O register does.
void video_writes_note_dma(VideoWrites *writes, const GbaAccess *access);
// Notes a write to a video register or to video memory. Returns how many halfwords it reaches, from `*first`
// on. That is none for a store that the hardware ignores, such as one byte to OAM.
unsigned video_writes_note(VideoWrites *writes, const GbaAccess *access, size_t *first);

// "DMA3 from font_tiles, started in load_font (text.c:12), called from main (main.c:30)". With `exactly`, the
// DMA's source has its address. The caller frees the text.
char *video_write_describe(const VideoWrite *write, const Functions *functions, bool exactly);
