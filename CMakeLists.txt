cmake_minimum_required(VERSION 3.21)
project(gbascope VERSION 0.2.0 LANGUAGES C ASM
        DESCRIPTION "Cycle-exact Game Boy Advance emulator that explains crackles and tears")

option(GBASCOPE_WINDOW "Build the SDL2 window" ON)
option(GBASCOPE_TESTS "Build the tests and benchmarks" OFF)
option(GBASCOPE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(GBASCOPE_WARNINGS -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Wundef)
if(GBASCOPE_WERROR)
  list(APPEND GBASCOPE_WARNINGS -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${GBASCOPE_WARNINGS}>")
# Wide loads of what narrow stores have just written stall the host.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-tree-slp-vectorize>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

include(cmake/system.cmake)
include(cmake/guest.cmake)

# One library for each layer, lowest first. Each names the libraries that it needs in a file of its own.
foreach(layer base console probe frontend)
  include(cmake/layers/${layer}.cmake)
endforeach()

add_executable(gbascope frontend/cli/main.c ${SYSTEM_RESOURCES})
target_link_libraries(gbascope PRIVATE gbascope_frontend)

if(GBASCOPE_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
endif()

# Each part that needs more than its C files compiled has a module here, and so has each such test suite.
file(GLOB PARTS CONFIGURE_DEPENDS cmake/parts/*.cmake)
if(GBASCOPE_TESTS)
  file(GLOB SUITES CONFIGURE_DEPENDS cmake/suites/*.cmake)
endif()
foreach(part ${PARTS} ${SUITES})
  include(${part})
endforeach()

include(cmake/package.cmake)
if(GBASCOPE_TESTS AND CMAKE_CROSSCOMPILING)
  include(cmake/cross/suites.cmake)
endif()
