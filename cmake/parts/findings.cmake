# The planted ROMs: planted_KIND has one fault of that kind, and planted_KIND_twin is the same without it.
# The tests set up their other cases by rewriting the settings in a copy of one image.
if(NOT GBASCOPE_TESTS)
  return()
endif()

set(rom testsuite/findings/rom)
guest_objects(PLANTED_OBJECTS planted
  SOURCES ${rom}/main.c ${rom}/mixers.c ${rom}/raster.c ${rom}/sound.c ${rom}/wait.c ${rom}/waves.c)
add_custom_target(planted_objects DEPENDS ${PLANTED_OBJECTS})

function(planted_rom name scene fault amount)
  guest_rom(planted_${name} SOURCES ${rom}/plant.c OBJECTS ${PLANTED_OBJECTS}
    FLAGS -DSCENE=SCENE_${scene} -DFAULT=FAULT_${fault} -DAMOUNT=${amount})
  add_dependencies(rom_planted_${name} planted_objects)
  add_dependencies(test_roms rom_planted_${name})
endfunction()

function(planted_pair kind scene fault amount)
  planted_rom(${kind} ${scene} ${fault} ${amount})
  planted_rom(${kind}_twin ${scene} NONE 0)
endfunction()

planted_pair(hblank_overrun HBLANK_SCROLL LATE_WRITE 400)
planted_pair(hblank_missed HBLANK_SCROLL MASK_BY_IME 5000)
planted_pair(fifo_underrun DOUBLE_BUFFER DMA0_HOG 32000)
planted_pair(fifo_overflow ROM_SAMPLE FIFO_FLOOD 0)
planted_pair(audio_stale DOUBLE_BUFFER SKIPPED_MIX 0)
planted_pair(audio_overread STATIC_LOOP SKIPPED_RESTART 0)
planted_pair(audio_drift DOUBLE_BUFFER WRONG_RATE 930)
planted_pair(audio_dropout DOUBLE_BUFFER COVERED_SKIP 1)
planted_pair(audio_clip DOUBLE_BUFFER WAVE WAVE_CLIPPED)
planted_pair(audio_click PSG REROUTE_NOTE 0)
planted_pair(lag_frame WAIT_INTR HEAVY_LOGIC 300000)
planted_rom(every_line HBLANK_SCROLL ALWAYS_LATE 400) # for testsuite/scale

file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/testsuite/findings/*_test.c)
add_library(planted_support STATIC testsuite/findings/planted.c)
target_link_libraries(planted_support PUBLIC test_support)
foreach(test ${tests})
  get_filename_component(test ${test} NAME_WE)
  target_link_libraries(findings_${test} PRIVATE planted_support)
endforeach()
