#include "engine/pack/script.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const preset_names[] = {"singleton", "gunshot", "sampler", "clatter", "jukebox", NULL};

// One step as the sheet has it.
typedef struct Written {
    const char *name;
    const Node *node;
    const Node *value;   // what follows its name; null if nothing does
    const Node *options; // where its other keys are
} Written;

typedef struct StepKind {
    bool (*compile)(Script *script, const Written *written, Error *error);
    const char *needs; // what its value is; null if it takes none
    Field fields[6];   // the step itself, and then its options
} StepKind;

static const char *const pick_rules[] = {"next", "random", "shuffled", NULL};
static const char *const wait_ends[] = {"beat", "bar", "marker", "end", NULL};

static size_t emit(Script *script, CueStep step) {
    *ARRAY_APPEND(script->steps, script->count) = step;
    return script->count - 1;
}

static void emit_load(Script *script, unsigned pick, int32_t number) {
    script->remembers |= pick != CUE_PICK_NTH && !(pick & CUE_PICK_AFRESH) && script->pool > 1;
    emit(script, (CueStep){.operation = CUE_DO_LOAD, .option = pick, .values = {number}});
}

// With no relation to hold, the jump is always taken.
static size_t emit_jump(Script *script, size_t target) {
    return emit(script, (CueStep){.operation = CUE_DO_JUMP_UNLESS, .subject = target});
}

static void land_jump(Script *script, size_t jump) {
    script->steps[jump].subject = script->count;
}

static void add_clatter(Script *script, bool shuffle, bool loop) {
    emit(script, (CueStep){.operation = CUE_DO_COUNT, .values = {(int32_t)script->pool}});
    size_t test = emit(script, (CueStep){.operation = CUE_DO_COUNT_DOWN});
    emit_load(script, CUE_PICK_AFRESH | (shuffle ? CUE_PICK_SHUFFLED : CUE_PICK_NEXT), 0);
    emit(script, (CueStep){.operation = CUE_DO_PLAY, .option = CUE_AND_WAIT});
    emit_jump(script, test);
    land_jump(script, test);
    if (loop)
        emit_jump(script, 0);
}

void script_add_preset(Script *script, Preset preset, bool shuffle, bool loop) {
    if (preset == PRESET_CLATTER) {
        add_clatter(script, shuffle, loop);
        return;
    }
    if (script->pool > 1)
        emit_load(script,
                  !shuffle                   ? CUE_PICK_NEXT
                  : preset == PRESET_JUKEBOX ? CUE_PICK_SHUFFLED
                                             : CUE_PICK_RANDOM,
                  0);
    emit(script, (CueStep){.operation = CUE_DO_PLAY, .values = {0, 0, loop}});
}

static bool set_operand(const Packer *packer, CueStep *step, size_t index, const Node *node, const char *what,
                        Unit unit, Error *error) {
    Operand operand = {.value = step->values[index]};
    bool done = value_operand(packer, node, what, unit, &operand, error);
    step->sources[index] = operand.source;
    step->values[index] = operand.value;
    return done;
}

static bool set_option(const Script *script, const Written *written, CueStep *step, size_t index,
                       const char *key, Unit unit, Error *error) {
    return set_operand(script->packer, step, index, node_find(written->options, key), key, unit, error);
}

static bool set_value(const Script *script, const Written *written, CueStep *step, Unit unit, Error *error) {
    return set_operand(script->packer, step, 0, written->value, written->name, unit, error);
}

static bool emit_waiting(Script *script, const Written *written, CueStep step, bool wait, Error *error) {
    if (!node_boolean(node_find(written->options, "wait"), "wait", &wait, error))
        return false;
    step.option = wait ? CUE_AND_WAIT : 0;
    emit(script, step);
    return true;
}

static bool looks_like_amount(const char *text) {
    return text[0] == '$' || text[0] == '-' || text[0] == '.' || isdigit((uint8_t)text[0]);
}

static bool set_place(Script *script, const Written *written, CueStep *step, size_t index, const char *key,
                      Error *error) {
    const Node *node = node_find(written->options, key);
    if (!node || looks_like_amount(node->text)) {
        script->timed |= node != NULL;
        return set_option(script, written, step, index, key, UNIT_TIME, error);
    }
    BankId tag = BANK_NONE;
    *ARRAY_APPEND(script->labels, script->label_count) = node;
    bool done = value_tag(script->packer, node, key, &tag, error);
    step->sources[index] = CUE_FROM_LABEL;
    step->values[index] = tag;
    return done;
}

