# Memory, errors, text, files and the operating system.
pkg_check_modules(BASE_LIBS REQUIRED IMPORTED_TARGET yaml-0.1)
file(GLOB BASE_SOURCES CONFIGURE_DEPENDS base/*.c)
set(SYSTEM_SOURCE base/system/posix.c) # one file for each operating system
set_source_files_properties(${SYSTEM_SOURCE} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
add_library(gbascope_base STATIC ${BASE_SOURCES} ${SYSTEM_SOURCE})
target_link_libraries(gbascope_base PUBLIC PkgConfig::BASE_LIBS Threads::Threads ${CMAKE_DL_LIBS} m)
