// The painter for any processor, on the 16-byte vectors that SSE2 and NEON have. The compiler turns C's
// vector operators into either; only NEON's table look-up, which SSE2 lacks, has to be asked for by name.
#ifdef __aarch64__
#include <arm_neon.h>
#endif

#define LANES 16
#include "ppu/paint/kernels.h"

PPU_INLINE Bytes choose(Bytes mask, Bytes set, Bytes clear) {
    return (set & mask) | (clear & ~mask);
}

PPU_INLINE bool has_any_bit(Bytes vector) {
    return ((Longs)vector)[0] | ((Longs)vector)[1];
}

PPU_INLINE Bytes load_eight_bytes(const uint8_t *source) {
    Longs vector = {0};
    memcpy(&vector, source, 8);
    return (Bytes)vector;
}

PPU_INLINE Halves load_mask_as_halves(const uint8_t *masks) {
    Bytes doubled[2];
    interleave(load_eight_bytes(masks), load_eight_bytes(masks), doubled);
    return (Halves)doubled[0];
}

PPU_INLINE Words load_halves_as_words(const uint8_t *source) {
    return (Words)__builtin_shufflevector((Halves)load_eight_bytes(source), (Halves){0}, 0, 8, 1, 9, 2, 10, 3,
                                          11);
}

PPU_INLINE Halves widen_bytes(const uint32_t words[LANES / 8], bool reversed) {
    Words bytes = (Words)(UnsignedWords){words[0], words[1]};
    Bytes widened[2];
    interleave((Bytes)(reversed ? reverse_bytes(bytes) : bytes), (Bytes){0}, widened);
    return (Halves)widened[0];
}

PPU_INLINE Words gather(const uint8_t *base, Words offsets) {
    return (Words)(UnsignedWords){ppu_load(base + offsets[0], 4), ppu_load(base + offsets[1], 4),
                                  ppu_load(base + offsets[2], 4), ppu_load(base + offsets[3], 4)};
}

PPU_INLINE void gather_four(const uint8_t *base, const int32_t offsets[WORD_LANES], Words words[4]) {
    Words pairs[4];
#pragma GCC unroll 2
    for (int lane = 0; lane < 4; lane += 2) {
        Words even = (Words)load_bytes(base + offsets[lane]),
              odd = (Words)load_bytes(base + offsets[lane + 1]);
        pairs[lane] = __builtin_shufflevector(even, odd, 0, 4, 1, 5);
        pairs[lane + 1] = __builtin_shufflevector(even, odd, 2, 6, 3, 7);
    }
#pragma GCC unroll 2
    for (int word = 0; word < 4; word += 2) {
        words[word] = __builtin_shufflevector(pairs[word / 2], pairs[2 + word / 2], 0, 1, 4, 5);
        words[word + 1] = __builtin_shufflevector(pairs[word / 2], pairs[2 + word / 2], 2, 3, 6, 7);
    }
}

PPU_INLINE Halves fetch_items(const uint8_t *table, const uint16_t *numbers, size_t size) {
    Halves found = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < HALF_LANES; lane++)
        found[lane] = ppu_load(table + numbers[lane] * size, size);
    return found;
}

PPU_INLINE Halves fetch_bytes(const uint8_t *table, const uint16_t *numbers) {
    return fetch_items(table, numbers, 1);
}

PPU_INLINE Halves fetch_halves(const uint8_t *table, const uint16_t *numbers) {
    return fetch_items(table, numbers, 2);
}

PPU_INLINE Bytes pick_nearby(const uint8_t *const sources[LANES / 16], Bytes keys) {
#ifdef __aarch64__
    return (Bytes)vqtbl1q_u8((uint8x16_t)load_bytes(sources[0]), (uint8x16_t)keys);
#else
    Bytes picked = {0};
    for (int lane = 0; lane < LANES; lane++)
        picked[lane] = sources[0][keys[lane]];
    return picked;
#endif
}

PPU_INLINE Bytes narrow_halves(Halves first, Halves second) {
    return __builtin_shufflevector((Bytes)first, (Bytes)second, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24,
                                   26, 28, 30);
}

PPU_INLINE void interleave(Bytes even, Bytes odd, Bytes result[2]) {
    result[0] = __builtin_shufflevector(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    result[1] =
        __builtin_shufflevector(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

PPU_INLINE Words reverse_bytes(Words words) {
    UnsignedWords halves_reversed = (UnsignedWords)((Halves)words << 8 | (Halves)words >> 8);
    return (Words)(halves_reversed << 16 | halves_reversed >> 16);
}

PPU_INLINE Bytes smaller_bytes(Bytes first, Bytes second) {
    return choose((Bytes)(first < second), first, second);
}

PPU_INLINE Halves smaller_halves(Halves first, Halves second) {
    return choose_halves((Halves)((SignedHalves)first < (SignedHalves)second), first, second);
}

PPU_INLINE void look_up_colours(const uint8_t *palette, const uint8_t *indices, const uint8_t *tags,
                                uint16_t *colours, int begin, int end) {
    fetch_colours(palette, indices, tags, colours, begin, end);
}

const PpuPainter ppu_portable_painter = PPU_KERNELS;

const PpuPainter *ppu_best_painter(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return &ppu_avx2_painter;
#endif
    return &ppu_portable_painter;
}
