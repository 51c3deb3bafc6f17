#include "emu/probe/program/bad_access.h"

#include "emu/probe/program/idioms.h"
#include "ppu/registers.h"

enum {
    NULL_REACH = 0x1000, // a member of a structure or an element of an array at address 0
    IO_END = GBA_IO + 0x400,
    IO_MEMORY_CONTROL = 0x800, // in every 64 KB
    // Renderers that draw two pixels with each byte store make hundreds in a frame, all to even addresses.
    DOUBLINGS_OF_A_RENDERER = 64,
};

static const char FIX_POINTER[] = "Check the pointer or index: it is null, uninitialised or out of range.";
static const char FIX_VIDEO_BYTE[] =
    "Write video memory 16 or 32 bits at a time. To change one byte, read its halfword, modify that and "
    "write it "
    "back. memcpy and memset may store bytes, so use DMA, CpuSet or a 16-bit copy.";
static const char FIX_SAVE[] =
    "Copy save data a byte at a time, through a volatile pointer and not with memcpy or DMA.";
static const char FIX_ALIGNMENT[] =
    "Align the data, as with __attribute__((aligned(4))), or access it a byte at a time.";

static const char OVERWROTE_NEIGHBOUR[] =
    "; video memory takes no single bytes, so the other byte of the halfword was overwritten too";

typedef struct Complaint {
    FindingSeverity severity;
    const char *consequence; // follows the address in the message
    const char *fix;
} Complaint;

static const char *size_name(unsigned size) {
    return size == 1 ? "a byte" : size == 2 ? "a halfword" : "a word";
}

static void report(BadAccess *bad, const GbaAccess *access, const Blame *blame, Complaint complaint) {
    Reporter *reporter = bad->reporter;
    Occurrence occurrence = occurrence_at(reporter, FINDING_BAD_ACCESS, access->time, blame);
    occurrence.severity = complaint.severity;
    occurrence.fix = complaint.fix;
    if (reporter_add_repeat(reporter, &occurrence))
        return;
    const char *culprit = blame_name(reporter, blame),
               *innermost = reporter_name(reporter, blame->path.functions[0]);
    reporter_add(reporter, occurrence, "%s%s%s%s %s %s %s %s%s", culprit,
                 culprit == innermost ? "" : ", through ", culprit == innermost ? "" : innermost,
                 culprit == innermost ? "" : ",", access->write ? "stored" : "loaded",
                 size_name(access->size), access->write ? "to" : "from",
                 place_name(reporter, access->address).text, complaint.consequence);
}

static void report_here(BadAccess *bad, const GbaAccess *access, Complaint complaint) {
    if (!sites_take(&bad->sites, bad->reporter, complaint.severity))
        return;
    Blame blame;
    blame_instruction(bad->reporter, &blame);
    report(bad, access, &blame, complaint);
}

static FindingSeverity error_if_store(const GbaAccess *access) {
    return access->write ? FINDING_ERROR : FINDING_WARNING;
}

static void report_byte_store(BadAccess *bad, ByteStore *store, FindingSeverity severity) {
    GbaAccess access = {.time = store->time, .address = store->address, .size = 1, .write = true};
    report(bad, &access, &store->blame, (Complaint){severity, OVERWROTE_NEIGHBOUR, FIX_VIDEO_BYTE});
    store->time = 0;
}

static void settle_unpaired(BadAccess *bad) {
    ByteStore *store = &bad->unpaired;
    if (store->time && store->address % 2) {
        if (sites_take_blamed(&bad->sites, &store->blame, gba_moment(store->time).frame))
            report_byte_store(bad, store, FINDING_ERROR);
    } else if (store->time && !bad->doublings++) {
        bad->doubling = *store;
    }
    store->time = 0;
}

void bad_access_settle(BadAccess *bad, uint64_t time) {
    if (bad->unpaired.time < time)
        settle_unpaired(bad);
    if (!bad->doublings || bad->doubling.time >= time)
        return;
    bad->doubles_on_purpose |= bad->doublings >= DOUBLINGS_OF_A_RENDERER;
    report_byte_store(bad, &bad->doubling, bad->doubles_on_purpose ? FINDING_WARNING : FINDING_ERROR);
    bad->doublings = 0;
}

