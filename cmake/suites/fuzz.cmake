# Every testsuite/fuzz/NAME_fuzzer.c is the libFuzzer program fuzz/NAME, whose seeds go in fuzz/seeds/NAME.
option(GBASCOPE_FUZZ "Build the libFuzzer programs, as the sanitize preset does" OFF)

set(FUZZ_DIR ${PROJECT_BINARY_DIR}/fuzz)

# A build without libFuzzer has this too, for scripts/lint.
guest_rom(fuzz_driver SOURCES testsuite/fuzz/guest/driver.c)
file(GLOB FUZZERS CONFIGURE_DEPENDS testsuite/fuzz/*_fuzzer.c)
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL testsuite/fuzz/fuzz.c testsuite/fuzz/jukebox.c)
target_link_libraries(fuzz_support PUBLIC gbascope_frontend)
target_compile_definitions(fuzz_support PUBLIC GUEST_DIR="${GUEST_DIR}" FUZZ_DIR="${FUZZ_DIR}")
add_executable(fuzz_seeder EXCLUDE_FROM_ALL testsuite/fuzz/seeder.c)
target_link_libraries(fuzz_seeder PRIVATE fuzz_support test_support engine_rig)

file(GLOB_RECURSE WRITTEN_SEEDS CONFIGURE_DEPENDS testsuite/fuzz/seeds/*)
add_custom_command(OUTPUT ${FUZZ_DIR}/seeds.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${FUZZ_DIR}/seeds
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/testsuite/fuzz/seeds ${FUZZ_DIR}/seeds
  COMMAND fuzz_seeder
  COMMAND ${CMAKE_COMMAND} -E touch ${FUZZ_DIR}/seeds.stamp
  DEPENDS fuzz_seeder ${WRITTEN_SEEDS} VERBATIM)
add_custom_target(fuzz_seeds DEPENDS ${FUZZ_DIR}/seeds.stamp)
add_dependencies(fuzz_seeds gbascope test_roms rom_fuzz_driver)

foreach(source ${FUZZERS})
  string(REGEX REPLACE ".*/([a-z]+)_fuzzer\\.c$" "\\1" name ${source})
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${source})
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FUZZ_DIR} OUTPUT_NAME ${name})
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_support -fsanitize=fuzzer)
  add_dependencies(${name}_fuzzer fuzz_seeds)
  if(GBASCOPE_FUZZ)
    set_target_properties(${name}_fuzzer PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME fuzz_${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz --check ${name})
  endif()
endforeach()

if(NOT GBASCOPE_FUZZ)
  return()
endif()

target_compile_definitions(test_support PUBLIC GBASCOPE_SANITIZED)

# Tracing comparisons helps a parser past its magic numbers, but would only slow emulation and mixing down.
set(COVERAGE -fsanitize-coverage=inline-8bit-counters,pc-table)
foreach(library gbascope_console gbascope_probe gbascope_frontend snd_native)
  target_compile_options(${library} PRIVATE $<$<COMPILE_LANGUAGE:C>:${COVERAGE}>)
endforeach()
file(GLOB PARSERS base/*.c emu/debug/expression*.c emu/probe/symbols/*.c engine/bank*.c
     frontend/edit/*.c frontend/gdb/*.c frontend/load/*.c engine/pack/*.c)
set_source_files_properties(${PARSERS} PROPERTIES COMPILE_OPTIONS ${COVERAGE},trace-cmp)

# With a check on every access, inlining all that the fast loops call takes clang minutes. Guarded locals
# would keep the handlers' last calls from becoming jumps.
file(GLOB FAST_LOOPS emu/fast/loop_*.c)
set_source_files_properties(${FAST_LOOPS} PROPERTIES COMPILE_OPTIONS "-Dalways_inline=unused;-mllvm;-asan-stack=0")
