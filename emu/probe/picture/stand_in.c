#include "emu/probe/picture/stand_in.h"

// A handler that needs more than a line for each line loses half of them on every frame, and rehearsing them
// all would take longer than running the game. Its late writes are judged in any case, so only its first few
// losses are.
enum { MOST_FOR_A_SLOW_HANDLER = 1000 };

static bool rehearse(StandIn *stand_in, const WorkLog *log, uint64_t read_at) {
    if (stand_in->spent >= MOST_FOR_A_SLOW_HANDLER)
        return false;
    bool returned = rehearsal_run(&stand_in->rehearsal, log->reporter->gba, IRQ_HBLANK, hblank_line(read_at));
    stand_in->spent += stand_in->too_slow ? stand_in->rehearsal.instructions : 0;
    return returned;
}

static bool add_meant_writes(StandIn *stand_in, WorkLog *log, uint64_t hblank) {
    const Rehearsal *rehearsal = &stand_in->rehearsal;
    if (!rehearse(stand_in, log, hblank + stand_in->reads_late * GBA_LINE_CYCLES))
        return false;
    for (unsigned index = 0; index < rehearsal->write_count; index++)
        journal_add_missing(log->journal, hblank, &rehearsal->writes[index]);
    return true;
}

static void stand_down(StandIn *stand_in) {
    stand_in->from = stand_in->until = 0;
    rehearsal_forget(&stand_in->rehearsal);
}

void stand_in_end_frame(StandIn *stand_in) {
    stand_down(stand_in);
    stand_in->too_slow = false;
    stand_in->spent = 0;
}

void stand_in_for_loss(StandIn *stand_in, WorkLog *log, uint64_t hblank) {
    if (stand_in->from || work_line_after(log, hblank) == SPOILS_NOTHING)
        return;
    if (add_meant_writes(stand_in, log, hblank) && rehearsal_has_state(&stand_in->rehearsal))
        stand_in->from = stand_in->until = hblank;
}

void stand_in_go_on(StandIn *stand_in, WorkLog *log, uint64_t hblank) {
    while (stand_in->from && stand_in->until < hblank)
        if (!add_meant_writes(stand_in, log, stand_in->until += GBA_LINE_CYCLES))
            stand_down(stand_in);
}

// Gives false unless the handler returns and leaves a checksum.
static bool checksum_with(StandIn *stand_in, const WorkLog *log, uint64_t read_at, uint32_t *checksum) {
    bool returned = rehearse(stand_in, log, read_at);
    rehearsal_forget(&stand_in->rehearsal);
    *checksum = 0;
    for (unsigned index = 0; index < stand_in->rehearsal.write_count; index++)
        *checksum = add_to_checksum(*checksum, &stand_in->rehearsal.writes[index]);
    return returned;
}

// The handler has run by now, and may have changed the RAM that it works from. So a rehearsal with the right
// line is trusted only if one with the line that the handler saw makes the very writes that it made.
static void check_misreading(StandIn *stand_in, WorkLog *log, Work *work, uint64_t read_at) {
    uint32_t as_read, as_meant;
    if (!checksum_with(stand_in, log, read_at, &as_read) || as_read != work->checksum ||
        !checksum_with(stand_in, log, work->hblank, &as_meant) || as_meant == as_read)
        return;
    work->misread = true;
    journal_disown(log->journal, GBA_MASTER_CPU, work->first_change);
    for (unsigned index = 0; index < stand_in->rehearsal.write_count; index++)
        journal_add_missing(log->journal, work->hblank, &stand_in->rehearsal.writes[index]);
}

// A handler that always reads VCOUNT on the next line was written to expect that line.
void stand_in_check(StandIn *stand_in, WorkLog *log, Work *work, uint64_t read_at, uint64_t end) {
    bool judged = work->visible && work_is_for_picture(work, log->journal);
    stand_in->too_slow |= work->slack < 0 && end - work->hblank - work->delays.total > GBA_LINE_CYCLES;
    if (judged && stand_in->from && work->hblank >= stand_in->from) {
        journal_disown(log->journal, GBA_MASTER_CPU, work->first_change);
        return;
    }
    if (!read_at)
        return;
    bool late = read_at >= work_line_start(work),
         late_by_itself = late && read_at - work->delays.total >= work_line_start(work);
    bool was_prompt = !stand_in->reads_late && stand_in->last_read + GBA_LINE_CYCLES == work->hblank;
    if (judged && late && !stand_in->from && (!late_by_itself || was_prompt))
        check_misreading(stand_in, log, work, read_at);
    stand_in->reads_late = late_by_itself;
    stand_in->last_read = work->hblank;
}
