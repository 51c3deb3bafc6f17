# The probes and the debugger.
pkg_check_modules(PROBE_LIBS REQUIRED IMPORTED_TARGET capstone libzstd)
# Debian's libdwarf has no pkg-config file, and later versions name their headers' folder after themselves.
find_path(DWARF_INCLUDE libdwarf.h PATH_SUFFIXES libdwarf-2 libdwarf-1 libdwarf-0 libdwarf REQUIRED)
find_library(DWARF dwarf REQUIRED)
find_library(IBERTY iberty REQUIRED)
file(GLOB_RECURSE PROBE_SOURCES CONFIGURE_DEPENDS emu/probe/*.c emu/debug/*.c)
add_library(gbascope_probe STATIC ${PROBE_SOURCES})
target_link_libraries(gbascope_probe PUBLIC gbascope_console gbascope_base PkgConfig::PROBE_LIBS ${DWARF} ${IBERTY})
target_include_directories(gbascope_probe SYSTEM PRIVATE ${DWARF_INCLUDE})
