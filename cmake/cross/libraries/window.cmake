# SDL2 for Windows, with Direct3D 9, WASAPI, XInput and DirectInput.

file(COPY ${SOURCES}/libsdl2/include/ DESTINATION SDL2 PATTERN SDL_config_windows.h EXCLUDE)
file(READ ${SOURCES}/libsdl2/include/SDL_config_windows.h config)
set(unused "VIDEO_(OPENGL[A-Z0-9_]*|VULKAN|RENDER_(OGL[A-Z0-9_]*|D3D1[12]))|JOYSTICK_(HIDAPI|RAWINPUT|WGI)")
string(REGEX REPLACE "#define SDL_(${unused}|AUDIO_DRIVER_DSOUND)[ \t]+1" "" config "${config}")
string(REPLACE SDL_SENSOR_WINDOWS SDL_SENSOR_DUMMY config "${config}")
file(CONFIGURE OUTPUT SDL2/SDL_config_windows.h CONTENT "${config}\n#define SDL_HIDAPI_DISABLED 1\n" @ONLY)

set(folders . atomic audio audio/disk audio/dummy audio/wasapi audio/winmm cpuinfo dynapi events file haptic hidapi
    joystick joystick/virtual libm locale misc power render render/direct3d* render/software sensor sensor/dummy
    stdlib thread timer video video/dummy video/yuv2rgb)
foreach(part core filesystem haptic joystick loadso locale misc power thread timer video)
  list(APPEND folders ${part}/windows)
endforeach()
list(TRANSFORM folders REPLACE ".+" "src/\\0/*.c")
compile(SDL2 libsdl2 FILES ${folders} src/thread/generic/SDL_syscond.c)
describe(SDL2 sdl2 2.26 HEADERS ${PROJECT_BINARY_DIR}/SDL2/*.h INTO SDL2
         LINKS -ldinput8 -lgdi32 -limm32 -lole32 -loleaut32 -lsetupapi -luuid -lversion -lwinmm)
