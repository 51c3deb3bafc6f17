# The bank compiler. The front end embeds ROMs whose banks are packed during the build, so it is a library of
# its own, and snd_pack is a program made of nothing else.

pkg_check_modules(PACK_LIBS REQUIRED IMPORTED_TARGET libxmp samplerate sndfile zlib)
file(GLOB PACK_SOURCES CONFIGURE_DEPENDS engine/pack/*.c)
add_library(gbascope_pack STATIC ${PACK_SOURCES})
target_link_libraries(gbascope_pack PUBLIC gbascope_base snd_native PkgConfig::PACK_LIBS)
target_link_libraries(gbascope_frontend PUBLIC gbascope_pack)

add_executable(snd_pack EXCLUDE_FROM_ALL engine/pack/tool/main.c)
target_link_libraries(snd_pack PRIVATE gbascope_pack)

if(GBASCOPE_TESTS)
  add_test(NAME cue_budget
           COMMAND gbascope check ${PROJECT_SOURCE_DIR}/engine/demo/cue-budget.yml --rom ${GUEST_DIR}/demo.elf)
endif()
