# Linux on this processor, as one file that needs no shared library.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_CURRENT_LIST_DIR}/../../build/static/prefix/lib/pkgconfig)
set(CMAKE_C_STANDARD_LIBRARIES -lm) # last, after every library that needs it
