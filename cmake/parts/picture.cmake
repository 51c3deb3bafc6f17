# The picture's test ROM, built as planted_KIND with one fault and as planted_KIND_twin with its fix.
# The tests set up their other scenes by rewriting the settings in a copy of one image.
if(NOT GBASCOPE_TESTS)
  return()
endif()

set(rom testsuite/picture/rom)
guest_objects(PICTURE_OBJECTS picture
  SOURCES ${rom}/hblank.c ${rom}/main.c ${rom}/splits.c ${rom}/sprites.c ${rom}/updates.c)
add_custom_target(picture_objects DEPENDS ${PICTURE_OBJECTS})

function(picture_rom name scene fixed)
  guest_rom(planted_${name} SOURCES ${rom}/settings.c OBJECTS ${PICTURE_OBJECTS}
    FLAGS -DSCENE=${scene} -DFIXED=${fixed})
  add_dependencies(rom_planted_${name} picture_objects)
  add_dependencies(test_roms rom_planted_${name})
endfunction()

picture_rom(tear LATE_SCROLL 0)
picture_rom(tear_twin LATE_SCROLL 1)
picture_rom(sprite_overflow CROWDED_LINE 0)
picture_rom(sprite_overflow_twin CROWDED_LINE 1)

target_link_libraries(picture_scenes_test PRIVATE planted_support)