static bool check_pool(const Script *script, const Written *written, Error *error) {
    return script->pool || node_error(written->node, error, "%s needs the cue to have media", written->name);
}

static bool compile_play(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = CUE_DO_PLAY};
    if (!check_pool(script, written, error) || !set_place(script, written, &step, 0, "from", error) ||
        !set_place(script, written, &step, 1, "to", error) ||
        !set_option(script, written, &step, 2, "loop", UNIT_FLAG, error))
        return false;
    bool constant = step.sources[0] == CUE_FROM_CONSTANT && step.sources[1] == CUE_FROM_CONSTANT;
    if (constant && node_find(written->options, "to") && step.values[1] <= step.values[0])
        return node_error(written->node, error, "'to' must be later than 'from'");
    return emit_waiting(script, written, step, strcmp(written->name, "start") != 0, error);
}

static bool load_nth(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = CUE_DO_LOAD, .option = CUE_PICK_NTH};
    if (!check_pool(script, written, error) || !set_value(script, written, &step, UNIT_NUMBER, error))
        return false;
    if (step.sources[0] == CUE_FROM_CONSTANT && (step.values[0] < 1 || (size_t)step.values[0] > script->pool))
        return node_error(written->value, error, "there is no medium %d: the cue's go from 1 to %zu",
                          step.values[0], script->pool);
    emit(script, step);
    return true;
}

static bool load_by_rule(Script *script, const Node *rule, Error *error) {
    size_t index = 0;
    bool known = node_choice(rule, "preload", pick_rules, &index, error);
    emit_load(script, CUE_PICK_NEXT + index, 0);
    return known;
}

static bool compile_preload(Script *script, const Written *written, Error *error) {
    if (looks_like_amount(written->value->text))
        return load_nth(script, written, error);
    return check_pool(script, written, error) && load_by_rule(script, written->value, error);
}

static bool compile_play_nth(Script *script, const Written *written, Error *error) {
    return load_nth(script, written, error) && compile_play(script, written, error);
}

static bool compile_play_by_rule(Script *script, const Written *written, Error *error) {
    Node rule = value_part(written->node, written->name + strlen("play_"));
    return load_by_rule(script, &rule, error) && compile_play(script, written, error);
}

static bool compile_transport(Script *script, const Written *written, Error *error) {
    (void)error;
    emit(script, (CueStep){.operation = strcmp(written->name, "stop") == 0 ? CUE_DO_STOP : CUE_DO_PAUSE,
                           .values = {strcmp(written->name, "pause") == 0}});
    return true;
}

static bool compile_set_fader(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = CUE_DO_SET_FADER};
    return set_value(script, written, &step, UNIT_FADER, error) &&
           set_option(script, written, &step, 1, "over", UNIT_TIME, error) &&
           emit_waiting(script, written, step, true, error);
}

static bool compile_fade(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = strcmp(written->name, "fade_in") == 0 ? CUE_DO_FADE_IN : CUE_DO_FADE_OUT};
    return set_value(script, written, &step, UNIT_TIME, error) &&
           emit_waiting(script, written, step, true, error);
}

// Without `to`, it starts from what the mailbox holds.
static bool compile_set_mailbox(Script *script, const Written *written, Error *error) {
    unsigned mailbox;
    if (!mailbox_parse(script->packer->pack, written->value->text, &mailbox, error))
        return node_blame(written->value, error);
    if (written->node->count == 1)
        return node_error(written->node, error, "set_mailbox needs 'to', 'add' or 'random' beside it");
    CueStep step = {.operation = CUE_DO_SET_MAILBOX,
                    .subject = mailbox,
                    .sources = {CUE_FROM_MAILBOX},
                    .values = {(int32_t)mailbox}};
    bool done = (!node_find(written->options, "to") ||
                 set_option(script, written, &step, 0, "to", UNIT_NUMBER, error)) &&
                set_option(script, written, &step, 1, "add", UNIT_NUMBER, error) &&
                set_option(script, written, &step, 2, "random", UNIT_NUMBER, error);
    emit(script, step);
    return done;
}

