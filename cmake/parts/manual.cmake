# The game of docs/walkthrough.md. That page's test compiles it by the page's own commands; this build is for the
# tests of blame and of `check --init`.
if(GBASCOPE_TESTS)
  guest_rom(city SOURCES testsuite/manual/city.c)
  add_dependencies(test_roms rom_city)
endif()
