# The ROMs that the tests of blame run.
if(GBASCOPE_TESTS)
  guest_rom(blame SOURCES testsuite/findings/rom/blame.c)
  guest_rom(sleeper SOURCES testsuite/findings/rom/sleeper.c)
  add_dependencies(test_roms rom_blame rom_sleeper)
endif()
