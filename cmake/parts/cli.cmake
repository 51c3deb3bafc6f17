# The ROMs that the tests of loading, the commands and `check` run.
if(GBASCOPE_TESTS)
  guest_rom(subject SOURCES testsuite/cli/roms/subject.c FLAGS -DMIXER_TURNS=20)
  guest_rom(subject_slow SOURCES testsuite/cli/roms/subject.c FLAGS -DMIXER_TURNS=120)
  guest_rom(subject_multiboot SOURCES testsuite/cli/roms/multiboot.S
            SCRIPT ${PROJECT_SOURCE_DIR}/testsuite/cli/roms/multiboot.ld)
  guest_rom(painter SOURCES testsuite/window/roms/painter.S
            SCRIPT ${PROJECT_SOURCE_DIR}/testsuite/window/roms/painter.ld)
  add_dependencies(test_roms rom_subject rom_subject_slow rom_subject_multiboot rom_painter)
endif()
