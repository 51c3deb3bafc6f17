#include "emu/probe/profile/stack_use.h"

#include "emu/probe/registers.h"

enum { PROLOGUE_INSTRUCTIONS = 32, BIOS_IRQ_PUSHES = 24, BIOS_SWI_PUSHES = 16, THUMB_LOW_REGISTERS = 8 };

static bool matches(uint32_t opcode, uint32_t mask, uint32_t pattern) {
    return (opcode & mask) == pattern;
}

// An unconditional B, BX, load or move to the PC, any use of the stack that gives room back, or MSR.
static bool ends_arm_prologue(uint32_t opcode) {
    return matches(opcode, 0xFF000000, 0xEA000000) || matches(opcode, 0xFFFFFFF0, 0xE12FFF10) ||
           matches(opcode, 0xF800F000, 0xE000F000) || matches(opcode, 0xFFFF0000, 0xE8BD0000) ||
           matches(opcode, 0xFFFF0000, 0xE49D0000) || matches(opcode, 0xFFFFF000, 0xE28DD000);
}

static uint32_t arm_prologue_bytes(Gba *gba, uint32_t address) {
    uint32_t bytes = 0;
    for (unsigned i = 0; i < PROLOGUE_INSTRUCTIONS; i++) {
        uint32_t opcode = gba_peek(gba, address + 4 * i, 4), rotation = opcode >> 7 & 30;
        if (matches(opcode, 0xFFFF0000, 0xE92D0000)) // stmfd sp!, {...}
            bytes += 4 * __builtin_popcount(opcode & 0xFFFF);
        else if (matches(opcode, 0xFFFF0000, 0xE52D0000)) // str rN, [sp, #-n]!
            bytes += opcode & 0xFFF;
        else if (matches(opcode, 0xFFFFF000, 0xE24DD000)) // sub sp, sp, #n
            bytes += (opcode & 0xFF) >> rotation | (opcode & 0xFF) << (-rotation & 31);
        else if (ends_arm_prologue(opcode))
            break;
    }
    return bytes;
}

// B, BL, BX, POP or an addition to SP.
static bool ends_thumb_prologue(uint32_t opcode) {
    return opcode >= 0xE000 || matches(opcode, 0xFF00, 0x4700) || matches(opcode, 0xFE00, 0xBC00) ||
           matches(opcode, 0xFF80, 0xB000);
}

static uint32_t thumb_prologue_bytes(Gba *gba, uint32_t address) {
    uint32_t bytes = 0;
    int32_t literals[THUMB_LOW_REGISTERS] = {0};
    for (unsigned i = 0; i < PROLOGUE_INSTRUCTIONS; i++, address += 2) {
        uint32_t opcode = gba_peek(gba, address, 2);
        if (matches(opcode, 0xFE00, 0xB400)) // push {...}
            bytes += 4 * __builtin_popcount(opcode & 0x1FF);
        else if (matches(opcode, 0xFF80, 0xB080)) // sub sp, #n
            bytes += 4 * (opcode & 0x7F);
        else if (matches(opcode, 0xF800, 0x4800)) // ldr rN, =n
            literals[opcode >> 8 & 7] = gba_peek(gba, (address & ~3u) + 4 + 4 * (opcode & 0xFF), 4);
        else if (matches(opcode, 0xFFC7, 0x4485) && literals[opcode >> 3 & 7] < 0) // add sp, rN
            bytes -= literals[opcode >> 3 & 7];
        else if (ends_thumb_prologue(opcode))
            break;
    }
    return bytes;
}

static bool in_coroutine(const CallStack *stack) {
    for (uint32_t index = 0; index < stack->depth; index++)
        if (stack->frames[index].kind == CALL_COROUTINE)
            return true;
    return false;
}

static uint32_t entry_bytes(Gba *gba, const GbaJump *jump) {
    if (jump->kind == GBA_JUMP_IRQ || jump->kind == GBA_JUMP_SWI)
        return jump->kind == GBA_JUMP_IRQ ? BIOS_IRQ_PUSHES : BIOS_SWI_PUSHES;
    return jump->thumb ? thumb_prologue_bytes(gba, jump->to) : arm_prologue_bytes(gba, jump->to);
}

static StackUse *use_of(StackMeter *meter, StackKind kind, uint32_t sp) {
    return &meter->uses[kind][sp > GBA_IWRAM];
}

void stack_meter_init(StackMeter *meter, const Gba *gba) {
    *meter = (StackMeter){0};
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++) {
        uint32_t sp = gba_register(gba, stack_kind_mode(kind), REGISTER_SP);
        *use_of(meter, kind, sp) = (StackUse){.top = sp, .lowest = sp};
    }
}

void stack_meter_note(StackMeter *meter, const CallStack *stack, const GbaJump *jump) {
    StackKind kind = stack_kind_of_mode(jump->mode);
    uint32_t lowest = jump->sp - entry_bytes(stack->gba, jump);
    for (const CallListener *listener = stack->listeners; listener < stack->listeners + stack->listener_count;
         listener++)
        if (listener->deepen)
            listener->deepen(listener->context, jump, lowest);
    if (kind == STACK_KIND_COUNT || (kind == STACK_USER && in_coroutine(stack)) || lowest < GBA_EWRAM ||
        jump->sp > GBA_IO || lowest > jump->sp)
        return;
    StackUse *use = use_of(meter, kind, jump->sp);
    bool first = !use->top;
    use->top = jump->sp > use->top ? jump->sp : use->top;
    if (first || lowest < use->lowest) {
        use->lowest = lowest;
        use->function = call_stack_function(stack, call_stack_top(stack))->name;
    }
}

StackUse stack_meter_read(const StackMeter *meter, StackKind kind) {
    const StackUse *ewram = &meter->uses[kind][0], *iwram = &meter->uses[kind][1];
    return ewram->top - ewram->lowest > iwram->top - iwram->lowest ? *ewram : *iwram;
}
