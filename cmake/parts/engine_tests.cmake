# What the engine's tests need, and engine_modules, which compares it with libopenmpt on a folder of songs.

if(NOT GBASCOPE_TESTS)
  return()
endif()

pkg_check_modules(OPENMPT REQUIRED IMPORTED_TARGET libopenmpt)
add_library(engine_comparison STATIC testsuite/engine/comparison.c)
target_link_libraries(engine_comparison PUBLIC gbascope_pack PkgConfig::OPENMPT)
add_executable(engine_modules testsuite/engine/modules.c)
target_link_libraries(engine_modules PRIVATE engine_comparison)

add_library(engine_rig STATIC testsuite/engine/module.c testsuite/engine/rig.c testsuite/engine/scene.c)
target_link_libraries(engine_rig PUBLIC test_support)
find_program(GUEST_SIZE arm-none-eabi-size HINTS $ENV{DEVKITARM}/bin REQUIRED)
target_compile_definitions(engine_rig PUBLIC BINARY_DIR="${PROJECT_BINARY_DIR}" GUEST_SIZE="${GUEST_SIZE}"
                           GUEST_CC="${GUEST_CC}")
target_compile_options(engine_rig PUBLIC -Wno-psabi)
foreach(name baked console demo mixer quality reload scheduler song)
  target_link_libraries(engine_${name}_test PRIVATE engine_rig)
endforeach()
foreach(name baked song)
  target_link_libraries(engine_${name}_test PRIVATE engine_comparison)
endforeach()

engine_rom(engine_scenes SOURCES testsuite/engine/guest/scenes.c testsuite/engine/scene.c)
engine_rom(engine_masked SOURCES testsuite/engine/guest/masked.c)
guest_rom(engine_bare SOURCES testsuite/engine/guest/bare.c OBJECTS ${ENGINE_LIBRARY})
add_dependencies(rom_engine_bare snd_guest)
add_dependencies(engine_console_test gbascope rom_engine_scenes rom_engine_masked rom_engine_bare)
add_dependencies(engine_baked_test gbascope)
add_dependencies(engine_quality_test gbascope)
add_dependencies(engine_demo_test gbascope demo_native)

function(native_counter name step padding)
  native_program(${name} SOURCES testsuite/engine/counter.c)
  target_compile_definitions(${name} PRIVATE STEP=${step} PADDING=${padding})
  add_dependencies(engine_reload_test ${name})
endfunction()
native_counter(counter_by_1 1 0)
native_counter(counter_by_100 100 0)
native_counter(counter_larger 10 2)

add_test(NAME engine_budget COMMAND gbascope check ${ENGINE_DIR}/demo/budget.yml --rom ${GUEST_DIR}/demo.elf)
