# Memory, errors, text, files and the operating system.
pkg_check_modules(BASE_LIBS REQUIRED IMPORTED_TARGET yaml-0.1)
file(GLOB_RECURSE BASE_SOURCES CONFIGURE_DEPENDS base/*.c)
add_library(gbascope_base STATIC ${BASE_SOURCES})
target_link_libraries(gbascope_base PUBLIC PkgConfig::BASE_LIBS Threads::Threads m)
