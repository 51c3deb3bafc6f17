# macOS on Apple's processors, with zig, which carries the system's headers. scripts/cross makes the wrappers
# in build/macos/tools, since CMake wants each tool to be a program of its own.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
get_filename_component(tools ${CMAKE_CURRENT_LIST_DIR}/../../build/macos/tools ABSOLUTE)
set(CMAKE_C_COMPILER ${tools}/cc)
set(CMAKE_AR ${tools}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${tools}/ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "") # CMake insists on one, but nothing here is renamed
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_CURRENT_LIST_DIR}/../../build/macos/prefix/lib/pkgconfig)
