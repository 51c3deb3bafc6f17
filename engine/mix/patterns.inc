// The block path's fetches by pattern: a routine for each of SND_PATTERNS and each alignment, which is the
// place in a word of the block's first sample. The assembler works each out from the pattern's digits. A
// routine loads whole words from the address in r2, leaves the samples in r0-r3, and may use r4 and r5. A
// pattern's four routines are a row apart.

#define ROW_SIZE (1 << ROW_BITS)

// Four samples, from byte .Lat of `low` on into `high`.
.macro straight_word out
    .if .Lat
    mov \out, low, lsr #8 * .Lat
    orr \out, \out, high, lsl #32 - 8 * .Lat
    .elseif .Llow != .Lout
    mov \out, low
    .endif
.endm

// Three samples, with the middle one twice. `out` is neither `low` nor `high`.
.macro doubled_word out
    .if .Lat == 0
    eor \out, low, low, lsl #8
    mov \out, \out, lsr #16
    eor \out, low, \out, lsl #16
    .elseif .Lat == 1
    eor \out, low, low, lsr #8
    mov \out, \out, lsl #16
    eor \out, low, \out, lsr #16
    .elseif .Lat == 2
    mov \out, low, lsr #24
    orr \out, \out, high, lsl #8
    mov \out, \out, lsl #16
    orr \out, \out, low, lsr #16
    .else
    and \out, high, #0xFF
    orr \out, \out, high, lsl #8
    mov \out, \out, lsl #8
    orr \out, \out, low, lsr #24
    .endif
.endm

// Two samples for a tail at half the rate, in the places of the odd ones. When the sources reach r5 they
// leave r3 free, and the last word needs no spare.
.macro paired_word out
    .if .Lloaded >> 5
spare .req r3
    .else
spare .req r5
    .endif
    .if .Lat == 0
    and \out, low, #0xFF
    and spare, low, #0xFF00
    orr \out, \out, spare, lsl #8
    .elseif .Lat == 1
    and \out, low, #0xFF0000
    and spare, low, #0xFF00
    orr \out, \out, spare, lsr #8
    .elseif .Lat == 2
    mov \out, low, lsr #16
    orr \out, \out, \out, lsl #8
    bic \out, \out, #0xFF00
    .else
    and \out, high, #0xFF
    mov \out, \out, lsl #16
    orr \out, \out, low, lsr #24
    .endif
    forget spare
.endm

// Calls `action` for each of a pattern's words, with .Lfirst and .Llast the source bytes that it takes.
.macro each_word pattern, action
    .Lfirst = .Lalignment
    .irp out, 0, 1, 2, 3
    .Lout = \out
    .Ladvance = SND_PATTERN_ADVANCE(\pattern, \out)
    .Llast = .Lfirst + 3
    .if \pattern == SND_HALF_RATE_PATTERN
    .Llast = .Lfirst + 1
    .elseif .Ladvance == SND_DOUBLING_ADVANCE
    .Llast = .Lfirst + 2
    .endif
    \action r\out
    .Lfirst = .Lfirst + .Ladvance
    .endr
.endm

// The words are built in order, so source word .Lword needs a register that is not written before its last
// use. Best is one in which it is a whole result already.
.macro note_use out
    .if (.Lfirst / 4 == .Lword) && (.Ladvance != SND_DOUBLING_ADVANCE)
    .Lleast = .Lout
    .if (.Lfirst == 4 * .Lword) && (.Lfree <= .Lout)
    .Lin_place = .Lout
    .endif
    .elseif (.Lfirst / 4 == .Lword) || (.Llast / 4 == .Lword)
    .Lleast = .Lout + 1
    .endif
.endm

// .Lhomes gets a hexadecimal digit for each source word's register, and .Lloaded a bit.
.macro place_source pattern
    .Lleast = -1
    .Lin_place = -1
    each_word \pattern, note_use
    .if .Lin_place >= 0
    .Lfree = .Lin_place
    .elseif .Lleast > .Lfree
    .Lfree = .Lleast
    .endif
    .if .Lleast >= 0
    .Lhomes = .Lhomes | (.Lfree << (4 * .Lword))
    .Lloaded = .Lloaded | (1 << .Lfree)
    .Lfree = .Lfree + 1
    .endif
.endm

.macro name_register name, number
    .irp candidate, 0, 1, 2, 3, 4, 5
    .if \candidate == \number
\name .req r\candidate
    .endif
    .endr
.endm

.macro build_word out
    .Lat = .Lfirst & 3
    .Llow = (.Lhomes >> (.Lfirst & ~3)) & 15
    .Lhigh = (.Lhomes >> (.Llast & ~3)) & 15
    name_register low, .Llow
    name_register high, .Lhigh
    .if .Llast - .Lfirst == 1
    paired_word \out
    .elseif .Llast - .Lfirst == 2
    doubled_word \out
    .else
    straight_word \out
    .endif
    forget low, high
.endm

.macro pattern_routine pattern
    .Lfree = 0
    .Lhomes = 0
    .Lloaded = 0
    .irp word, 0, 1, 2, 3, 4, 5
    .Lword = \word
    place_source \pattern
    .endr
    .inst 0xE8920000 | .Lloaded // ldmia r2, {...}
    each_word \pattern, build_word
    go_to_tail
.endm

// Starts the next column of the row, which has room for `length` instructions.
.macro column name, length
    .org .Lrows + ROW_SIZE * .Lalignment + .Lcolumn
    .if .Lalignment == 0
.Lfetch_\name:
    .endif
    .Lcolumn = .Lcolumn + 4 * \length
.endm

.macro pattern_column pattern, length
    column \pattern, \length
    pattern_routine \pattern
.endm

// Four rows, each of which the macro `row` fills with columns.
.macro rows row
    .Lrows = .
    .irp alignment, 0, 1, 2, 3
    .Lalignment = \alignment
    .Lcolumn = 0
    \row
    .endr
.endm

.macro slowest_row
    pattern_column 0x2222, 16
    pattern_column 0x2232, 16
.endm

.macro slow_row
    pattern_column 0x2323, 15
    pattern_column 0x2333, 13
    column half, 1
    b fetch_half
    column exact, 1
    b fetch_exact
.endm

.macro fast_row
    pattern_column 0x3333, 10
    pattern_column 0x3433, 10
    pattern_column 0x4343, 10
.endm

.macro fastest_row
    pattern_column 0x4444, 10
    pattern_column 0x4544, 10
    pattern_column 0x5454, 10
.endm

    rows slowest_row
    rows slow_row
    rows fast_row
    rows fastest_row