bool script_read_call(Packer *packer, const Node *tag, const Node *options, CueStep *step, Error *error) {
    const Node *arguments = node_find(options, "arguments");
    if (value_count(arguments) > CUE_OPERANDS)
        return node_error(arguments, error, "there can be at most %d arguments", CUE_OPERANDS);
    for (size_t i = 0; i < value_count(arguments); i++)
        if (!set_operand(packer, step, i, value_at(arguments, i), "an argument", UNIT_NUMBER, error))
            return false;
    return value_tag(packer, tag, "a tag", &step->subject, error);
}

static bool compile_call(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = strcmp(written->name, "custom") == 0 ? CUE_DO_CUSTOM : CUE_DO_CALLBACK};
    bool done = script_read_call(script->packer, written->value, written->options, &step, error);
    emit(script, step);
    return done;
}

static bool compile_cue(Script *script, const Written *written, Error *error) {
    CueStep step = {.operation = CUE_DO_FIRE};
    bool done = value_cue(script->packer, written->value, &step.subject, error);
    emit(script, step);
    return done;
}

static bool compile_wait(Script *script, const Written *written, Error *error) {
    const Node *marker = node_find(written->options, "marker");
    CueStep step = {.operation = CUE_DO_WAIT_TIME, .subject = BANK_NONE};
    size_t index = 0;
    bool timed = looks_like_amount(written->value->text);
    if (timed ? !set_value(script, written, &step, UNIT_TIME, error)
              : !node_choice(written->value, "wait", wait_ends, &index, error))
        return false;
    if (!timed) {
        step.option = 1 << index & CUE_EVERY_BOUNDARY;
        step.operation = step.option ? CUE_DO_WAIT_MARK : CUE_DO_WAIT_END;
    }
    if (marker && step.option != CUE_MARKER)
        return node_error(marker, error, "'marker' goes only with 'wait: marker'");
    bool done = value_tag(script->packer, marker, "marker", &step.subject, error);
    emit(script, step);
    return done;
}

static unsigned relation_of(const char *symbol, size_t length) {
    static const char *const symbols[] = {"", "<", "==", "<=", ">", "!=", ">=", "="}; // by CueRelation bits
    for (unsigned i = 1; i < COUNT_OF(symbols); i++)
        if (strlen(symbols[i]) == length && strncmp(symbols[i], symbol, length) == 0)
            return i < COUNT_OF(symbols) - 1 ? i : CUE_EQUAL;
    return 0;
}

static bool set_side(const Script *script, const Node *node, CueStep *step, size_t index, const char *text,
                     size_t length, Error *error) {
    while (length && text[length - 1] == ' ')
        length--;
    char *side = text_format("%.*s", (int)length, text);
    Node part = value_part(node, side + strspn(side, " "));
    bool done =
        set_operand(script->packer, step, index, &part, "each side of a comparison", UNIT_NUMBER, error);
    free(side);
    return done;
}

// `A < B` and the like, or a value alone, which holds unless it is 0.
static bool emit_test(Script *script, const Node *node, size_t *jump, Error *error) {
    const char *text = node->text, *symbol = text + strcspn(text, "<>=!");
    size_t length = strspn(symbol, "<>=!");
    CueStep step = {.operation = CUE_DO_JUMP_UNLESS,
                    .option = length ? relation_of(symbol, length) : CUE_LESS | CUE_GREATER};
    if (!step.option)
        return node_error(node, error, "'%.*s' is no comparison; expected <, <=, ==, !=, >= or >",
                          (int)length, symbol);
    if (!set_side(script, node, &step, 0, text, symbol - text, error) ||
        (length && !set_side(script, node, &step, 1, symbol + length, strlen(symbol + length), error)))
        return false;
    *jump = emit(script, step);
    return true;
}

static bool add_block(Script *script, const Written *written, const char *key, Error *error) {
    const Node *block = node_require(written->options, key, error);
    return block && script_add_steps(script, block, error);
}

