#include "frontend/window/audition/audition.h"

#include "base/memory.h"
#include "engine/cue/cue.h"

#include <stdlib.h>
#include <string.h>

extern const uint8_t engine_player_elf[];
extern const size_t engine_player_elf_size;

enum { LONGEST_BOOT = 3600, STOP_MILLISECONDS = 100, OCTAVE = 1200, DRIVING_MAILBOXES = CUE_PITCH + 1 };

Audition *audition_create(const TextList *sheets) {
    Audition *audition = memory_allocate(1, sizeof *audition);
    const char *problem;
    audition->sheets = *sheets;
    audition->symbols =
        memory_check(symbols_create(engine_player_elf, engine_player_elf_size, true, &problem));
    return audition;
}

static void stop_console(Audition *audition) {
    monitor_clear(&audition->monitor);
    gba_destroy(audition->gba);
    bytes_free(&audition->rom);
    pack_free(&audition->pack);
}

void audition_destroy(Audition *audition) {
    stop_console(audition);
    pack_free(&audition->tried);
    symbols_destroy(audition->symbols);
    free(audition);
}

const CueRemote *audition_remote(const Audition *audition) {
    return audition->gba && audition->pack.cue_count ? remote_view(audition->gba) : NULL;
}

static const CueRemoteRun *run_of(const CueRemote *remote, BankId cue) {
    for (uint32_t i = remote ? MIN(remote->run_count, CUE_MAX_RUNNING) : 0; i--;)
        if (remote->runs[i].cue == cue)
            return &remote->runs[i];
    return NULL;
}

const CueRemoteRun *audition_run(const Audition *audition, size_t cue) {
    return cue < audition->pack.cue_count ? run_of(audition_remote(audition), audition->pack.cues[cue].id)
                                          : NULL;
}

static void send(Audition *audition, CueRemoteAction action, size_t cue, unsigned index, int32_t value) {
    if (audition_remote(audition))
        remote_send(audition->gba,
                    (CueRemoteCommand){action, index,
                                       cue == SIZE_MAX ? BANK_NONE : audition->pack.cues[cue].id, value});
}

static void send_mailboxes(Audition *audition, CueRemoteAction action, const Mailboxes *mailboxes) {
    for (unsigned i = 0; i < CUE_GLOBAL_MAILBOXES; i++)
        if (mailboxes->set >> i & 1)
            send(audition, action, audition->chosen, i, mailboxes->values[i]);
}

static void play_cue(Audition *audition, size_t cue) {
    send(audition, CUE_REMOTE_PLAY, cue, 0, 0);
    if (cue == audition->chosen)
        send_mailboxes(audition, CUE_REMOTE_SET_LOCAL, &audition->locals);
}

// SIZE_MAX if there is none.
static size_t cue_named(const Pack *pack, const char *name) {
    for (size_t i = 0; i < pack->cue_count; i++)
        if (!strcmp(pack->cues[i].name, name))
            return i;
    return SIZE_MAX;
}

// The indices in the new pack of the cues that are playing, oldest first. Returns their count.
static size_t find_playing(const Audition *audition, const Pack *new, size_t playing[CUE_MAX_RUNNING]) {
    const CueRemote *remote = audition_remote(audition);
    size_t count = 0;
    for (uint32_t i = 0; remote && i < MIN(remote->run_count, CUE_MAX_RUNNING); i++) {
        playing[count] =
            cue_named(new, bank_name(bank_directory(audition->pack.bank.data), remote->runs[i].cue));
        count += playing[count] != SIZE_MAX;
    }
    return count;
}

// A large bank takes the ROM a while to check, which need not be in real time.
static void start_console(Audition *audition) {
    audition->rom = pack_rom(&audition->pack);
    Gba *gba = audition->gba =
        memory_check(gba_create(&(GbaConfig){.rom = audition->rom.data, .rom_size = audition->rom.size}));
    gba_set_output(gba, false, false);
    for (unsigned frame = 0; audition->pack.cue_count && !remote_view(gba) && frame < LONGEST_BOOT; frame++)
        gba_run_frame(gba);
    gba_set_output(gba, false, true);
    monitor_attach(&audition->monitor, gba, audition->symbols, &(MonitorOptions){0});
    audition->callbacks_read = 0;
}

bool audition_reload(Audition *audition) {
    Pack *new = &audition->tried;
    pack_free(new);
    if (!pack_files(audition->sheets.items, audition->sheets.count, NULL, new, &audition->problem))
        return false;
    size_t playing[CUE_MAX_RUNNING], count = find_playing(audition, new, playing);
    size_t chosen =
        audition->pack.cue_count ? cue_named(new, audition->pack.cues[audition->chosen].name) : SIZE_MAX;
    stop_console(audition);
    audition->pack = *new;
    *new = (Pack){0};
    *audition->problem.message = '\0';
    audition->chosen = chosen == SIZE_MAX ? 0 : chosen;
    audition->locals.set = chosen == SIZE_MAX ? 0 : audition->locals.set;
    start_console(audition);
    send_mailboxes(audition, CUE_REMOTE_SET_GLOBAL, &audition->globals);
    for (size_t i = 0; i < count; i++)
        play_cue(audition, playing[i]);
    return true;
}

const Pack *audition_inputs(const Audition *audition) {
    return *audition->problem.message ? &audition->tried : &audition->pack;
}

