# The console and its chips. They need zlib and nothing else, not even base/.
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
file(GLOB_RECURSE CONSOLE_SOURCES CONFIGURE_DEPENDS cpu/*.c ppu/*.c apu/*.c bios/*.c emu/*.c)
list(FILTER CONSOLE_SOURCES EXCLUDE REGEX "/emu/(probe|debug)/")
add_library(gbascope_console STATIC ${CONSOLE_SOURCES})
target_link_libraries(gbascope_console PUBLIC PkgConfig::ZLIB m)
