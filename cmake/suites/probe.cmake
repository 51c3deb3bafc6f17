# The ROMs that test the symbols, call stack, profiler and debug output.
set(folder testsuite/probe/guest)
test_rom(probe_banked SOURCES ${folder}/banked.S)
test_rom(probe_calls SOURCES ${folder}/calls.S)
test_rom(probe_counted SOURCES ${folder}/counted.S)
test_rom(probe_margins SOURCES ${folder}/margins.S)
test_rom(probe_output SOURCES ${folder}/output.c)
test_rom(probe_names SOURCES ${folder}/names_start.S ${folder}/names.c
         SCRIPT ${PROJECT_SOURCE_DIR}/${folder}/names.ld)
test_rom(probe_inlined SOURCES ${folder}/inlined.c)
test_rom(probe_inlined_moved SOURCES ${folder}/inlined.c FLAGS -DMOVED)
test_rom(probe_inlined_slow SOURCES ${folder}/inlined.c FLAGS -DSLOW_ROM)
test_rom(probe_inlined_slow_moved SOURCES ${folder}/inlined.c FLAGS -DSLOW_ROM -DMOVED)
test_rom(probe_inlined_arm SOURCES ${folder}/inlined.c FLAGS -marm)
test_rom(probe_inlined_arm_moved SOURCES ${folder}/inlined.c FLAGS -marm -DMOVED)
test_rom(probe_inlined_crowded SOURCES ${folder}/inlined.c FLAGS -DCROWDED)
find_program(GUEST_ADDR2LINE arm-none-eabi-addr2line HINTS $ENV{DEVKITARM}/bin REQUIRED)
target_compile_definitions(probe_inlined_test PRIVATE GUEST_ADDR2LINE="${GUEST_ADDR2LINE}")
target_compile_definitions(probe_debug_info_test PRIVATE GUEST_CC="${GUEST_CC}" GUEST_OBJCOPY="${GUEST_OBJCOPY}")

# One test reads the BIOS's unwind tables, and another the host's own structs.
find_program(GUEST_READELF arm-none-eabi-readelf HINTS $ENV{DEVKITARM}/bin REQUIRED)
target_compile_definitions(bios_image_test PRIVATE GUEST_READELF="${GUEST_READELF}")
target_include_directories(window_format_test SYSTEM PRIVATE ${DWARF_INCLUDE})
