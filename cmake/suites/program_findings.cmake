# The planted ROMs for faults of the program itself. The tests reach the other scenes by rewriting the choice
# in a copy of one image.

set(rom testsuite/findings/program_rom)
planted_family(program SETTINGS ${rom}/choice.c MACROS SCENE=SCENE_ FAULTY= TWIN 0 SOURCES
  ${rom}/main.c ${rom}/accesses.c ${rom}/hangs.c ${rom}/junk.c ${rom}/panics.c ${rom}/ruts.c
  ${rom}/transfers.c ${rom}/stacks.c)
planted_pair(program hang wait_for_flag 1)
planted_pair(program panic fail_assertion 1)
planted_pair(program stack_overflow recurse 1)
planted_pair(program dma_race race_for_dma 1)
planted_pair(program bad_access copy_bytes_to_vram 1)
planted_pair(program uninitialised_read branch_on_junk 1)
