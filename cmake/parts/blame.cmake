# The ROM that the tests of blame run.
if(GBASCOPE_TESTS)
  guest_rom(blame SOURCES testsuite/findings/rom/blame.c)
  add_dependencies(test_roms rom_blame)
endif()
