# The ROMs that the tests of blame run.
if(GBASCOPE_TESTS)
  test_rom(blame SOURCES testsuite/findings/rom/blame.c)
  test_rom(sleeper SOURCES testsuite/findings/rom/sleeper.c)
endif()
