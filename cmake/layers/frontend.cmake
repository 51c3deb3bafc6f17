# The commands and all that they read and write. cmake/parts/window.cmake adds the window.
pkg_check_modules(FRONTEND_LIBS REQUIRED IMPORTED_TARGET jansson libedit libpng libzip sndfile)
file(GLOB_RECURSE FRONTEND_SOURCES CONFIGURE_DEPENDS frontend/*.c)
list(FILTER FRONTEND_SOURCES EXCLUDE REGEX "/frontend/(window/|cli/main\\.c$)")
add_library(gbascope_frontend STATIC ${FRONTEND_SOURCES})
target_link_libraries(gbascope_frontend PUBLIC gbascope_probe PkgConfig::FRONTEND_LIBS)
target_compile_definitions(gbascope_frontend PUBLIC GBASCOPE_VERSION="${PROJECT_VERSION}")