static bool compile_if(Script *script, const Written *written, Error *error) {
    const Node *otherwise = node_find(written->options, "else");
    size_t test;
    if (!emit_test(script, written->value, &test, error) || !add_block(script, written, "then", error))
        return false;
    size_t skip = otherwise ? emit_jump(script, 0) : test;
    land_jump(script, test);
    bool done = script_add_steps(script, otherwise, error);
    land_jump(script, skip);
    return done;
}

// The body of a loop whose test has been emitted.
static bool close_loop(Script *script, const Written *written, size_t test, Error *error) {
    bool done = add_block(script, written, "steps", error);
    emit_jump(script, test);
    land_jump(script, test);
    return done;
}

static bool compile_while(Script *script, const Written *written, Error *error) {
    size_t test;
    return emit_test(script, written->value, &test, error) && close_loop(script, written, test, error);
}

static bool compile_repeat(Script *script, const Written *written, Error *error) {
    if (strcasecmp(written->value->text, "forever") == 0)
        return close_loop(script, written,
                          emit(script, (CueStep){.operation = CUE_DO_JUMP_UNLESS, .option = CUE_EQUAL}),
                          error);
    if (script->depth == CUE_MAX_REPEAT_DEPTH)
        return node_error(written->node, error, "counted repeats nest at most %d deep", CUE_MAX_REPEAT_DEPTH);
    CueStep count = {.operation = CUE_DO_COUNT, .option = script->depth};
    if (!set_value(script, written, &count, UNIT_NUMBER, error))
        return false;
    emit(script, count);
    size_t test = emit(script, (CueStep){.operation = CUE_DO_COUNT_DOWN, .option = script->depth++});
    bool done = close_loop(script, written, test, error);
    script->depth--;
    return done;
}

// clang-format off
#define WAIT(normally) {"wait", FIELD_FLAG, .help = "Finish before the next step", .usual = (normally)}
#define PLAY_OPTIONS(waits) \
    {"from", FIELD_PLACE, .help = "Where to begin", .usual = "start", .mailbox = true}, \
    {"to", FIELD_PLACE, .help = "Where to end", .usual = "end", .mailbox = true}, \
    {"loop", FIELD_FLAG, .help = "Repeat it", .usual = "false", .mailbox = true}, \
    WAIT(waits)
#define PLAY(name, words) {{name, FIELD_NOTHING, .help = (words)}, PLAY_OPTIONS("true")}
#define AMOUNT(key, type, words, ...) {key, type, .help = (words), .mailbox = true, __VA_ARGS__}
#define ARGUMENTS AMOUNT("arguments", FIELD_INTEGER, "Numbers for the game", .most = CUE_OPERANDS)
#define BODY(key, words, ...) {key, FIELD_STEPS, .help = (words), __VA_ARGS__}

