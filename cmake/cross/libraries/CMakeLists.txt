# Static builds of the libraries that gbascope links, with only the features that it uses. scripts/cross
# unpacks Debian's source packages into SOURCES, builds this project and installs it beside them.
#
# Most libraries are compiled straight from their C files, since their own configuration takes longer than
# the compiling, and tests for optional libraries that must stay out of a self-contained program.
cmake_minimum_required(VERSION 3.22)
project(gbascope_libraries LANGUAGES C)

option(WINDOW "Build SDL2, which is supported for Windows alone" OFF)
option(TESTS "Build what the suites need, likewise" OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # so that the variables set here decide the libraries' options
set(CMAKE_INSTALL_LIBDIR lib)
set(BUILD_SHARED_LIBS OFF)
set(BUILD_TESTING OFF)
add_compile_options(-w -ffunction-sections -fdata-sections)
add_compile_definitions(NDEBUG)
if(APPLE) # zlib and libpng take TARGET_OS_MAC for the Mac OS of the 1990s
  add_compile_options(-fno-define-target-os-macros)
endif()

# describe(TARGET PACKAGE VERSION [FLAGS flag...] [LINKS flag...] [HEADERS path...] [INTO folder])
# Installs a library with its headers and a pkg-config file.
function(describe target package version)
  cmake_parse_arguments(ARG "" "INTO" "FLAGS;LINKS;HEADERS" ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX lib OUTPUT_NAME ${target} SUFFIX .a EXCLUDE_FROM_ALL OFF)
  install(FILES $<TARGET_FILE:${target}> DESTINATION lib)
  file(GLOB headers ${ARG_HEADERS})
  install(FILES ${headers} DESTINATION include/${ARG_INTO})
  string(JOIN " " flags -I\${prefix}/include -I\${prefix}/include/${ARG_INTO} ${ARG_FLAGS})
  string(JOIN " " links -L\${prefix}/lib -l${target} ${ARG_LINKS})
  file(WRITE ${PROJECT_BINARY_DIR}/${package}.pc "prefix=${CMAKE_INSTALL_PREFIX}\nName: ${package}\n"
       "Description: for gbascope\nVersion: ${version}\nCflags: ${flags}\nLibs: ${links}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION lib/pkgconfig)
endfunction()

# compile(TARGET FOLDER FILES pattern... [EXCEPT regex] [INCLUDES folder...] [DEFINES name...])
# Paths start from SOURCES/FOLDER. The config.h that it sees is empty, as DEFINES does its job.
function(compile target folder)
  cmake_parse_arguments(ARG "" "EXCEPT" "FILES;INCLUDES;DEFINES" ${ARGN})
  list(TRANSFORM ARG_FILES PREPEND ${SOURCES}/${folder}/)
  list(TRANSFORM ARG_INCLUDES PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${ARG_FILES})
  if(ARG_EXCEPT)
    list(FILTER files EXCLUDE REGEX "/(${ARG_EXCEPT})[^/]*$")
  endif()
  add_library(${target} STATIC ${files})
  file(CONFIGURE OUTPUT ${target}/config.h CONTENT "")
  target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/${target} ${ARG_INCLUDES})
  target_compile_definitions(${target} PRIVATE ${ARG_DEFINES})
endfunction()

set(USUAL_HEADERS HAVE_INTTYPES_H HAVE_LIMITS_H HAVE_STDBOOL_H HAVE_STDDEF_H HAVE_STDINT_H HAVE_STDLIB_H
    HAVE_STRING_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H HAVE_UNISTD_H)
include(files.cmake)
include(code.cmake)
include(sound.cmake)
include(server.cmake)
if(WINDOW)
  include(window.cmake)
endif()
if(TESTS)
  include(tests.cmake)
endif()
