# The AVX2 painter is chosen at run time, so only its own file may use those instructions.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(ppu/paint/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
  # On Windows, GCC does not align the stack for the 32-byte vectors that it keeps there (its bug 54412).
  if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE ppu/paint/avx2.c APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
endif()
