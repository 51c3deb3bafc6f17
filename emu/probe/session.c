#include "emu/probe/session.h"

#include "base/memory.h"
#include "emu/probe/profile/profiler.h"

#include <stdlib.h>

struct Session {
    Result *result;
    Profiler *profiler;
    Interrupts *interrupts;
    Replayer *replayer;
    ClipChoice clips;
    Diagnosis *diagnosis;
    DebugOutput *output;
    TimelineRecorder *recorder; // may be null
    CallStack stack;
};

Session *session_create(Gba *gba, Symbols *symbols, const SessionOptions *options) {
    Session *session = memory_allocate(1, sizeof *session);
    Result *result = session->result = memory_allocate(1, sizeof *result);
    CallStack *stack = &session->stack;
    result->functions = functions_create(gba, symbols);
    call_stack_init(stack, gba, result->functions);
    stack->earlier_interrupt = options->interrupted_at;
    session->profiler = profiler_create(stack, &options->profile, &result->profile);
    session->interrupts = interrupts_create(stack, result->irqs, options->profile.skip);
    session->replayer = replayer_create(stack);
    session->clips = options->clips;
    session->diagnosis = diagnosis_create(&(DiagnosisConfig){
        .stack = stack,
        .interrupts = session->interrupts,
        .replayer = session->replayer,
        .findings = &result->findings,
        .skip = options->profile.skip,
        .buffers = options->buffers,
        .for_debugger = options->for_debugger,
        .on_finding = options->on_finding,
        .finding_context = options->finding_context,
        .profiler = session->profiler,
        .recent = profiler_recent_frames(session->profiler),
        .mixer_found = options->profile.mixer_count ? NULL : profiler_mixer_found,
    });
    session->output = debug_output_create(stack, &options->output, &result->log);
    if (options->timeline.count)
        session->recorder =
            timeline_record(stack, session_bus(session), options->timeline, &result->timeline);
    return session;
}

bool session_ended(const Session *session) {
    return session->result->log.fatal || session->result->log.exited;
}

const CallStack *session_call_stack(const Session *session) {
    return &session->stack;
}

const BusLog *session_bus(const Session *session) {
    return diagnosis_bus(session->diagnosis);
}

bool session_in_mixer(const Session *session) {
    return profiler_in_mixer(session->profiler);
}

const Result *session_live(const Session *session) {
    return session->result;
}

// A call through a bad pointer is the caller's fault, not the trampoline's.
static void describe_crash(Crash *crash, const CallStack *stack, const GbaCrash *cause) {
    *crash = (Crash){.happened = true, .cause = *cause};
    const CallFrame *top = call_stack_top(stack);
    const Function *function = call_stack_function(stack, top);
    bool skipped = stack->depth > 1 && (function->trampoline || top->call_site == cause->address);
    for (uint32_t index = stack->depth - skipped; index-- && crash->stack_depth < CRASH_STACK_DEPTH;)
        crash->stack_depth += functions_locate_calls(
            stack->functions, stack->frames[index].function, call_stack_address(stack, index, cause->address),
            &crash->stack[crash->stack_depth], CRASH_STACK_DEPTH - crash->stack_depth);
}

Result *session_finish(Session *session) {
    Result *result = session->result;
    const GbaCrash *crash = gba_crash(session->stack.gba);
    if (crash)
        describe_crash(&result->crash, &session->stack, crash);
    if (session->recorder)
        timeline_finish(session->recorder);
    diagnosis_finish(session->diagnosis);
    clips_cut(&result->findings, session->clips, session->replayer, gba_time(session->stack.gba));
    replayer_destroy(session->replayer);
    if (crash || session_ended(session))
        profiler_end_frame(session->profiler);
    debug_output_finish(session->output);
    interrupts_finish(session->interrupts);
    profiler_finish(session->profiler);
    free(session);
    return result;
}

Result *session_cut_off(Session *session) {
    diagnosis_cut_off(session->diagnosis);
    return session_finish(session);
}

void result_destroy(Result *result) {
    if (!result)
        return;
    profile_free(&result->profile);
    findings_free(&result->findings);
    for (unsigned source = 0; source < IRQ_SOURCES; source++)
        irq_margins_free(&result->irqs[source]);
    log_free(&result->log);
    timeline_free(&result->timeline);
    functions_destroy(result->functions);
    free(result);
}