// `wait` is also an option of other steps, so it comes last.
static const StepKind step_kinds[] = {
    {compile_preload, "a medium's number, next, random or shuffled",
     {AMOUNT("preload", FIELD_INTEGER, "Choose the file to play", .example = "1", .words = pick_rules)}},
    {compile_play, NULL, {{"start", FIELD_NOTHING, .help = "Play the file, and go on"}, PLAY_OPTIONS("false")}},
    {compile_play, NULL, PLAY("play", "Play the file to its end")},
    {compile_play_nth, "a medium's number",
     {AMOUNT("play_nth", FIELD_INTEGER, "Play the file with this number", .example = "1"), PLAY_OPTIONS("true")}},
    {compile_play_by_rule, NULL, PLAY("play_next", "Play the next file")},
    {compile_play_by_rule, NULL, PLAY("play_random", "Play any file but the last one played")},
    {compile_play_by_rule, NULL, PLAY("play_shuffled", "Play a file that has not had its turn")},
    {compile_transport, NULL, {{"stop", FIELD_NOTHING, .help = "Stop the file"}}},
    {compile_transport, NULL, {{"pause", FIELD_NOTHING, .help = "Pause the file"}}},
    {compile_transport, NULL, {{"resume", FIELD_NOTHING, .help = "Go on with the file"}}},
    {compile_set_fader, "a level",
     {AMOUNT("set_fader", FIELD_LEVEL, "Move the cue's fader", .example = "50%"),
      AMOUNT("over", FIELD_TIME, "How long it takes", .usual = "0"), WAIT("true")}},
    {compile_fade, "a time", {AMOUNT("fade_in", FIELD_TIME, "Fade in from silence", .example = "500ms"), WAIT("true")}},
    {compile_fade, "a time", {AMOUNT("fade_out", FIELD_TIME, "Fade out and stop", .example = "500ms"), WAIT("true")}},
    {compile_set_mailbox, "a mailbox",
     {{"set_mailbox", FIELD_MAILBOX, .help = "Change a mailbox", .example = "pitch"},
      AMOUNT("to", FIELD_INTEGER, "Its new value", .usual = "as it is", .example = "0"),
      AMOUNT("add", FIELD_INTEGER, "What is added", .usual = "0"),
      AMOUNT("random", FIELD_INTEGER, "A random number up to this is added", .usual = "0")}},
    {compile_call, "a tag", {{"callback", FIELD_NAME, .help = "Call the game", .example = "Tag"}, ARGUMENTS}},
    {compile_call, "a tag", {{"custom", FIELD_NAME, .help = "A step of the game's", .example = "Tag"}, ARGUMENTS}},
    {compile_cue, "a cue's name", {{"cue", FIELD_CUE, .help = "Fire another cue"}}},
    {compile_if, "a comparison",
     {{"if", FIELD_COMPARISON, .help = "Choose between two lists of steps"},
      BODY("then", "If it holds", .required = true), BODY("else", "If it does not", .required = false)}},
    {compile_while, "a comparison",
     {{"while", FIELD_COMPARISON, .help = "Repeat steps while something holds"},
      BODY("steps", "What is repeated", .required = true)}},
    {compile_repeat, "a count, or forever",
     {AMOUNT("repeat", FIELD_INTEGER, "Repeat steps", .example = "2", .words = WORDS("forever")),
      BODY("steps", "What is repeated", .required = true)}},
    {compile_wait, "a time, beat, bar, marker or end",
     {AMOUNT("wait", FIELD_TIME, "Wait", .example = "100ms", .words = wait_ends),
      {"marker", FIELD_MARKER, .help = "The marker to wait for", .usual = "any", .with = "wait", .being = "marker"}}},
};
// clang-format on

const Field *script_step_fields(size_t index) {
    return index < COUNT_OF(step_kinds) ? step_kinds[index].fields : NULL;
}

static const StepKind *find_kind(const Node *node, Error *error) {
    const char *names[COUNT_OF(step_kinds) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(step_kinds); i++) {
        names[i] = step_kinds[i].fields[0].key;
        if (node_find(node, names[i]) || strcmp(node->text, names[i]) == 0)
            return &step_kinds[i];
    }
    const char *word = node->kind == NODE_MAP && node->count ? node->entries[0].key->text : node->text;
    node_format_error(node, error, "unknown step '%s'", word);
    error_suggest(error, word, names);
    return NULL;
}

// Options stand beside the step's name or, if it takes no value, may be under it.
static bool check_written(const StepKind *kind, Written *written, Error *error) {
    const char *name = written->name;
    const Node *value = written->value;
    if (value && value->kind == NODE_MAP && !kind->needs) {
        written->options = value;
        return node_check_keys(written->node, name, WORDS(name), error) &&
               schema_check_keys(value, name, kind->fields + 1, error);
    }
    if (kind->needs && (!value || !value->text[0]))
        return node_error(written->node, error, "%s must be followed by %s", name, kind->needs);
    if (!kind->needs && value && (value->text[0] || value->count))
        return node_error(value, error, "%s takes no value", name);
    return written->node->kind != NODE_MAP || schema_check_keys(written->node, name, kind->fields, error);
}

bool script_add_steps(Script *script, const Node *steps, Error *error) {
    for (size_t i = 0; i < value_count(steps); i++) {
        const Node *node = value_at(steps, i);
        const StepKind *kind = find_kind(node, error);
        if (!kind)
            return false;
        Written written = {kind->fields[0].key, node, node_find(node, kind->fields[0].key), node};
        if (!check_written(kind, &written, error) || !kind->compile(script, &written, error))
            return false;
        if (script->count > CUE_MAX_STEPS)
            return node_error(node, error, "takes the cue over its limit of %d steps", CUE_MAX_STEPS);
    }
    return true;
}

void script_free(Script *script) {
    free(script->steps);
    free(script->labels);
}
