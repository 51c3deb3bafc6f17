# The library that the server gives to GDB, the ROMs that the debugger's tests load, and its benchmark.
guest_rom(gdb_calls SOURCES frontend/gdb/guest/calls.S FLAGS -g0 -Wa,--strip-local-absolute
          SCRIPT ${PROJECT_SOURCE_DIR}/frontend/gdb/guest/calls.ld)
embed_file(gbascope_frontend gdb_calls_elf ${GUEST_DIR}/gdb_calls.elf)
add_dependencies(gbascope_frontend rom_gdb_calls)

if(NOT GBASCOPE_TESTS)
  return()
endif()

# Unoptimised, so that each line has its own code.
set(PATIENT testsuite/debug/roms/patient.c)
set(DISPATCHER testsuite/debug/roms/dispatcher.S)
test_rom(patient_irq_mode SOURCES ${PATIENT} FLAGS -O0 -DIRQ_MODE)
test_rom(patient_system_mode SOURCES ${PATIENT} ${DISPATCHER} FLAGS -O0)
test_rom(patient_nested SOURCES ${PATIENT} ${DISPATCHER} FLAGS -O0 -DNESTED)
test_rom(leaver SOURCES testsuite/debug/roms/leaver.c ${DISPATCHER})
target_compile_definitions(debug_gdb_test PRIVATE GUEST_OBJCOPY="${GUEST_OBJCOPY}")

add_executable(gbascope-bench-debug testsuite/debug/bench.c)
target_link_libraries(gbascope-bench-debug PRIVATE outside_peer)