static void log_callback(Audition *audition, const CueRemoteCallback *call) {
    const Bank *bank = bank_directory(audition->pack.bank.data);
    Callback *entry = &audition->log[audition->log_count++ % AUDITION_LOG_LINES];
    int count = CUE_OPERANDS;
    while (count && !call->arguments[count - 1])
        count--;
    TextBuilder text;
    FILE *out = text_begin(&text);
    fputs(bank_name(bank, call->tag), out);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%d%s", i ? ", " : "(", call->arguments[i], i + 1 == count ? ")" : "");
    fprintf(out, " from %s", bank_name(bank, call->cue));
    entry->seconds = (double)call->time / snd_hertz(audition->pack.rate);
    snprintf(entry->text, sizeof entry->text, "%s", text_end(&text));
    free(text.text);
}

const int16_t *audition_advance(Audition *audition, size_t *pairs) {
    *pairs = 0;
    if (!audition->gba)
        return NULL;
    gba_run_frame(audition->gba);
    const CueRemote *remote = audition_remote(audition);
    for (; remote && audition->callbacks_read < remote->callback_count; audition->callbacks_read++)
        if (remote->callback_count - audition->callbacks_read <= CUE_REMOTE_CALLBACKS)
            log_callback(audition, &remote->callbacks[audition->callbacks_read % CUE_REMOTE_CALLBACKS]);
    return gba_take_sound(audition->gba, pairs);
}

void audition_choose(Audition *audition, size_t cue) {
    if (cue >= audition->pack.cue_count || cue == audition->chosen)
        return;
    audition->chosen = cue;
    audition->locals.set = 0;
}

void audition_play(Audition *audition) {
    play_cue(audition, audition->chosen);
}

void audition_stop(Audition *audition) {
    send(audition, CUE_REMOTE_STOP, audition->chosen, 0, STOP_MILLISECONDS);
}

void audition_stop_all(Audition *audition) {
    send(audition, CUE_REMOTE_STOP, SIZE_MAX, 0, STOP_MILLISECONDS);
}

static Slider labelled(Slider slider, const char *label) {
    snprintf(slider.label, sizeof slider.label, "%s", label);
    return slider;
}

static Slider fader_slider(unsigned index, const char *label, unsigned fader) {
    return labelled((Slider){CUE_REMOTE_SET_FADER, index, "", "%", 0, CUE_FULL, (int32_t)fader}, label);
}

static const char *mailbox_name(const Pack *pack, bool local, unsigned number) {
    for (size_t i = 0; i < pack->mailbox_count; i++)
        if (pack->mailboxes[i].local == local && pack->mailboxes[i].number == number)
            return pack->mailboxes[i].name;
    return NULL;
}

// `live` is null for a cue that is not playing, whose sliders show what its next call will get.
static Slider *add_mailboxes(Slider *next, const Pack *pack, bool local, const int32_t *live,
                             const Mailboxes *set) {
    static const Slider driving[DRIVING_MAILBOXES] = {
        {.label = "volume", .unit = "%", .most = CUE_FULL, .value = CUE_FULL},
        {.label = "pan", .unit = "", .least = -CUE_FULL, .most = CUE_FULL},
        {.label = "pitch", .unit = " ct", .least = -OCTAVE, .most = OCTAVE}};
    for (unsigned i = 0; i < (local ? CUE_LOCAL_MAILBOXES : CUE_GLOBAL_MAILBOXES); i++) {
        const char *name = mailbox_name(pack, local, i);
        if (i >= DRIVING_MAILBOXES && !name)
            continue;
        *next = i < DRIVING_MAILBOXES ? driving[i] : labelled((Slider){.unit = "", .most = CUE_FULL}, name);
        next->action = local ? CUE_REMOTE_SET_LOCAL : CUE_REMOTE_SET_GLOBAL;
        next->index = i;
        next->value = live ? live[i] : set->set >> i & 1 ? set->values[i] : next->value;
        next++;
    }
    return next;
}

size_t audition_sliders(const Audition *audition, Slider sliders[AUDITION_MAX_SLIDERS]) {
    const CueRemote *remote = audition_remote(audition);
    if (!remote)
        return 0;
    const PackCue *cue = &audition->pack.cues[audition->chosen];
    const CueRemoteRun *run = audition_run(audition, audition->chosen);
    Slider *next = sliders;
    *next++ = fader_slider(0, "cue", cue->fader);
    for (unsigned i = 0; i < MIN(cue->media_count, CUE_MAX_POOL); i++)
        *next++ = fader_slider(i + 1, path_name(cue->media[i].name), cue->media[i].fader);
    next = add_mailboxes(next, &audition->pack, true, run ? run->mailboxes : NULL, &audition->locals);
    return add_mailboxes(next, &audition->pack, false, remote->mailboxes, &audition->globals) - sliders;
}

void audition_slide(Audition *audition, const Slider *slider, int32_t value) {
    bool fader = slider->action == CUE_REMOTE_SET_FADER;
    if (fader || slider->index < DRIVING_MAILBOXES)
        value = MAX(slider->least, MIN(slider->most, value));
    if (fader) {
        PackCue *cue = &audition->pack.cues[audition->chosen];
        *(slider->index ? &cue->media[slider->index - 1].fader : &cue->fader) = value;
    } else {
        Mailboxes *mailboxes =
            slider->action == CUE_REMOTE_SET_LOCAL ? &audition->locals : &audition->globals;
        mailboxes->values[slider->index] = value;
        mailboxes->set |= UINT64_C(1) << slider->index;
    }
    send(audition, slider->action, audition->chosen, slider->index, value);
}