static bool ignores_bytes(Gba *gba, uint32_t address) {
    if (address >> 24 != GBA_VRAM >> 24)
        return address >= GBA_OAM;
    bool bitmap = (gba_peek(gba, IO_DISPCNT, 2) & PPU_DISPCNT_MODE) >= PPU_FIRST_BITMAP_MODE;
    return address % PPU_VRAM_MIRROR >= (bitmap ? PPU_OBJ_VRAM_BITMAP : PPU_OBJ_VRAM);
}

// A byte store does no harm if memory ends up as it would have, as when memset fills both halves alike.
static void store_video_byte(BadAccess *bad, const GbaAccess *access) {
    Gba *gba = bad->reporter->gba;
    ByteStore *last = &bad->unpaired;
    if (ignores_bytes(gba, access->address)) {
        if (access_changes(gba, access))
            report_here(bad, access,
                        (Complaint){FINDING_ERROR,
                                    "; sprite tiles and OAM ignore byte stores, so it was lost",
                                    FIX_VIDEO_BYTE});
        return;
    }
    if (last->time && last->address == (access->address ^ 1)) {
        last->time = 0;
        if (last->value != access->value)
            report_here(bad, access, (Complaint){FINDING_ERROR, OVERWROTE_NEIGHBOUR, FIX_VIDEO_BYTE});
        return;
    }
    settle_unpaired(bad);
    if (gba_peek(gba, access->address ^ 1, 1) == access->value)
        return;
    last->time = access->time;
    last->address = access->address;
    last->value = access->value;
    blame_instruction(bad->reporter, &last->blame);
}

static void access_nothing(BadAccess *bad, const GbaAccess *access) {
    static const char *const CONSEQUENCES[2][2] = {
        {", where there is no memory for it to read", ", where there is no memory to write, so it was lost"},
        {" through a null pointer, and got an opcode of the BIOS",
         " through a null pointer, so it was lost"}};
    report_here(bad, access,
                (Complaint){error_if_store(access), CONSEQUENCES[access->address < NULL_REACH][access->write],
                            FIX_POINTER});
}

static void read_unreadable(BadAccess *bad, const GbaAccess *access) {
    if (access->address >= IO_DEBUG_PORTS || idiom_is_dummy_read(bad->reporter->gba))
        return;
    if (access->address >= IO_END)
        access_nothing(bad, access);
    else
        report_here(
            bad, access,
            (Complaint){
                FINDING_WARNING, ", which cannot be read, and got whatever was last on the bus",
                "Keep a copy of a write-only register in a variable. Operators such as += and |= read "
                "the register, and so does setting a bit field."});
}

static void write_rom(BadAccess *bad, const GbaAccess *access) {
    if (access_changes(bad->reporter->gba, access) && !idiom_talks_to_cartridge(bad->reporter, access))
        report_here(bad, access,
                    (Complaint){FINDING_ERROR, ", which is in ROM, so it was lost",
                                "Data that changes must be in RAM: take const off it, or work on a copy."});
}

static void access_misaligned(BadAccess *bad, const GbaAccess *access) {
    if (access->write)
        report_here(bad, access,
                    (Complaint){FINDING_ERROR,
                                ", which is misaligned, so it landed on the aligned address below",
                                FIX_ALIGNMENT});
    else if (sites_take(&bad->sites, bad->reporter, SITE_TOPICS - 1) &&
             !idiom_rotates_on_purpose(bad->reporter, access))
        report_here(bad, access,
                    (Complaint){FINDING_WARNING,
                                ", which is misaligned, and got bytes from the aligned address below",
                                FIX_ALIGNMENT});
}

