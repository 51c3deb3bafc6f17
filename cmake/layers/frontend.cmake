# The commands and all that they read and write. cmake/parts/window.cmake adds the window.
pkg_check_modules(FRONTEND_LIBS REQUIRED IMPORTED_TARGET jansson libpng libzip sndfile)
file(GLOB_RECURSE FRONTEND_SOURCES CONFIGURE_DEPENDS frontend/*.c)
list(FILTER FRONTEND_SOURCES EXCLUDE REGEX "/frontend/(window/|cli/main\\.c$)")
# The debugger's prompt has completion where there is libedit, which Windows lacks.
pkg_check_modules(LIBEDIT IMPORTED_TARGET libedit)
if(LIBEDIT_FOUND)
  list(FILTER FRONTEND_SOURCES EXCLUDE REGEX "/frontend/debug/plain_editor\\.c$")
else()
  list(FILTER FRONTEND_SOURCES EXCLUDE REGEX "/frontend/debug/editor\\.c$")
endif()
add_library(gbascope_frontend STATIC ${FRONTEND_SOURCES})
target_link_libraries(gbascope_frontend PUBLIC gbascope_probe PkgConfig::FRONTEND_LIBS $<TARGET_NAME_IF_EXISTS:PkgConfig::LIBEDIT>)
target_compile_definitions(gbascope_frontend PUBLIC GBASCOPE_VERSION="${PROJECT_VERSION}")
