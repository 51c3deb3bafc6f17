# Memory, errors, text, files and the operating system.
pkg_check_modules(BASE_LIBS REQUIRED IMPORTED_TARGET yaml-0.1)
file(GLOB BASE_SOURCES CONFIGURE_DEPENDS base/*.c)
set_source_files_properties(${SYSTEM_SOURCES} PROPERTIES COMPILE_DEFINITIONS "${SYSTEM_DEFINITIONS}")
add_library(gbascope_base STATIC ${BASE_SOURCES} ${SYSTEM_SOURCES})
target_link_libraries(gbascope_base PUBLIC PkgConfig::BASE_LIBS Threads::Threads ${SYSTEM_LIBRARIES} ${CMAKE_DL_LIBS} m)
