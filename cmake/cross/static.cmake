# Linux on this processor, as one file that needs no shared library.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
