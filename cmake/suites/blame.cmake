# The ROMs that the tests of blame run.
test_rom(blame SOURCES testsuite/findings/rom/blame.c)
test_rom(sleeper SOURCES testsuite/findings/rom/sleeper.c)
