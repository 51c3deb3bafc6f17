// The decompressors, filters and BitUnPack. Each builder draws a random stream together with its meaning.
#include "testsuite/bios/caller.h"

enum { CAPACITY = 0x3000, LARGEST = 5000, ROUNDS = 12, GUARD = 8 };

// The parts of a stream that take time.
enum {
    HEADER,
    PLAIN_HALFWORD,
    PLAIN_WORD,
    FLAG_BYTE,
    LITERAL_RUN,
    LITERAL,
    MATCH, // or a run that repeats a byte
    MATCHED_BYTE,
    CODE_WORD,
    CODE_BIT,
    SYMBOL,
    PART_KINDS,
};

typedef struct Stream {
    uint64_t seed;
    bool vram;
    size_t size; // that the plain bytes are to reach; a multiple of four
    size_t packed_size, plain_size;
    size_t parts[PART_KINDS];
    uint8_t packed[4 * CAPACITY], plain[CAPACITY];
} Stream;

static void emit(Stream *stream, uint32_t value, unsigned bytes) {
    memcpy(stream->packed + stream->packed_size, &value, bytes);
    stream->packed_size += bytes;
}

static void mean(Stream *stream, uint8_t byte) {
    stream->plain[stream->plain_size++] = byte;
}

static void emit_literal(Stream *stream) {
    uint8_t byte = draw(&stream->seed);
    emit(stream, byte, 1);
    mean(stream, byte);
}

static size_t room(const Stream *stream) {
    return stream->size - stream->plain_size;
}

static size_t draw_between(Stream *stream, size_t least, size_t most, size_t limit) {
    return least + draw(&stream->seed) % ((most < limit ? most : limit) - least + 1);
}

static bool emit_lz77_block(Stream *stream) {
    size_t nearest = stream->vram ? 2 : 1;
    if (stream->plain_size < nearest || room(stream) < 3 || draw(&stream->seed) % 2) {
        emit_literal(stream);
        stream->parts[LITERAL]++;
        return false;
    }
    size_t length = draw_between(stream, 3, 18, room(stream));
    size_t distance = draw_between(stream, nearest, length % 2 ? 4096 : 4, stream->plain_size);
    emit(stream, __builtin_bswap16((length - 3) << 12 | (distance - 1)), 2);
    stream->parts[MATCH]++;
    stream->parts[MATCHED_BYTE] += length;
    while (length--)
        mean(stream, stream->plain[stream->plain_size - distance]);
    return true;
}

static void build_lz77(Stream *stream) {
    emit(stream, 0x10 | stream->size << 8, 4);
    while (room(stream)) {
        size_t flags = stream->packed_size++;
        stream->parts[FLAG_BYTE]++;
        for (int bit = 7; bit >= 0 && room(stream); bit--)
            stream->packed[flags] |= emit_lz77_block(stream) << bit;
    }
}

static void build_run_length(Stream *stream) {
    emit(stream, 0x30 | stream->size << 8, 4);
    while (room(stream)) {
        bool repeats = room(stream) >= 3 && draw(&stream->seed) % 2;
        size_t shortest = repeats ? 3 : 1;
        size_t length = draw_between(stream, shortest, shortest + 127, room(stream));
        emit(stream, (repeats ? 0x80 : 0) | (length - shortest), 1);
        stream->parts[repeats ? MATCH : LITERAL_RUN]++;
        stream->parts[repeats ? MATCHED_BYTE : LITERAL] += length;
        emit_literal(stream);
        while (--length)
            repeats ? mean(stream, stream->plain[stream->plain_size - 1]) : emit_literal(stream);
    }
}

static void build_differences(Stream *stream, unsigned unit) {
    emit(stream, 0x80 | unit | stream->size << 8, 4);
    for (uint32_t previous = 0; room(stream);) {
        uint32_t value = draw(&stream->seed);
        emit(stream, value - previous, unit);
        for (unsigned i = 0; i < unit; i++)
            mean(stream, value >> 8 * i);
        previous = value;
    }
}

static void build_diff8(Stream *stream) {
    build_differences(stream, 1);
}

static void build_diff16(Stream *stream) {
    build_differences(stream, 2);
}

// The tree is a table of pairs of children, after a first pair that holds its size and its root.
enum { TREE = 4, ROOT = 1, TREE_PAIRS = 40, NODE_0_IS_LEAF = 0x80 };

