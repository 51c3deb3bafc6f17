#include "frontend/edit/preview.h"

#include "base/memory.h"
#include "engine/hw/hw.h"
#include "engine/pack/buffer.h"
#include "frontend/edit/describe.h"
#include "frontend/report/json_parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_BOOT = 3600,
    SETTLING_FRAMES = 3,
    MOST_FRAMES = 60,                     // for one request
    MOST_EXCUSED = CUE_MAX_OVERRIDES - 8, // the console has room for only so many changed faders
};

void preview_close(Preview *preview) {
    gba_destroy(preview->gba);
    preview->gba = NULL;
    bytes_free(&preview->rom);
}

void preview_excuse_change(Preview *preview) {
    preview->excused += preview->excused < MOST_EXCUSED;
}

static bool has_anything_to_play(const Bank *bank) {
    return bank_next(bank, BANK_CUE, NULL) || bank_next(bank, BANK_EVENT, NULL) ||
           bank_next(bank, BANK_STATE, NULL);
}

// A large bank takes the ROM a while to check, and one without cues plays its first sound from boot.
static void start_console(Preview *preview, const Workspace *workspace) {
    preview_close(preview);
    Bytes rom = pack_rom(&workspace->pack);
    Gba *gba = memory_check(gba_create(&(GbaConfig){.rom = rom.data, .rom_size = rom.size}));
    const Bank *bank = bank_directory(rom.data + rom.size - (workspace->pack.bank.size + 3) / 4 * 4);
    *preview = (Preview){.gba = gba, .rom = rom, .bank = bank, .bank_version = workspace->bank_version};
    gba_set_output(gba, false, false);
    for (unsigned frame = 0; has_anything_to_play(bank) && !remote_view(gba) && frame < LONGEST_BOOT; frame++)
        gba_run_frame(gba);
    remote_send(gba, (CueRemoteCommand){.action = CUE_REMOTE_STOP, .cue = BANK_NONE});
    for (unsigned frame = 0; frame < SETTLING_FRAMES; frame++)
        gba_run_frame(gba);
    gba_set_output(gba, false, true);
}

static bool is_sounding(const CueRemote *remote) {
    for (size_t i = 0; remote && i < SND_VOICES; i++)
        if (remote->voices[i].use != SND_USE_FREE)
            return true;
    return remote && remote->run_count;
}

static bool is_out_of_date(const Preview *preview, const Workspace *workspace) {
    uint32_t behind = workspace->bank_version - preview->bank_version;
    return !preview->gba || behind > preview->excused || (behind && !is_sounding(remote_view(preview->gba)));
}

// Commands.

static size_t index_among(const char *word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && (!words[index] || !word || strcmp(word, words[index]) != 0))
        index++;
    return index;
}

// One that names something which the console's bank lacks is left out.
static void send_command(const Preview *preview, const json_t *command) {
    static const char *const actions[] = {[CUE_REMOTE_PLAY] = "play",
                                          [CUE_REMOTE_STOP] = "stop",
                                          [CUE_REMOTE_PAUSE] = "pause",
                                          [CUE_REMOTE_SET_FADER] = "fader",
                                          [CUE_REMOTE_SET_GLOBAL] = "global",
                                          [CUE_REMOTE_SET_LOCAL] = "local",
                                          [CUE_REMOTE_SET_LOCATION] = "location",
                                          [CUE_REMOTE_SET_BUS_FADER] = "busFader",
                                          [CUE_REMOTE_PAUSE_BUS] = "pauseBus",
                                          [CUE_REMOTE_SET_MASTER] = "master"};
    static const char *const sections[] = {
        [BANK_CUE] = "cues", [BANK_EVENT] = "events", [BANK_STATE] = "states", [BANK_BUS] = "buses"};
    size_t action =
        index_among(json_string_value(json_object_get(command, "action")), actions, COUNT_OF(actions));
    size_t kind =
        index_among(json_string_value(json_object_get(command, "section")), sections, COUNT_OF(sections));
    const char *name = json_string_value(json_object_get(command, "name"));
    const BankEntry *entry = bank_find(preview->bank, (BankKind)kind, name);
    if (action < COUNT_OF(actions) && (entry || !name))
        remote_send(preview->gba,
                    (CueRemoteCommand){action, json_integer_value(json_object_get(command, "index")),
                                       entry ? entry - bank_entry(preview->bank, 0) : BANK_NONE,
                                       (int32_t)json_integer_value(json_object_get(command, "value"))});
}

// What the engine is doing.

