#include "frontend/cli/options.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// An option with the place of its value.
typedef struct Slot {
    const Option *option;
    void *field;
    bool given;
} Slot;

typedef struct Slots {
    Slot *list;
    size_t count;
} Slots;

static Slots list_slots(const OptionGroup *groups, void *settings) {
    Slots slots = {0};
    for (const OptionGroup *group = groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            *ARRAY_APPEND(slots.list, slots.count) =
                (Slot){option, (char *)settings + group->offset + option->offset, false};
    return slots;
}

static Slot *find_letter(Slots slots, char letter) {
    for (Slot *slot = slots.list; slot < slots.list + slots.count; slot++)
        if (slot->option->letter == letter)
            return slot;
    return NULL;
}

// A name may be cut short, if no other begins that way.
static Slot *find_name(Slots slots, const char *name, size_t length) {
    Slot *found = NULL;
    size_t count = 0;
    for (Slot *slot = slots.list; slot < slots.list + slots.count; slot++) {
        if (strncmp(slot->option->name, name, length) != 0)
            continue;
        if (!slot->option->name[length])
            return slot;
        found = slot;
        count++;
    }
    return count == 1 ? found : NULL;
}

static bool fail_without_value(const Option *option, Error *error) {
    return error_set(error, "--%s needs a value: --%s %s", option->name, option->name, option->argument);
}

static bool store_number(const Slot *slot, const char *value, Error *error) {
    const Option *option = slot->option;
    uint64_t number;
    if (!text_to_number(value, option->max, &number) || number < option->min)
        return error_set(error, "--%s must be a whole number from %u to %u, not '%.80s'", option->name,
                         option->min, option->max, value);
    *(uint32_t *)slot->field = number;
    if (option->given)
        *((bool *)slot->field + (option->given - option->offset)) = true;
    return true;
}

static bool store(Slot *slot, const char *value, Error *error) {
    const Option *option = slot->option;
    if (option->kind == OPTION_FORCE) {
        output_force();
        return true;
    }
    if (option->kind == OPTION_FLAG) {
        *(bool *)slot->field = true;
        return true;
    }
    if (!strncmp(value, "--", 2) || (!*value && option->kind != OPTION_TEXT))
        return fail_without_value(option, error);
    if (option->kind == OPTION_LIST) {
        text_list_add(slot->field, value);
        return true;
    }
    if (slot->given)
        return error_set(error, "--%s is given twice", option->name);
    slot->given = true;
    if (option->kind == OPTION_NUMBER)
        return store_number(slot, value, error);
    *(const char **)slot->field = value;
    return true;
}

static bool fail_unknown(Slots slots, const char *word, Error *error) {
    const char **names = memory_allocate(slots.count + 1, sizeof *names);
    for (size_t i = 0; i < slots.count; i++)
        names[i] = slots.list[i].option->name;
    const char *start = word + strspn(word, "-");
    char *name = text_format("%.*s", (int)strcspn(start, "="), start);
    const char *nearest = text_nearest(name, names);
    if (nearest)
        error_format(error, "unknown option '%.80s'; did you mean --%s?", word, nearest);
    else
        error_format(error, "unknown option '%.80s'; --help lists the options", word);
    free(name);
    free(names);
    return false;
}

// The value is `attached` to the option's word, or else is the next word, to which `*word` then moves.
static bool take(Slot *slot, const char *attached, char ***word, Error *error) {
    if (!slot->option->argument)
        return attached ? error_set(error, "--%s takes no value", slot->option->name)
                        : store(slot, "", error);
    if (!attached && !(*word)[1])
        return fail_without_value(slot->option, error);
    return store(slot, attached ? attached : *++*word, error);
}

static bool take_name(Slots slots, char ***word, Arguments *arguments, Error *error) {
    const char *name = **word + 2, *equals = strchr(name, '=');
    size_t length = strcspn(name, "=");
    Slot *slot = find_name(slots, name, length);
    if (slot)
        return take(slot, equals ? equals + 1 : NULL, word, error);
    arguments->help = length && !strncmp(name, "help", length);
    return arguments->help || fail_unknown(slots, **word, error);
}

// Flags may share a dash, as in -qo FILE, and a value may follow its letter at once, as in -j4.
static bool take_letters(Slots slots, char ***word, Arguments *arguments, Error *error) {
    for (const char *letter = **word + 1; *letter && !(arguments->help = *letter == 'h'); letter++) {
        Slot *slot = find_letter(slots, *letter);
        if (!slot)
            return fail_unknown(slots, **word, error);
        if (slot->option->argument)
            return take(slot, letter[1] ? letter + 1 : NULL, word, error);
        store(slot, "", error);
    }
    return true;
}

bool options_parse(const OptionGroup *groups, char **words, void *settings, Arguments *arguments,
                   Error *error) {
    *arguments = (Arguments){0};
    Slots slots = list_slots(groups, settings);
    bool parsed = true, only_operands = false;
    for (char **word = words + 1; *word && parsed && !arguments->help; word++) {
        if (only_operands || **word != '-' || !(*word)[1])
            text_list_add(&arguments->operands, *word);
        else if (!strcmp(*word, "--"))
            only_operands = true;
        else
            parsed = ((*word)[1] == '-' ? take_name : take_letters)(slots, &word, arguments, error);
    }
    free(slots.list);
    return parsed;
}

static const char *path_in(const Slot *slot) {
    OptionKind kind = slot->option->kind;
    return kind == OPTION_INPUT || kind == OPTION_OUTPUT ? *(const char **)slot->field : NULL;
}

static bool clash(const char *output, const char *other) {
    return other && strcasecmp(output, PATH_NULL_DEVICE) != 0 && file_same(output, other);
}

static bool check_output(Slots slots, const Slot *output, const TextList *operands, Error *error) {
    const char *path = path_in(output), *name = output->option->name;
    for (const Slot *other = slots.list; other < slots.list + slots.count; other++)
        if (other != output && clash(path, path_in(other)))
            return error_set(error, "%s: is named by both --%s and --%s", path, name, other->option->name);
    for (size_t i = 0; i < operands->count; i++)
        if (clash(path, operands->items[i]))
            return error_set(error, "%s: is an input, which --%s would replace", path, name);
    return output_possible(path, output->option->output, error);
}

bool options_check_outputs(const OptionGroup *groups, void *settings, const TextList *operands,
                           Error *error) {
    Slots slots = list_slots(groups, settings);
    bool fine = true;
    for (const Slot *slot = slots.list; fine && slot < slots.list + slots.count; slot++)
        if (slot->option->kind == OPTION_OUTPUT && path_in(slot))
            fine = check_output(slots, slot, operands, error);
    free(slots.list);
    return fine;
}

void options_free(const OptionGroup *groups, void *settings, Arguments *arguments) {
    Slots slots = list_slots(groups, settings);
    for (const Slot *slot = slots.list; slot < slots.list + slots.count; slot++)
        if (slot->option->kind == OPTION_LIST)
            free(((TextList *)slot->field)->items);
    free(slots.list);
    free(arguments->operands.items);
}

bool option_is_given(const Option *option, const void *group) {
    const void *field = (const char *)group + option->offset;
    switch (option->kind) {
    case OPTION_FORCE:
        return false;
    case OPTION_FLAG:
        return *(const bool *)field;
    case OPTION_LIST:
        return ((const TextList *)field)->count;
    case OPTION_NUMBER:
        return *(const uint32_t *)field;
    default:
        return *(const char *const *)field;
    }
}
