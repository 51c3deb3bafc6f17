# The fast loop's handlers need their last calls made into jumps, whatever the build type.
file(GLOB FAST_LOOPS emu/fast/loop_*.c)
set_source_files_properties(${FAST_LOOPS} PROPERTIES COMPILE_OPTIONS
  "-O2;-foptimize-sibling-calls;-fno-lto;-fno-tree-vectorize;-fno-stack-protector;-falign-functions=64")

if(GBASCOPE_TESTS)
  test_rom(core_cases SOURCES testsuite/core/cases/main.S)
  test_rom(polls SOURCES testsuite/core/polls.c)
  test_rom(busy SOURCES testsuite/core/busy.c)
  target_sources(core_steppers_test PRIVATE testsuite/core/generator.c)
endif()
