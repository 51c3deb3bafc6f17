# Machine code, debug information and C++ names.

compile(capstone capstone FILES *.c arch/ARM/*.c INCLUDES include DEFINES CAPSTONE_HAS_ARM CAPSTONE_USE_SYS_DYN_MEM)
describe(capstone capstone 4.0 HEADERS ${SOURCES}/capstone/include/capstone/*.h INTO capstone)

compile(dwarf dwarfutils FILES libdwarf/dwarf*.c libdwarf/malloc_check.c libdwarf/crc32.c libdwarf/pro_encode_nm.c
        EXCEPT dwarf_.*test|dwarf_elf_access INCLUDES libdwarf
        DEFINES ${USUAL_HEADERS} HAVE_ZLIB HAVE_ZLIB_H PACKAGE_VERSION="0")
target_link_libraries(dwarf PRIVATE z)
describe(dwarf libdwarf 0 LINKS -lz HEADERS ${SOURCES}/dwarfutils/libdwarf/libdwarf.h
         ${SOURCES}/dwarfutils/libdwarf/dwarf.h INTO libdwarf)

compile(iberty libiberty INCLUDES include DEFINES ${USUAL_HEADERS} HAVE_DECL_BASENAME
        FILES libiberty/cp-demangle.c libiberty/rust-demangle.c libiberty/safe-ctype.c)
describe(iberty libiberty 0 HEADERS ${SOURCES}/libiberty/include/*.h INTO libiberty)
