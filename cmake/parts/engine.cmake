# The sound engine: for the host (snd_native, with frontend/native as its hardware) and for the GBA
# (guest/libsnd.a), and the ROMs that are built on it.

set(ENGINE_DIR ${PROJECT_SOURCE_DIR}/engine)
file(GLOB ENGINE_SOURCES CONFIGURE_DEPENDS engine/*.c engine/cue/*.c)
list(APPEND ENGINE_SOURCES engine/mix/frame.c engine/mix/ramps.c engine/mix/runs.c engine/mix/voice.c)

add_library(snd_native STATIC ${ENGINE_SOURCES} engine/mix/mix_c.c)
set_target_properties(snd_native PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gbascope_frontend PUBLIC snd_native)

find_program(GUEST_AR arm-none-eabi-ar HINTS $ENV{DEVKITARM}/bin REQUIRED)
set(ENGINE_LIBRARY ${GUEST_DIR}/libsnd.a)
file(GLOB MIXER_SOURCES CONFIGURE_DEPENDS engine/mix/*.S)
# Thumb code takes longer to save and reach the high registers than to use the stack, which is in IWRAM.
guest_objects(engine_objects snd SOURCES ${ENGINE_SOURCES} ${MIXER_SOURCES}
  FLAGS -ffunction-sections -ffixed-r8 -ffixed-r9 -ffixed-r10 -ffixed-r11)
add_custom_command(OUTPUT ${ENGINE_LIBRARY}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${ENGINE_LIBRARY}
  COMMAND ${GUEST_AR} rcsD ${ENGINE_LIBRARY} ${engine_objects}
  DEPENDS ${engine_objects} VERBATIM)
file(GLOB ENGINE_UI_SOURCES CONFIGURE_DEPENDS engine/ui/*.c)
guest_objects(ENGINE_PROGRAM_OBJECTS snd_program SOURCES engine/hw/gba.c ${ENGINE_UI_SOURCES})
add_custom_target(snd_guest ALL DEPENDS ${ENGINE_LIBRARY} ${ENGINE_PROGRAM_OBJECTS})

# engine_rom(NAME SOURCES file... [FLAGS flag...] [DEPENDS file...])
# A guest_rom() with the engine, its hardware layer, text and meters.
function(engine_rom name)
  guest_rom(${name} ${ARGN} OBJECTS ${ENGINE_PROGRAM_OBJECTS} ${ENGINE_LIBRARY})
  add_dependencies(rom_${name} snd_guest)
endfunction()

# The demo's media go beside demo.yml, so that the sheet packs as it stands.
file(GLOB COMPOSE_SOURCES CONFIGURE_DEPENDS engine/demo/compose/*.c)
add_executable(snd_compose ${COMPOSE_SOURCES})
target_link_libraries(snd_compose PRIVATE snd_native PkgConfig::FRONTEND_LIBS m)
host_tool(COMPOSE snd_compose)
host_tool(PACK snd_pack)
set(DEMO_MEDIA ${ENGINE_DIR}/demo/media)
set(DEMO_MEDIA_STAMP ${GUEST_DIR}/demo_media.stamp)
add_custom_command(OUTPUT ${DEMO_MEDIA_STAMP}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${DEMO_MEDIA}
  COMMAND ${CMAKE_COMMAND} -E chdir ${DEMO_MEDIA} ${COMPOSE}
  COMMAND ${CMAKE_COMMAND} -E touch ${DEMO_MEDIA_STAMP}
  DEPENDS ${COMPOSE} VERBATIM)

set(DEMO_BANK ${GUEST_DIR}/demo.xmf)
add_custom_command(OUTPUT ${DEMO_BANK}
  COMMAND ${PACK} ${ENGINE_DIR}/demo/demo.yml -o ${DEMO_BANK}
  DEPENDS ${PACK} ${DEMO_MEDIA_STAMP} ${ENGINE_DIR}/demo/demo.yml VERBATIM)
add_custom_target(demo_bank DEPENDS ${DEMO_BANK})

file(GLOB DEMO_SOURCES CONFIGURE_DEPENDS engine/demo/*.c)
engine_rom(demo SOURCES ${DEMO_SOURCES} FLAGS -DDEMO_BANK="${DEMO_BANK}" DEPENDS ${DEMO_BANK})
add_dependencies(rom_demo demo_bank)
file(GLOB PLAYER_SOURCES CONFIGURE_DEPENDS engine/player/*.c)
engine_rom(player SOURCES ${PLAYER_SOURCES})

embed_file(gbascope_frontend engine_demo_elf ${GUEST_DIR}/demo.elf)
embed_file(gbascope_frontend engine_player_gba ${GUEST_DIR}/player.gba)
add_dependencies(gbascope_frontend rom_demo rom_player)

# native_program(NAME SOURCES file...)
# Builds NAME.so for the native console. It has its own copy of the engine, and finds hw_* in its host.
add_library(snd_native_ui STATIC ${ENGINE_UI_SOURCES})
set_target_properties(snd_native_ui PROPERTIES POSITION_INDEPENDENT_CODE ON)
function(native_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES" ${ARGN})
  add_library(${name} MODULE ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE snd_native_ui snd_native ${NATIVE_PROGRAM_HOST})
endfunction()
export_to_native_programs(hw_read16 hw_write16 hw_write32 hw_share hw_halt hw_spin)

list(FILTER DEMO_SOURCES EXCLUDE REGEX "/main\\.c$")
native_program(demo_native SOURCES ${DEMO_SOURCES})
target_compile_definitions(demo_native PRIVATE DEMO_BANK="${DEMO_BANK}")
set_source_files_properties(${ENGINE_DIR}/demo/demo.c PROPERTIES OBJECT_DEPENDS ${DEMO_BANK})
add_dependencies(demo_native demo_bank)
