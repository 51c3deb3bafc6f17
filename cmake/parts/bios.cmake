# The built-in BIOS. It has no line tables, so that a debugger's `step` passes over it.
file(GLOB BIOS_SOURCES CONFIGURE_DEPENDS bios/guest/*.S)
guest_rom(bios SOURCES ${BIOS_SOURCES} FLAGS -g0 -Wa,--strip-local-absolute
          SCRIPT ${PROJECT_SOURCE_DIR}/bios/guest/bios.ld)
embed_file(gbascope_console bios_image ${GUEST_DIR}/bios.gba)
embed_file(gbascope_console bios_elf ${GUEST_DIR}/bios.elf)
add_dependencies(gbascope_console rom_bios)
