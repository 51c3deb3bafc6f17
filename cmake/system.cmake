# All that the build does differently from one operating system to another. docs/ports.md describes them.
#
# SYSTEM_SOURCES, SYSTEM_DEFINITIONS and SYSTEM_LIBRARIES are base/'s. The EMBED_ values are for embed.S.in.

set(GBASCOPE_HOST_TOOLS "" CACHE PATH "When cross-compiling, a native build that has snd_compose and snd_pack")

if(WIN32)
  enable_language(RC)
  set(SYSTEM_SOURCES base/system/windows.c)
  set(SYSTEM_RESOURCES base/system/windows.rc)
  set(SYSTEM_DEFINITIONS _WIN32_WINNT=0x0A00)
  set(SYSTEM_LIBRARIES bcrypt winmm ws2_32)
  set(EMBED_SECTION ".section .rdata, \"dr\"")
  # MinGW's own printf() knows %zu and rounds as other systems do, though GCC checks formats as Microsoft's.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-mno-ms-bitfields;-Wno-format;-Wno-format-security>")
  add_link_options(LINKER:--stack,8388608) # as much as Linux gives
elseif(APPLE)
  set(SYSTEM_SOURCES base/system/posix.c base/system/macos.c)
  set(SYSTEM_DEFINITIONS st_mtim=st_mtimespec st_ctim=st_ctimespec)
  set(EMBED_SECTION .const)
  set(EMBED_PREFIX _)
else()
  set(SYSTEM_SOURCES base/system/posix.c base/system/linux.c)
  set(SYSTEM_DEFINITIONS _GNU_SOURCE)
  set(EMBED_SECTION ".section .rodata")
  set(EMBED_ENDING ".section .note.GNU-stack, \"\", %progbits")
endif()
list(APPEND SYSTEM_SOURCES base/system/loopback.c)

# Results must not depend on the processor. Others fuse multiplies with adds, and may have an unsigned char.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fsigned-char>")
endif()

# host_tool(OUT TARGET)
# Puts in OUT the path of a program that the build runs, which a cross-build cannot make for itself.
function(host_tool out target)
  if(GBASCOPE_HOST_TOOLS)
    set(${out} ${GBASCOPE_HOST_TOOLS}/${target} PARENT_SCOPE)
  else()
    set(${out} $<TARGET_FILE:${target}> PARENT_SCOPE)
  endif()
endfunction()

# export_to_native_programs(SYMBOL...)
# Lets a library that gbascope loads call these functions of the front end.
function(export_to_native_programs)
  if(WIN32)
    string(JOIN "\n" symbols EXPORTS ${ARGN})
    file(CONFIGURE OUTPUT exports.def CONTENT "${symbols}\n")
    target_sources(gbascope PRIVATE ${PROJECT_BINARY_DIR}/exports.def)
  elseif(NOT APPLE)
    list(TRANSFORM ARGN PREPEND LINKER:--export-dynamic-symbol=)
    target_link_options(gbascope_frontend INTERFACE ${ARGN})
  endif()
  if(WIN32 OR APPLE) # there a library is linked against the program that will load it
    set_target_properties(gbascope PROPERTIES ENABLE_EXPORTS ON)
    set(NATIVE_PROGRAM_HOST gbascope PARENT_SCOPE)
  endif()
endfunction()
