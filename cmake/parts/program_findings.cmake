# The planted ROMs for faults of the program itself. The tests reach the other scenes by rewriting the choice
# in a copy of one image.
if(NOT GBASCOPE_TESTS)
  return()
endif()

set(rom testsuite/findings/program_rom)
guest_objects(PROGRAM_ROM_OBJECTS program_rom SOURCES
  ${rom}/main.c ${rom}/accesses.c ${rom}/hangs.c ${rom}/junk.c ${rom}/panics.c ${rom}/transfers.c ${rom}/stacks.c)
add_custom_target(program_rom_objects DEPENDS ${PROGRAM_ROM_OBJECTS})

function(program_rom name scene faulty)
  guest_rom(${name} SOURCES ${rom}/choice.c OBJECTS ${PROGRAM_ROM_OBJECTS} FLAGS -DSCENE=SCENE_${scene} -DFAULTY=${faulty})
  add_dependencies(rom_${name} program_rom_objects)
  add_dependencies(test_roms rom_${name})
endfunction()

function(program_pair kind scene)
  program_rom(planted_${kind} ${scene} 1)
  program_rom(planted_${kind}_twin ${scene} 0)
endfunction()

program_pair(hang wait_for_flag)
program_pair(panic fail_assertion)
program_pair(stack_overflow recurse)
program_pair(dma_race race_for_dma)
program_pair(bad_access copy_bytes_to_vram)
program_pair(uninitialised_read branch_on_junk)
