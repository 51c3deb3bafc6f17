# The planted ROMs: planted_KIND has one fault of that kind, and planted_KIND_twin is the same without it.
# The tests set up their other cases by rewriting the settings in a copy of one image.

set(rom testsuite/findings/rom)
planted_family(planted SETTINGS ${rom}/plant.c MACROS SCENE=SCENE_ FAULT=FAULT_ AMOUNT= TWIN NONE 0
  SOURCES ${rom}/main.c ${rom}/mixers.c ${rom}/raster.c ${rom}/sound.c ${rom}/wait.c ${rom}/waves.c)
planted_pair(planted hblank_overrun HBLANK_SCROLL LATE_WRITE 400)
planted_pair(planted hblank_missed HBLANK_SCROLL MASK_BY_IME 5000)
planted_pair(planted fifo_underrun DOUBLE_BUFFER DMA0_HOG 32000)
planted_pair(planted fifo_overflow ROM_SAMPLE FIFO_FLOOD 0)
planted_pair(planted audio_stale DOUBLE_BUFFER SKIPPED_MIX 0)
planted_pair(planted audio_overread STATIC_LOOP SKIPPED_RESTART 0)
planted_pair(planted audio_drift DOUBLE_BUFFER WRONG_RATE 930)
planted_pair(planted audio_dropout DOUBLE_BUFFER COVERED_SKIP 1)
planted_pair(planted audio_clip DOUBLE_BUFFER WAVE WAVE_CLIPPED)
planted_pair(planted audio_click PSG REROUTE_NOTE 0)
planted_pair(planted lag_frame WAIT_INTR HEAVY_LOGIC 300000)
planted_rom(planted every_line HBLANK_SCROLL ALWAYS_LATE 400) # for testsuite/scale

file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/testsuite/findings/*_test.c)
add_library(planted_support STATIC testsuite/findings/planted.c)
target_link_libraries(planted_support PUBLIC test_support)
foreach(test ${tests})
  get_filename_component(test ${test} NAME_WE)
  target_link_libraries(findings_${test} PRIVATE planted_support)
endforeach()