static json_t *describe_numbers(const int32_t *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

// Bars and beats count from 1, and are 0 in a medium that has none.
static json_t *describe_run(const Bank *bank, const CueRemoteRun *run, CueStatus status) {
    const CueMedium *medium = describe_find_medium(bank_entry(bank, run->cue), status.medium - 1u);
    const CueMark *marks = medium ? snd_follow(&medium->marks.first) : NULL;
    int bar = 0, beat = 0;
    for (size_t i = 0; marks && i < medium->marks.count && marks[i].position <= status.position; i++) {
        bar += (marks[i].boundaries & CUE_BAR) != 0;
        beat = marks[i].boundaries & CUE_BAR ? 1 : beat + (marks[i].boundaries & CUE_BEAT);
    }
    const char *awaits = !status.awaits              ? ""
                         : status.awaits == CUE_BEAT ? "beat"
                         : status.awaits == CUE_BAR  ? "bar"
                                                     : "marker";
    return json_pack("{ss si si si si ss sb sb so}", "name", bank_name(bank, run->cue), "medium",
                     status.medium, "position", status.position, "bar", bar, "beat", beat, "awaits", awaits,
                     "paused", status.paused, "leaving", status.leaving, "mailboxes",
                     describe_numbers(run->mailboxes, CUE_LOCAL_MAILBOXES));
}

static const char *const drop_reasons[CUE_DROP_REASONS] = {
    [CUE_DROP_UNKNOWN] = "a step fired a cue that none of these sheets has",
    [CUE_DROP_COOLDOWN] = "it was called again within its cooldown",
    [CUE_DROP_LIMIT] = "it was at its limit of calls",
    [CUE_DROP_IGNORED] = "it was playing already, and ignores calls meanwhile",
    [CUE_DROP_SUPERSEDED] = "a later call took its place while it waited to start",
    [CUE_DROP_NO_ROOM] = "too many cues were running",
    [CUE_DROP_NO_VOICE] = "no voice or song player was free, and it outranked none",
    [CUE_DROP_CUT_SHORT] = "another sound took its voice, or it waited too long for one",
};

static void take_log(Preview *preview, const CueRemote *remote, json_t *log) {
    const Bank *bank = preview->bank;
    double hertz = snd_hertz((SndRate)bank->rate);
    for (; preview->callbacks_read < remote->callback_count; preview->callbacks_read++) {
        const CueRemoteCallback *call = &remote->callbacks[preview->callbacks_read % CUE_REMOTE_CALLBACKS];
        if (remote->callback_count - preview->callbacks_read <= CUE_REMOTE_CALLBACKS)
            json_array_append_new(log, json_pack("{sf ss so so}", "time", call->time / hertz, "name",
                                                 bank_name(bank, call->cue), "tag",
                                                 json_of_text(bank_name(bank, call->tag)), "arguments",
                                                 describe_numbers(call->arguments, CUE_OPERANDS)));
    }
    for (; preview->drops_read < remote->drop_count; preview->drops_read++) {
        const CueRemoteDrop *drop = &remote->drops[preview->drops_read % CUE_REMOTE_DROPS];
        json_array_append_new(log, json_pack("{sf ss ss}", "time", drop->time / hertz, "name",
                                             bank_name(bank, drop->cue), "dropped",
                                             drop_reasons[drop->reason % CUE_DROP_REASONS]));
    }
}

static json_t *describe_engine(const Bank *bank, const CueRemote *remote) {
    static const char *const uses[] = {"free", "song", "effect", "state"};
    json_t *runs = json_array(), *voices = json_array();
    for (size_t i = 0; i < MIN(remote->run_count, CUE_MAX_RUNNING); i++)
        json_array_append_new(runs, describe_run(bank, &remote->runs[i], remote->statuses[i]));
    for (size_t i = 0; i < SND_VOICES; i++)
        json_array_append_new(
            voices, json_pack("[si]", uses[remote->voices[i].use % COUNT_OF(uses)], remote->voices[i].level));
    return json_pack("{so so so sf sb}", "runs", runs, "voices", voices, "mailboxes",
                     describe_numbers(remote->mailboxes, CUE_GLOBAL_MAILBOXES), "load",
                     (double)remote->cycles / HW_FRAME_CYCLES, "sounding", is_sounding(remote));
}

// Sixteen-bit pairs, in base 64.
static json_t *run_frames(Preview *preview, json_int_t frames, json_t *log) {
    Buffer sound = {0};
    for (json_int_t frame = 0; frame < MIN(frames, MOST_FRAMES); frame++) {
        size_t pairs;
        gba_run_frame(preview->gba);
        const int16_t *samples = gba_take_sound(preview->gba, &pairs);
        buffer_append(&sound, samples, 2 * pairs * sizeof *samples);
        if (remote_view(preview->gba))
            take_log(preview, remote_view(preview->gba), log);
    }
    char *text = text_base64(sound.data, sound.size);
    json_t *string = json_string(text);
    free(text);
    buffer_free(&sound);
    return string;
}

static void send_commands(const Preview *preview, const json_t *commands) {
    for (size_t i = 0; i < json_array_size(commands); i++)
        send_command(preview, json_array_get(commands, i));
}

// The request's `restore` commands bring a new console to where the old one was.
json_t *preview_play(Preview *preview, const Workspace *workspace, const json_t *request, Error *error) {
    if (!workspace->bank_version) {
        error_format(error, "Nothing can be played until the sheet has been mended.");
        return NULL;
    }
    if (is_out_of_date(preview, workspace)) {
        start_console(preview, workspace);
        send_commands(preview, json_object_get(request, "restore"));
    }
    send_commands(preview, json_object_get(request, "commands"));
    json_t *log = json_array(),
           *sound = run_frames(preview, json_integer_value(json_object_get(request, "frames")), log);
    const CueRemote *remote = remote_view(preview->gba);
    return json_pack("{so so so?}", "sound", sound, "log", log, "engine",
                     remote ? describe_engine(preview->bank, remote) : NULL);
}
