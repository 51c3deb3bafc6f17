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

# Two tests read the BIOS's unwind tables and the host's own structs with elfutils. The product does not use it.
if(GBASCOPE_TESTS)
  pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libdw libelf)
  target_link_libraries(bios_image_test PRIVATE PkgConfig::ELFUTILS)
  target_link_libraries(window_format_test PRIVATE PkgConfig::ELFUTILS)
endif()
