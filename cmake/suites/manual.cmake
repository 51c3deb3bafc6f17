# The game of docs/walkthrough.md. That page's test compiles it by the page's own commands; this build is for the
# tests of blame and of `check --init`.
test_rom(city SOURCES testsuite/manual/city.c)