static void emit_tree(Stream *stream, unsigned bits) {
    uint8_t *tree = stream->packed + TREE;
    size_t parents[2 * TREE_PAIRS] = {0};
    bool open[2 * TREE_PAIRS] = {[ROOT] = true};
    tree[0] = TREE_PAIRS - 1;
    for (size_t pair = 1; pair < TREE_PAIRS; pair++) {
        size_t node;
        do
            node = draw(&stream->seed) % (2 * pair);
        while (!open[node]);
        open[node] = false;
        tree[node] = 0xC0 | (pair - node / 2 - 1);
        if (node != ROOT)
            tree[parents[node]] &= ~(NODE_0_IS_LEAF >> node % 2);
        for (size_t child = 2 * pair; child < 2 * pair + 2; child++) {
            tree[child] = draw(&stream->seed) >> (32 - bits);
            parents[child] = node;
            open[child] = true;
        }
    }
    stream->packed_size += 2 * TREE_PAIRS;
}

// Walks at random from the root to a leaf, and writes down the way.
static uint8_t emit_symbol(Stream *stream) {
    const uint8_t *tree = stream->packed + TREE;
    stream->parts[SYMBOL]++;
    for (size_t node = ROOT;;) {
        unsigned side = draw(&stream->seed) % 2, place = 31 - stream->parts[CODE_BIT]++ % 32;
        if (place == 31) {
            emit(stream, 0, 4);
            stream->parts[CODE_WORD]++;
        }
        stream->packed[stream->packed_size - 4 + place / 8] |= side << place % 8;
        size_t child = 2 * (node / 2 + (tree[node] & 0x3F) + 1) + side;
        if (tree[node] & NODE_0_IS_LEAF >> side)
            return tree[child];
        node = child;
    }
}

static void build_huffman(Stream *stream) {
    unsigned bits = draw(&stream->seed) % 2 ? 4 : 8;
    emit(stream, 0x20 | bits | stream->size << 8, 4);
    emit_tree(stream, bits);
    while (room(stream)) {
        uint8_t low = emit_symbol(stream);
        mean(stream, bits == 8 ? low : low | emit_symbol(stream) << 4);
    }
}

// The cycles explain the times in PeterLemon's BIOSLZ77, BIOSRLE, BIOSDIFF and BIOSHUFFMAN.
static const struct {
    void (*build)(Stream *);
    unsigned number;
    bool vram;
    unsigned cycles[PART_KINDS];
} formats[] = {
    {build_lz77,
     SWI_LZ77_WRAM,
     false,
     {[HEADER] = 33, [FLAG_BYTE] = 10, [LITERAL] = 18, [MATCH] = 25, [MATCHED_BYTE] = 9}},
    {build_lz77,
     SWI_LZ77_VRAM,
     true,
     {[HEADER] = 43,
      [PLAIN_HALFWORD] = 1,
      [FLAG_BYTE] = 10,
      [LITERAL] = 21,
      [MATCH] = 28,
      [MATCHED_BYTE] = 22}},
    {build_run_length,
     SWI_RUN_LENGTH_WRAM,
     false,
     {[HEADER] = 35, [LITERAL_RUN] = 12, [LITERAL] = 11, [MATCH] = 20, [MATCHED_BYTE] = 7}},
    {build_run_length,
     SWI_RUN_LENGTH_VRAM,
     true,
     {[HEADER] = 39,
      [PLAIN_HALFWORD] = 1,
      [LITERAL_RUN] = 18,
      [LITERAL] = 18,
      [MATCH] = 23,
      [MATCHED_BYTE] = 15}},
    {build_diff8, SWI_DIFF8_WRAM, false, {[HEADER] = 33, [PLAIN_HALFWORD] = 2 * 13}},
    {build_diff8, SWI_DIFF8_VRAM, true, {[HEADER] = 35, [PLAIN_HALFWORD] = 39}},
    {build_diff16, SWI_DIFF16, true, {[HEADER] = 33, [PLAIN_HALFWORD] = 13}},
    {build_huffman,
     SWI_HUFFMAN,
     true,
     {[HEADER] = 63, [PLAIN_WORD] = 1, [CODE_WORD] = 10, [CODE_BIT] = 27, [SYMBOL] = 15}},
};

LOOP_TEST(streams_unpack_to_their_meaning, 0, COUNT_OF(formats)) {
    uint32_t destination = formats[_i].vram ? GBA_VRAM : DESTINATION;
    for (unsigned round = 0; round <= ROUNDS; round++) {
        Stream stream = {.seed = round, .vram = formats[_i].vram};
        stream.size = round < ROUNDS / 2 ? 4 * round : LARGEST * round / ROUNDS & ~3U;
        formats[_i].build(&stream);
        put_bytes(GBA_EWRAM, stream.packed, stream.packed_size);
        fill_words(destination, stream.size + GUARD, 0x5A5A5A5A);
        memset(stream.plain + stream.size, 0x5A, GUARD);
        Returned got = CALL(formats[_i].number, GBA_EWRAM, destination);
        expect_bytes(destination, stream.plain, stream.size + GUARD);
        ck_assert_uint_eq(got.r1, destination + stream.size);
        if (stream.size)
            ck_assert_uint_eq(got.r0, GBA_EWRAM + stream.packed_size);
    }
}

