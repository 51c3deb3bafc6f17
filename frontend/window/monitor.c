#include "frontend/window/monitor.h"

#include "base/memory.h"
#include "frontend/report/formats.h"

#include <string.h>

enum { NEW_AFTER_FRAMES = 30 };

// The record of a frame, which is emptied if it was another's.
static FrameRecord *claim_record(Monitor *monitor, uint32_t frame) {
    FrameRecord *record = &monitor->frames.ring[frame % MONITOR_FRAMES];
    if (record->frame != frame)
        *record = (FrameRecord){.frame = frame};
    return record;
}

const FrameRecord *frame_record(const FrameRecords *records, int64_t frame) {
    const FrameRecord *record = &records->ring[(uint64_t)frame % MONITOR_FRAMES];
    return record->frame == frame && record->measured ? record : NULL;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    Monitor *monitor = context;
    const Profile *profile = &session_live(monitor->session)->profile;
    FrameRecord *record = claim_record(monitor, frame);
    raster_map_paint(&monitor->raster, time);
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        record->figures[figure] = profile->per_frame[figure][profile->frames - 1];
    record->mixer_in_irq = monitor->raster.mixer_in_irq - monitor->mixer_in_irq;
    record->measured = profile->frames > 1; // the first may have begun before the probes did
    record->mixer_known = profile->mixer_found_by != MIXER_NONE;
    monitor->mixer_in_irq = monitor->raster.mixer_in_irq;
}

static size_t find_cause(const Monitor *monitor, const Finding *finding) {
    size_t index = 0;
    while (index < monitor->cause_count && !findings_alike(&monitor->causes[index], finding))
        index++;
    return index;
}

// A new cause takes the place of the oldest, if it has to.
static Finding *bring_forward(Monitor *monitor, size_t index, const Finding *finding, GbaMoment moment) {
    uint64_t count = index < monitor->cause_count ? monitor->causes[index].count : 0;
    monitor->cause_count += index == monitor->cause_count && index < MONITOR_CAUSES;
    memmove(monitor->causes + 1, monitor->causes, MIN(index, MONITOR_CAUSES - 1) * sizeof(Finding));
    monitor->causes[0] = *finding;
    monitor->causes[0].count = count;
    monitor->causes[0].moment = moment;
    monitor->alarm = true;
    return monitor->causes;
}

static bool is_sound_fault(const Finding *finding) {
    return finding->severity == FINDING_ERROR && finding_kind_family(finding->kind) == FAMILY_SOUND;
}

// A warning does not take the place of an error in the same frame.
static void keep_glitch(Monitor *monitor, const Finding *finding, GbaMoment moment) {
    Glitch *glitch = &monitor->glitch;
    bool is_kept = glitch->known && glitch->kind == finding->kind &&
                   gba_moment_time(glitch->moment) == gba_moment_time(finding->worst);
    bool is_outranked = finding->severity == FINDING_WARNING && glitch->known &&
                        claim_record(monitor, moment.frame)->has_finding[FINDING_ERROR];
    if (!finding->pictures || finding->last_damaged_frame != moment.frame || is_kept || is_outranked)
        return;
    glitch->known = true;
    glitch->kind = finding->kind;
    glitch->moment = finding->worst;
    glitch->pictures = *finding->pictures;
}

static void on_finding(void *context, const Finding *finding, GbaMoment moment) {
    Monitor *monitor = context;
    size_t index = find_cause(monitor, finding);
    Finding *cause = monitor->causes + index;
    if (index == monitor->cause_count || moment.frame > cause->last_frame + NEW_AFTER_FRAMES)
        cause = bring_forward(monitor, index, finding, moment);
    keep_glitch(monitor, finding, moment);
    cause->count++;
    cause->last_frame = moment.frame;
    claim_record(monitor, moment.frame)->has_finding[finding->severity] = true;
    monitor->marks[monitor->mark_count++ % MONITOR_MARKS] = (FindingMark){moment, finding->severity};
    monitor->sound_faults += is_sound_fault(finding);
}

static void forget_from(Monitor *monitor, uint32_t frame) {
    for (FrameRecord *record = monitor->frames.ring; record < monitor->frames.ring + MONITOR_FRAMES; record++)
        if (record->frame >= frame)
            *record = (FrameRecord){0};
    size_t kept = 0;
    for (size_t i = 0; i < monitor->cause_count; i++) {
        monitor->causes[i].last_frame = MIN(monitor->causes[i].last_frame, frame);
        if (monitor->causes[i].moment.frame < frame)
            memmove(&monitor->causes[kept++], &monitor->causes[i], sizeof(Finding));
    }
    monitor->cause_count = kept;
    monitor->mark_count = 0;
}

static void print_line(void *context, const LogLine *line) {
    (void)context;
    report_write_log_line(stdout, line);
    fflush(stdout);
}

void monitor_attach(Monitor *monitor, Gba *gba, Symbols *symbols, const MonitorOptions *options) {
    if (monitor->session)
        return;
    forget_from(monitor, gba_frame(gba));
    SessionOptions probes = {
        .profile = {.mixers = options->mixers.items, .mixer_count = options->mixers.count},
        .output.on_line = options->log ? print_line : NULL,
        .on_finding = on_finding,
        .finding_context = monitor};
    monitor->gba = gba;
    monitor->session = session_create(gba, symbols, &probes);
    monitor->mixer_in_irq = 0;
    raster_map_attach(&monitor->raster, gba, monitor->session);
    gba_attach(gba, &(GbaObserver){.context = monitor, .frame_end = on_frame_end});
}

void monitor_detach(Monitor *monitor) {
    if (!monitor->session)
        return;
    gba_detach(monitor->gba, monitor);
    gba_detach(monitor->gba, &monitor->raster);
    result_destroy(session_finish(monitor->session));
    monitor->session = NULL;
    monitor->alarm = false;
}

void monitor_clear(Monitor *monitor) {
    monitor_detach(monitor);
    memset(monitor, 0, sizeof *monitor);
}
