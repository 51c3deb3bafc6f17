#include "engine/bank_file.h"
#include "engine/snd.h"

enum { XMF_SIGNATURE_SIZE = 8, XMF_IN_LINE = 1, LONGEST_QUANTITY = 4 };

typedef struct Reader {
    const uint8_t *file;
    size_t size;
    size_t at;
    bool overran;
} Reader;

// A variable-length quantity: seven bits a byte, the high ones first.
static uint32_t read_quantity(Reader *reader) {
    uint32_t value = 0;
    for (int i = 0; i < LONGEST_QUANTITY && reader->at < reader->size; i++) {
        unsigned byte = reader->file[reader->at++];
        value = value << 7 | (byte & 0x7F);
        if (byte < 0x80)
            return value;
    }
    reader->overran = true;
    return 0;
}

// From the start of a node to its contents, which must be in line.
static bool enter_node(Reader *reader) {
    size_t start = reader->at;
    read_quantity(reader); // its length
    read_quantity(reader); // its children
    size_t header_size = read_quantity(reader);
    reader->at = start + header_size;
    return read_quantity(reader) == XMF_IN_LINE && !reader->overran;
}

static bool same_four(const void *bytes, const char *text) {
    const char *have = bytes;
    return have[0] == text[0] && have[1] == text[1] && have[2] == text[2] && have[3] == text[3];
}

static BankStatus find_tree(Reader *reader) {
    if (reader->size < XMF_SIGNATURE_SIZE || !same_four(reader->file, "XMF_") || reader->file[4] != '1')
        return BANK_FOREIGN;
    reader->at = XMF_SIGNATURE_SIZE;
    size_t length = read_quantity(reader);
    if (reader->overran || length > reader->size)
        return BANK_TRUNCATED;
    reader->size = length;
    size_t types_size = read_quantity(reader);
    reader->at += types_size;
    reader->at = read_quantity(reader);
    return reader->overran ? BANK_DAMAGED : BANK_OK;
}

BankStatus bank_locate(const uint8_t *file, size_t *size, const Bank **bank) {
    if ((uintptr_t)file % 4)
        return BANK_MISALIGNED;
    Reader reader = {.file = file, .size = file ? *size : 0};
    BankStatus status = find_tree(&reader);
    if (status != BANK_OK)
        return status;
    bool in_root = enter_node(&reader);
    if (!in_root || !enter_node(&reader) || reader.at % 4 || reader.size - reader.at < sizeof(Bank) ||
        !same_four(file + reader.at, BANK_MAGIC))
        return BANK_FOREIGN;
    *size = reader.size;
    *bank = (const Bank *)(file + reader.at);
    unsigned version = (*bank)->version;
    return version >= BANK_OLDEST_VERSION && version <= BANK_VERSION ? BANK_OK : BANK_WRONG_VERSION;
}

const Bank *bank_directory(const void *file) {
    size_t size = SIZE_MAX;
    const Bank *bank;
    return bank_locate(file, &size, &bank) == BANK_OK ? bank : NULL;
}

uint32_t bank_hash(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++)
        hash = hash * 33 + (uint8_t)*name;
    return hash ^ hash >> 11;
}

bool bank_same_name(const char *a, const char *b) {
    if (a == b)
        return true;
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

const BankEntry *bank_entry(const Bank *bank, unsigned id) {
    if (!bank || id >= bank->entries.count)
        return NULL;
    return (const BankEntry *)snd_follow(&bank->entries.first) + id;
}

const BankEntry *bank_find(const Bank *bank, BankKind kind, const char *name) {
    if (!bank || !name)
        return NULL;
    const BankId *buckets = snd_follow(&bank->buckets.first);
    const BankEntry *entry = bank_entry(bank, buckets[bank_hash(name) & (bank->buckets.count - 1)]);
    while (entry && (entry->kind != kind || !bank_same_name(snd_follow(&entry->name), name)))
        entry = bank_entry(bank, entry->next);
    return entry;
}

const BankEntry *bank_next(const Bank *bank, BankKind kind, const BankEntry *previous) {
    unsigned id = previous ? previous - bank_entry(bank, 0) + 1 : 0;
    const BankEntry *entry = bank_entry(bank, id);
    while (entry && entry->kind != kind)
        entry = bank_entry(bank, ++id);
    return entry;
}

const char *bank_name(const Bank *bank, unsigned id) {
    const BankEntry *entry = bank_entry(bank, id);
    return entry ? snd_follow(&entry->name) : "";
}

static const void *item_of(const BankEntry *entry) {
    return entry ? snd_follow(&entry->item) : NULL;
}

static const void *find_item(const void *file, BankKind kind, const char *name) {
    return item_of(bank_find(bank_directory(file), kind, name));
}

const SndSample *snd_bank_sample(const void *bank, const char *name) {
    return find_item(bank, BANK_SAMPLE, name);
}

const SndSong *snd_bank_song(const void *bank, const char *name) {
    return find_item(bank, BANK_SONG, name);
}

const SndEvent *snd_bank_event(const void *bank, const char *name) {
    return find_item(bank, BANK_EVENT, name);
}

const SndState *snd_bank_state(const void *bank, const char *name) {
    return find_item(bank, BANK_STATE, name);
}

const SndSong *snd_bank_first_song(const void *bank) {
    return item_of(bank_next(bank_directory(bank), BANK_SONG, NULL));
}

SndRate snd_bank_rate(const void *bank) {
    const Bank *directory = bank_directory(bank);
    return directory ? (SndRate)directory->rate : SND_RATE_31536;
}