LOOP_TEST(streams_take_the_sum_of_their_parts, 0, COUNT_OF(formats)) {
    for (unsigned round = 1; round <= ROUNDS; round++) {
        size_t size = 4 * round * round;
        Stream stream = {.seed = round,
                         .vram = formats[_i].vram,
                         .size = size,
                         .parts = {[HEADER] = 1, [PLAIN_HALFWORD] = size / 2, [PLAIN_WORD] = size / 4}};
        formats[_i].build(&stream);
        size_t cycles = 0;
        for (unsigned part = 0; part < PART_KINDS; part++)
            cycles += stream.parts[part] * formats[_i].cycles[part];
        put_bytes(SOURCE, stream.packed, stream.packed_size);
        ck_assert_uint_eq(CALL(formats[_i].number, SOURCE, DESTINATION).cycles, cycles);
    }
}

LOOP_TEST(the_bios_cannot_be_unpacked, 0, COUNT_OF(formats)) {
    ck_assert_uint_eq(CALL(formats[_i].number, 0, DESTINATION).r1, DESTINATION);
    ck_assert_uint_eq(gba_peek(gba, DESTINATION, 4), 0);
}

// The VRAM form has not yet written the byte just before, and finds what VRAM held.
TEST(lz77_to_vram_cannot_repeat_an_unwritten_byte) {
    static const uint8_t packed[] = {0x10, 4, 0, 0, 0x40, 'a', 0, 0};
    put_bytes(SOURCE, packed, sizeof packed);
    fill_words(GBA_VRAM, 4, 'w' | 'x' << 8 | 'y' << 16 | 'z' << 24);
    CALL(SWI_LZ77_VRAM, SOURCE, GBA_VRAM);
    expect_bytes(GBA_VRAM, "awwy", 4);
}

typedef struct Unpacking {
    uint16_t length;
    uint8_t from, to;
    uint32_t offset;
} Unpacking;

enum { PACKED_BYTES = 32, INFO = SOURCE + 0x100 };

// This explains the 18 times in PeterLemon's BIOSBIT1BPP to BIOSBIT8BPP.
static unsigned bit_unpack_cycles(unsigned from, unsigned to, unsigned offset_units) {
    unsigned units = PACKED_BYTES * 8 / from, words = units * to / 32;
    return 67 + 13 * PACKED_BYTES + 22 * units + 2 * offset_units + 2 * words;
}

static void check_bit_unpack(uint64_t *seed, unsigned from, unsigned to, bool offset_zeros) {
    uint32_t offset = draw(seed) % ((1ULL << to) - (1U << from) + 1) & INT32_MAX;
    uint8_t packed[PACKED_BYTES];
    uint32_t expected[PACKED_BYTES * 8 + 1] = {0};
    for (unsigned i = 0; i < PACKED_BYTES; i++)
        packed[i] = i % 8 ? draw(seed) : 0;
    unsigned offset_units = 0;
    for (unsigned i = 0; i < PACKED_BYTES * 8 / from; i++) {
        uint32_t unit = packed[i * from / 8] >> i * from % 8 & ((1U << from) - 1);
        expected[i * to / 32] |= (unit || offset_zeros ? unit + offset : 0) << i * to % 32;
        offset_units += unit || offset_zeros;
    }
    Unpacking info = {PACKED_BYTES, from, to, offset | (uint32_t)offset_zeros << 31};
    put_bytes(INFO, &info, sizeof info);
    put_bytes(SOURCE, packed, sizeof packed);
    fill_words(GBA_VRAM, sizeof expected, 0);
    CALL(SWI_BIT_UNPACK, SOURCE, GBA_VRAM, INFO);
    expect_bytes(GBA_VRAM, expected, sizeof expected);
    ck_assert_uint_eq(CALL(SWI_BIT_UNPACK, SOURCE, DESTINATION, INFO).cycles,
                      bit_unpack_cycles(from, to, offset_units));
}

LOOP_TEST(bit_unpack_widens_between_all_widths, 0, 2) {
    uint64_t seed = 1;
    for (unsigned from = 1; from <= 8; from *= 2)
        for (unsigned to = from; to <= 32; to *= 2)
            check_bit_unpack(&seed, from, to, _i);
}
