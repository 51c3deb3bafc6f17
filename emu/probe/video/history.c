#include "emu/probe/video/history.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/video/beam.h"

#include <stdlib.h>

// The profiler never watches video memory, so its number is free for that.
enum { OWNER_VIDEO_HISTORY = OWNER_PROFILE };

struct VideoHistory {
    Gba *gba;
    bool drawing;
    VideoWrites writes;
    void *beam_memory;
    Beam *beam; // inside `beam_memory`, aligned as a Ppu must be
};

DrawnFrame *drawn_frame_copy(const DrawnFrame *frame) {
    DrawnFrame *copy = memory_copy(frame, 1, sizeof *copy);
    copy->writes = memory_copy(frame->writes, frame->write_count, sizeof(VideoWrite));
    return copy;
}

void drawn_frame_destroy(DrawnFrame *frame) {
    if (frame)
        free(frame->writes);
    free(frame);
}

static void write_to_ppu(Ppu *ppu, const GbaAccess *access) {
    if (access->address >= GBA_PALETTE) {
        ppu_write(ppu, ppu->time, access->address, access->size, access->value);
        return;
    }
    for (uint32_t address = access->address & ~1U; address < access->address + access->size; address += 2)
        ppu_write_register(ppu, ppu->time, address - GBA_IO, written_bits(access, address),
                           written_mask(access, address));
}

static void on_video_write(void *context, const GbaAccess *access) {
    VideoHistory *history = context;
    if (history->drawing)
        beam_run(history->beam, access->time);
    size_t first = 0;
    unsigned count = video_writes_note(&history->writes, access, &first);
    if (!history->drawing)
        return;
    for (unsigned i = 0; i < count; i++)
        history->beam->noted[first + i] = 0;
    write_to_ppu(&history->beam->ppu, access);
}

static void on_io_write(void *context, const GbaAccess *access) {
    VideoHistory *history = context;
    if (access->address >= GBA_IO + PPU_REGISTERS_END)
        video_writes_note_dma(&history->writes, access);
    else if (!is_display_status(access->address))
        on_video_write(history, access);
}

VideoHistory *video_history_create(const CallStack *stack) {
    VideoHistory *history = memory_allocate(1, sizeof *history);
    char *memory = history->beam_memory = memory_allocate(1, sizeof(Beam) + _Alignof(Beam));
    history->beam = (Beam *)(memory + -(uintptr_t)memory % _Alignof(Beam));
    history->beam->writes = &history->writes;
    history->writes.stack = stack;
    history->gba = stack->gba;
    uint64_t blocks = gba_io_blocks(GBA_IO, GBA_IO + PPU_REGISTERS_END - 1) |
                      gba_io_blocks(IO_DMA0CNT_H, dma_control_address(DMA_CHANNEL_COUNT - 1));
    gba_attach(history->gba, &(GbaObserver){.context = history,
                                            .io_blocks = blocks,
                                            .io_write = on_io_write,
                                            .video_write = on_video_write});
    gba_watch_video(history->gba, OWNER_VIDEO_HISTORY, true);
    return history;
}

void video_history_destroy(VideoHistory *history) {
    gba_watch_video(history->gba, OWNER_VIDEO_HISTORY, false);
    gba_detach(history->gba, history);
    free(history->beam->frame.writes);
    free(history->beam_memory);
    free(history);
}

void video_history_begin_drawing(VideoHistory *history, uint64_t time) {
    beam_begin(history->beam, gba_ppu(history->gba), time);
    history->drawing = true;
}

const DrawnFrame *video_history_end_drawing(VideoHistory *history, uint64_t time) {
    Beam *beam = history->beam;
    beam_run(beam, time);
    history->drawing = false;
    memcpy(beam->frame.picture, ppu_picture(&beam->ppu), sizeof beam->frame.picture);
    return &beam->frame;
}

static void note_changes(VideoHistory *history, uint32_t address, const void *before, const void *after,
                         size_t size) {
    uint64_t now = gba_time(history->gba);
    for (size_t offset = 0; offset < size; offset += 2) {
        uint32_t value = ppu_load((const uint8_t *)after + offset, 2);
        if (value == ppu_load((const uint8_t *)before + offset, 2))
            continue;
        on_video_write(history,
                       &(GbaAccess){now, address + offset, value, .size = 2, .master = GBA_MASTER_CPU});
        history->writes.last[video_halfword(address + offset)] = (VideoWrite){now, .writer = WRITER_DEBUGGER};
    }
}

void video_history_note_edit(VideoHistory *history, const Ppu *before) {
    const Ppu *after = gba_ppu(history->gba);
    note_changes(history, GBA_IO, before->registers, after->registers, sizeof after->registers);
    note_changes(history, GBA_PALETTE, before->palette, after->palette, sizeof after->palette);
    note_changes(history, GBA_VRAM, before->vram, after->vram, sizeof after->vram);
    note_changes(history, GBA_OAM, before->oam, after->oam, sizeof after->oam);
}
