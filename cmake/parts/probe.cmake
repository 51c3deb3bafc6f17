# The ROMs that test the symbols, call stack, profiler and debug output.
if(GBASCOPE_TESTS)
  set(folder testsuite/probe/guest)
  guest_rom(probe_banked SOURCES ${folder}/banked.S)
  guest_rom(probe_calls SOURCES ${folder}/calls.S)
  guest_rom(probe_counted SOURCES ${folder}/counted.S)
  guest_rom(probe_margins SOURCES ${folder}/margins.S)
  guest_rom(probe_output SOURCES ${folder}/output.c)
  guest_rom(probe_names SOURCES ${folder}/names_start.S ${folder}/names.c
            SCRIPT ${PROJECT_SOURCE_DIR}/${folder}/names.ld)
  add_custom_target(probe_roms DEPENDS rom_probe_banked rom_probe_calls rom_probe_counted rom_probe_margins
                    rom_probe_output rom_probe_names)
  add_dependencies(test_roms probe_roms)
  target_compile_definitions(probe_debug_info_test PRIVATE GUEST_CC="${GUEST_CC}" GUEST_OBJCOPY="${GUEST_OBJCOPY}")
endif()

# One test reads the BIOS's unwind tables, and another the host's own structs.
if(GBASCOPE_TESTS)
  find_program(GUEST_READELF arm-none-eabi-readelf HINTS $ENV{DEVKITARM}/bin REQUIRED)
  target_compile_definitions(bios_image_test PRIVATE GUEST_READELF="${GUEST_READELF}")
  target_include_directories(window_format_test SYSTEM PRIVATE ${DWARF_INCLUDE})
endif()
