# The picture's test ROM, built as planted_KIND with one fault and as planted_KIND_twin with its fix.
# The tests set up their other scenes by rewriting the settings in a copy of one image.

set(rom testsuite/picture/rom)
planted_family(picture SETTINGS ${rom}/settings.c MACROS SCENE= FIXED= TWIN 1
  SOURCES ${rom}/hblank.c ${rom}/main.c ${rom}/splits.c ${rom}/sprites.c ${rom}/updates.c)
planted_pair(picture tear LATE_SCROLL 0)
planted_pair(picture sprite_overflow CROWDED_LINE 0)

target_link_libraries(picture_scenes_test PRIVATE planted_support)
