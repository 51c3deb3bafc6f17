# Cross-compiling code for the GBA, and embedding files in host programs.

find_program(GUEST_CC arm-none-eabi-gcc HINTS $ENV{DEVKITARM}/bin REQUIRED)
find_program(GUEST_OBJCOPY arm-none-eabi-objcopy HINTS $ENV{DEVKITARM}/bin REQUIRED)

set(GUEST_DIR ${PROJECT_BINARY_DIR}/guest)
set(GUEST_RUNTIME ${PROJECT_SOURCE_DIR}/engine/runtime)
set(GUEST_FLAGS -mcpu=arm7tdmi -mthumb -mthumb-interwork -std=gnu11 -O2 -g -ffreestanding
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -fdebug-prefix-map=${PROJECT_SOURCE_DIR}/=
    -I${PROJECT_SOURCE_DIR} ${GBASCOPE_WARNINGS})

# guest_objects(OUT NAME SOURCES file... [FLAGS flag...] [DEPENDS file...])
# Compiles each source for the GBA and puts the object files' paths in OUT.
function(guest_objects out name)
  cmake_parse_arguments(ARG "" "" "SOURCES;FLAGS;DEPENDS" ${ARGN})
  set(objects)
  file(MAKE_DIRECTORY ${GUEST_DIR}/${name}.dir)
  foreach(source ${ARG_SOURCES})
    get_filename_component(source ${source} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${relative} stem)
    set(object ${GUEST_DIR}/${name}.dir/${stem}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${GUEST_CC} ${GUEST_FLAGS} ${ARG_FLAGS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${ARG_DEPENDS} DEPFILE ${object}.d VERBATIM)
    list(APPEND objects ${object})
    if(GBASCOPE_TESTS) # scripts/lint reads these
      string(JOIN "\n" flags ${GUEST_FLAGS} ${ARG_FLAGS})
      file(WRITE ${GUEST_DIR}/flags/${stem} "${flags}\n")
    endif()
  endforeach()
  set(${out} ${objects} PARENT_SCOPE)
endfunction()

guest_objects(GUEST_RUNTIME_OBJECTS runtime SOURCES ${GUEST_RUNTIME}/crt0.S ${GUEST_RUNTIME}/memory.c)
add_custom_target(guest_runtime DEPENDS ${GUEST_RUNTIME_OBJECTS})

# guest_rom(NAME SOURCES file... [FLAGS flag...] [DEPENDS file...] [OBJECTS file...] [SCRIPT file.ld])
# Makes target rom_NAME, which builds GUEST_DIR/NAME.elf and NAME.gba. With SCRIPT, the sources bring
# their own start-up code.
function(guest_rom name)
  cmake_parse_arguments(ARG "" "SCRIPT" "SOURCES;FLAGS;DEPENDS;OBJECTS" ${ARGN})
  guest_objects(objects ${name} SOURCES ${ARG_SOURCES} FLAGS ${ARG_FLAGS} DEPENDS ${ARG_DEPENDS})
  list(APPEND objects ${ARG_OBJECTS})
  if(NOT ARG_SCRIPT)
    set(ARG_SCRIPT ${GUEST_RUNTIME}/rom.ld)
    list(PREPEND objects ${GUEST_RUNTIME_OBJECTS})
  endif()
  set(rom ${GUEST_DIR}/${name})
  add_custom_command(OUTPUT ${rom}.elf ${rom}.gba
    COMMAND ${GUEST_CC} ${GUEST_FLAGS} -nostdlib -Wl,--no-warn-rwx-segments -T ${ARG_SCRIPT} ${objects} -lgcc
            -o ${rom}.elf
    COMMAND ${GUEST_OBJCOPY} -O binary ${rom}.elf ${rom}.gba
    DEPENDS ${objects} ${ARG_SCRIPT} VERBATIM)
  add_custom_target(rom_${name} DEPENDS ${rom}.elf ${rom}.gba)
  add_dependencies(rom_${name} guest_runtime)
endfunction()

# A guest_rom() that the tests load.
function(test_rom name)
  guest_rom(${name} ${ARGN})
  add_dependencies(test_roms rom_${name})
endfunction()

# planted_family(FAMILY SETTINGS file MACROS prefix... TWIN value... SOURCES file...)
# ROMs with a fault on purpose, which differ only in the macros with which SETTINGS is compiled.
function(planted_family family)
  cmake_parse_arguments(ARG "" "SETTINGS" "MACROS;TWIN;SOURCES" ${ARGN})
  guest_objects(ARG_OBJECTS ${family} SOURCES ${ARG_SOURCES})
  add_custom_target(${family}_objects DEPENDS ${ARG_OBJECTS})
  foreach(part SETTINGS MACROS TWIN OBJECTS)
    set(${family}_${part} ${ARG_${part}} PARENT_SCOPE)
  endforeach()
endfunction()

# Makes planted_NAME, with a value after each of the family's MACROS.
function(planted_rom family name)
  foreach(prefix value IN ZIP_LISTS ${family}_MACROS ARGN)
    list(APPEND macros -D${prefix}${value})
  endforeach()
  test_rom(planted_${name} SOURCES ${${family}_SETTINGS} OBJECTS ${${family}_OBJECTS} FLAGS ${macros})
  add_dependencies(rom_planted_${name} ${family}_objects)
endfunction()

# Also makes planted_KIND_twin, which is the same scene with the family's TWIN values, and so has no fault.
function(planted_pair family kind scene)
  planted_rom(${family} ${kind} ${scene} ${ARGN})
  planted_rom(${family} ${kind}_twin ${scene} ${${family}_TWIN})
endfunction()

# embed_file(TARGET SYMBOL FILE)
# Gives TARGET `const uint8_t SYMBOL[]`, with a zero byte after the file, and `const size_t SYMBOL_size`.
function(embed_file target symbol file)
  set(source ${PROJECT_BINARY_DIR}/embedded/${symbol}.S)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embed.S.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
