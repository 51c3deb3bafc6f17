// The scenes of the ROM with faults of the program. The ROM runs a frame loop, and plays one scene in frame
// SCENE_FRAME: either with its fault, or as the innocent twin that looks as much like it as can be.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define SCENES(X) \
    X(spin_for_ever) X(spin_beside_animation) X(wait_for_flag) X(wait_for_key) X(count_while_waiting) \
    X(walk_list) X(wait_for_line) X(halt) X(sleep) X(forget_bios_flag) X(forget_acknowledge) X(forget_dispstat) \
    X(hog_by_timer) X(wait_in_handler) X(freeze_with_sound) X(spin_after_work) X(spin_after_polling) \
    X(step_over_end) X(spin_beside_keys) X(end_demo) \
    X(idle_for_ever) X(idle_with_chores) X(idle_beside_handler) X(idle_for_flag) X(idle_for_timer) \
    X(idle_in_dead_state) X(work_without_keys) X(poll_keys_for_flag) \
    X(idle_with_library_keys) X(idle_after_intro) \
    X(fail_assertion) X(call_abort) X(fail_butano_assertion) X(fail_agb_assertion) X(panic_in_rust) \
    X(fail_own_assertion) X(fail_assertion_with_keys) \
    X(recurse) X(make_big_frame) X(make_variable_array) X(overflow_irq_stack) X(nest_bios_calls) \
    X(run_on_other_stacks) \
    X(race_for_dma) X(share_dma) X(stop_sound_dma) \
    X(store_to_null) X(load_from_null) X(store_to_nowhere) X(store_misaligned) X(load_misaligned) \
    X(push_misaligned) X(store_to_rom) X(copy_bytes_to_vram) X(plot_pixel) X(store_byte_to_oam) \
    X(read_write_only) X(store_word_to_sram) X(copy_from_rom_by_dma0) X(save_by_dma) \
    X(branch_on_junk) X(index_by_junk) X(scroll_by_junk) X(copy_padding) X(set_bit_field) X(measure_string) \
    X(copy_junk_by_dma) X(copy_junk_word_by_dma)

#define SCENE_CONSTANT(name) SCENE_##name,
typedef enum ProgramScene { SCENES(SCENE_CONSTANT) SCENE_COUNT } ProgramScene;
// clang-format on

enum { SCENE_FRAME = 20, SCENE_EXIT_SWI = 0x0D, SCENE_MAGIC = 0x4E454353 };

// The tests find this in the image by its first word, and rewrite it.
typedef struct SceneChoice {
    uint32_t magic, scene, faulty;
} SceneChoice;
