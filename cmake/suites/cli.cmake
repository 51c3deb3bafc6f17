# The ROMs that the tests of loading, the commands and `check` run.
test_rom(subject SOURCES testsuite/cli/roms/subject.c FLAGS -DMIXER_TURNS=20)
test_rom(subject_slow SOURCES testsuite/cli/roms/subject.c FLAGS -DMIXER_TURNS=120)
test_rom(subject_multiboot SOURCES testsuite/cli/roms/multiboot.S
         SCRIPT ${PROJECT_SOURCE_DIR}/testsuite/cli/roms/multiboot.ld)
test_rom(painter SOURCES testsuite/window/roms/painter.S
         SCRIPT ${PROJECT_SOURCE_DIR}/testsuite/window/roms/painter.ld)
