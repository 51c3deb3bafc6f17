# The programs that run other people's ROMs: gbascope-outside for accuracy and gbascope-bench for speed.
if(NOT GBASCOPE_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)
find_library(MGBA mgba REQUIRED)

add_library(outside_lists STATIC testsuite/outside/list.c testsuite/outside/options.c)
target_link_libraries(outside_lists PUBLIC gbascope_frontend)
target_compile_definitions(outside_lists PRIVATE LIST_DIR="${PROJECT_SOURCE_DIR}/testsuite/outside")

add_library(outside_peer STATIC testsuite/outside/peer.c)
target_link_libraries(outside_peer PUBLIC outside_lists ${MGBA})

add_executable(gbascope-outside testsuite/outside/main.c testsuite/outside/agreement.c
               testsuite/outside/likeness.c testsuite/outside/player.c testsuite/outside/score.c
               testsuite/outside/steppers.c)
target_link_libraries(gbascope-outside PRIVATE outside_peer PkgConfig::CRYPTO)

# The benchmark itself stays clear of libmgba, since a child's peak memory starts at its parent's.
add_executable(gbascope-bench-mgba testsuite/bench/mgba.c)
target_link_libraries(gbascope-bench-mgba PRIVATE outside_peer)

add_executable(gbascope-bench testsuite/bench/main.c testsuite/bench/measure.c)
target_link_libraries(gbascope-bench PRIVATE outside_lists)
target_compile_definitions(gbascope-bench PRIVATE DEFAULT_PROGRAM="${PROJECT_SOURCE_DIR}/build/gbascope"
                           MGBA_PROGRAM="${PROJECT_BINARY_DIR}/gbascope-bench-mgba"
                           LIBRETRO_PROGRAM="${PROJECT_BINARY_DIR}/gbascope-bench-libretro")
add_dependencies(gbascope-bench gbascope-bench-mgba)

# Not every system packages libretro's header, and only `gbascope-bench --core` needs it.
find_path(LIBRETRO_INCLUDE libretro-common/libretro.h)
if(LIBRETRO_INCLUDE)
  add_executable(gbascope-bench-libretro testsuite/bench/libretro.c)
  target_include_directories(gbascope-bench-libretro SYSTEM PRIVATE ${LIBRETRO_INCLUDE})
  target_link_libraries(gbascope-bench-libretro PRIVATE outside_lists)
  add_dependencies(gbascope-bench gbascope-bench-libretro)
endif()
