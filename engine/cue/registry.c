#include "engine/cue/manager.h"

const BankEntry *registry_find_cue(const Cues *cues, const char *name, const Bank **bank) {
    for (uint32_t i = cues->bank_count; i--;) {
        *bank = cues->banks[i].directory;
        const BankEntry *entry = bank_find(*bank, BANK_CUE, name);
        if (entry)
            return entry;
    }
    return NULL;
}

// `bank_count` if it is not loaded.
static uint32_t place_of(const Cues *cues, const Bank *bank) {
    uint32_t place = 0;
    while (place < cues->bank_count && cues->banks[place].directory != bank)
        place++;
    return place;
}

CueHistory *registry_history(Cues *cues, const Bank *bank, const Cue *cue) {
    if (cue->history >= bank->histories)
        return NULL;
    return &cues->histories[cues->banks[place_of(cues, bank)].first_history + cue->history];
}

static uint32_t histories_used(const Cues *cues) {
    const CueBank *last = cues->bank_count ? &cues->banks[cues->bank_count - 1] : NULL;
    return last ? last->first_history + last->directory->histories : 0;
}

BankStatus registry_add_bank(Cues *cues, const void *file, size_t size) {
    BankStatus status = bank_check(file, size);
    const Bank *bank = status == BANK_OK ? bank_directory(file) : NULL;
    if (!bank || place_of(cues, bank) < cues->bank_count)
        return status;
    uint32_t first = histories_used(cues);
    if (cues->bank_count == CUE_MAX_BANKS || first + bank->histories > CUE_MAX_HISTORIES)
        return BANK_NO_ROOM;
    cues->banks[cues->bank_count++] = (CueBank){bank, first};
    for (uint32_t i = first; i < first + bank->histories; i++)
        cues->histories[i] = (CueHistory){0};
    if (bank->master)
        snd_set_master_volume(cues->host.snd, bank->master - 1);
    return BANK_OK;
}

static void forget_overrides(Cues *cues, const Bank *bank) {
    for (uint32_t i = cues->override_count; i--;)
        if (cues->overrides[i].bank == bank)
            cues->overrides[i] = cues->overrides[--cues->override_count];
}

void registry_remove_bank(Cues *cues, const Bank *bank) {
    uint32_t place = place_of(cues, bank), used = histories_used(cues);
    if (place == cues->bank_count)
        return;
    FOR_EACH_RUN(run, cues) {
        if (run->bank == bank)
            manager_release(cues, run);
        run->ruling.place.marker = NULL; // like a drop's name, it may lie in the bank
    }
    cues->drops_taken = cues->drops_made;
    forget_overrides(cues, bank);
    for (uint32_t i = cues->banks[place].first_history; i + bank->histories < used; i++)
        cues->histories[i] = cues->histories[i + bank->histories];
    for (cues->bank_count--; place < cues->bank_count; place++) {
        cues->banks[place] = cues->banks[place + 1];
        cues->banks[place].first_history -= bank->histories;
    }
}

const CueHandler *registry_find_handler(const Cues *cues, CueHandlerKind kind, const char *tag) {
    for (const CueHandler *handler = cues->handlers; handler < cues->handlers + cues->handler_count;
         handler++)
        if (handler->kind == kind &&
            (tag && handler->tag ? bank_same_name(handler->tag, tag) : handler->tag == tag))
            return handler;
    return NULL;
}

bool registry_set_handler(Cues *cues, const CueHandler *handler) {
    const CueHandler *old = registry_find_handler(cues, (CueHandlerKind)handler->kind, handler->tag);
    if (old)
        cues->handlers[old - cues->handlers] = cues->handlers[--cues->handler_count];
    if (!handler->callback && !handler->extension)
        return true;
    if (cues->handler_count == CUE_MAX_HANDLERS)
        return false;
    cues->handlers[cues->handler_count++] = *handler;
    return true;
}

bool registry_call(Cues *cues, CueRun *run, CueHandlerKind kind, const CueStep *step, uint32_t frames,
                   CueHandle outgoing) {
    const char *tag = bank_name(run->bank, step->subject);
    const CueHandler *handler = registry_find_handler(cues, kind, tag);
    if (!handler && kind == CUE_HANDLES_CALLBACK)
        handler = registry_find_handler(cues, kind, NULL);
    if (!handler)
        return true;
    CueCall call;
    call.tag = tag;
    call.cue = run->handle;
    call.outgoing = outgoing;
    call.frames = frames;
    for (int i = 0; i < CUE_OPERANDS; i++)
        call.arguments[i] = steps_operand(cues, run, step->sources[i], step->values[i]);
    CueRun *outer = cues->busy;
    cues->busy = run;
    bool done = true;
    if (handler->callback)
        handler->callback(handler->context, &call);
    else
        done = handler->extension(handler->context, &call);
    cues->busy = outer;
    return done;
}
