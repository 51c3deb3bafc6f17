# The probes and the debugger.
pkg_check_modules(PROBE_LIBS REQUIRED IMPORTED_TARGET capstone libdw libelf)
find_library(IBERTY iberty REQUIRED)
file(GLOB_RECURSE PROBE_SOURCES CONFIGURE_DEPENDS emu/probe/*.c emu/debug/*.c)
add_library(gbascope_probe STATIC ${PROBE_SOURCES})
target_link_libraries(gbascope_probe PUBLIC gbascope_console gbascope_base PkgConfig::PROBE_LIBS ${IBERTY})