void bad_access_odd(BadAccess *bad, const GbaAccess *access, GbaOddity oddity) {
    switch (oddity) {
    case GBA_ODD_BIOS:
    case GBA_ODD_UNMAPPED:
        access_nothing(bad, access);
        break;
    case GBA_ODD_UNREADABLE:
        read_unreadable(bad, access);
        break;
    case GBA_ODD_ROM_WRITE:
        write_rom(bad, access);
        break;
    case GBA_ODD_VIDEO_BYTE:
        store_video_byte(bad, access);
        break;
    case GBA_ODD_SAVE_WIDTH:
        report_here(bad, access,
                    (Complaint){error_if_store(access),
                                "; save memory has an 8-bit bus, so only one byte was moved", FIX_SAVE});
        break;
    case GBA_ODD_MISALIGNED:
        access_misaligned(bad, access);
        break;
    }
}

// Nintendo's BIOS itself writes just past the registers.
void bad_access_stray_io(BadAccess *bad, const GbaAccess *access) {
    uint32_t address = access->address;
    if (address >= IO_END && address < IO_DEBUG_PORTS && (uint16_t)(address & ~3U) != IO_MEMORY_CONTROL &&
        access->master == GBA_MASTER_CPU && gba_pc(bad->reporter->gba) >= GBA_BIOS_SIZE)
        access_nothing(bad, access);
}

static uint32_t dma_register(Gba *gba, const GbaDmaBurst *burst, unsigned index) {
    return gba_peek(gba, IO_DMA0SAD + burst->channel * IO_DMA_STRIDE + 4 * index, 4);
}

// Sound that starts a sample or two early is none the worse for it.
static bool is_misaligned(Gba *gba, const GbaDmaBurst *burst, unsigned index) {
    return burst->timing != GBA_DMA_SPECIAL && dma_register(gba, burst, index) % burst->size;
}

static bool writes_rom(Gba *gba, const GbaDmaBurst *burst) {
    size_t available;
    return burst->destination - GBA_ROM < GBA_ROM_MAX && gba_memory(gba, burst->destination, &available);
}

// Save memory has an 8-bit bus, and DMA moves no less than a halfword.
static bool is_open_to_dma(uint32_t address) {
    return address >= GBA_EWRAM && address < GBA_SAVE;
}

bool bad_access_suspects_dma(Gba *gba, const GbaDmaBurst *burst) {
    return !is_open_to_dma(burst->source) || !is_open_to_dma(burst->destination) || writes_rom(gba, burst) ||
           is_misaligned(gba, burst, 0) || is_misaligned(gba, burst, 1);
}

void bad_access_dma(BadAccess *bad, const GbaDmaBurst *burst, const Blame *starter) {
    Reporter *reporter = bad->reporter;
    Gba *gba = reporter->gba;
    bool lost = !is_open_to_dma(burst->destination) || writes_rom(gba, burst),
         writes = lost || is_misaligned(gba, burst, 1);
    bool unreadable = !writes && !is_open_to_dma(burst->source);
    bool in_save = (writes ? burst->destination : burst->source) >= GBA_SAVE;
    if (!sites_take_blamed(&bad->sites, starter, gba_frame(gba)))
        return;
    Occurrence occurrence = occurrence_at(reporter, FINDING_BAD_ACCESS, burst->time, starter);
    occurrence.severity = writes ? FINDING_ERROR : FINDING_WARNING;
    occurrence.fix = in_save ? FIX_SAVE
                     : lost || unreadable
                         ? "Check the pointer. DMA0 cannot read the cartridge, and only DMA3 can write to it."
                         : FIX_ALIGNMENT;
    reporter_add(reporter, occurrence, "%s had DMA%u copy %s %s, %s", blame_name(reporter, starter),
                 burst->channel, writes ? "to" : "from",
                 place_name(reporter, dma_register(gba, burst, writes)).text,
                 in_save      ? "but save memory has an 8-bit bus, so only one byte of each unit was moved"
                 : lost       ? "which it cannot write, so the copy was lost"
                 : unreadable ? "which it cannot read, so it repeated its last value"
                              : "which is misaligned, so it began at the aligned address below");
}
