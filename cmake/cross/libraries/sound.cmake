# Sound files and modules.

compile(xmp libxmp FILES src/*.c src/loaders/*.c INCLUDES include src
        DEFINES BUILDING_STATIC LIBXMP_NO_DEPACKERS LIBXMP_NO_PROWIZARD HAVE_MKSTEMP)
describe(xmp libxmp 4.5 FLAGS -DBUILDING_STATIC HEADERS ${SOURCES}/libxmp/include/xmp.h)

compile(samplerate libsamplerate FILES src/*.c INCLUDES include
        DEFINES HAVE_STDBOOL_H ENABLE_SINC_FAST_CONVERTER ENABLE_SINC_MEDIUM_CONVERTER CPU_CLIPS_NEGATIVE=0
                CPU_CLIPS_POSITIVE=0 PACKAGE="libsamplerate" VERSION="0.2")
describe(samplerate samplerate 0.2 HEADERS ${SOURCES}/libsamplerate/include/samplerate.h)

# libsndfile takes FLAC, Vorbis and Opus together or not at all.
file(CONFIGURE OUTPUT ogg/ogg/config_types.h CONTENT "#include <stdint.h>
typedef int16_t ogg_int16_t; typedef int32_t ogg_int32_t; typedef int64_t ogg_int64_t;
typedef uint16_t ogg_uint16_t; typedef uint32_t ogg_uint32_t; typedef uint64_t ogg_uint64_t;\n")
compile(ogg libogg FILES src/*.c INCLUDES include)
compile(vorbis libvorbis FILES lib/*.c EXCEPT barkmel|psytune|tone INCLUDES include lib)
compile(FLAC flac FILES src/libFLAC/*.c EXCEPT .*_intrin_|metadata_iterators INCLUDES include src/libFLAC/include
        DEFINES ${USUAL_HEADERS} FLAC__NO_DLL FLAC__NO_ASM FLAC__HAS_OGG=1 HAVE_FSEEKO HAVE_LROUND=1 PACKAGE_VERSION="1")
if(WIN32)
  target_sources(FLAC PRIVATE ${SOURCES}/flac/src/share/win_utf8_io/win_utf8_io.c)
endif()
compile(opus opus FILES src/*.c celt/*.c silk/*.c silk/float/*.c EXCEPT .*_demo|opus_compare
        INCLUDES include celt silk silk/float DEFINES OPUS_BUILD VAR_ARRAYS HAVE_LRINTF)
file(COPY ${SOURCES}/opus/include/ DESTINATION opus/opus)
target_link_libraries(vorbis PRIVATE ogg)
target_link_libraries(FLAC PRIVATE ogg)
foreach(codec ogg vorbis FLAC opus)
  describe(${codec} ${codec} 0)
endforeach()

# It looks for Ogg several times, and forgets after the first what is not in the cache.
function(offer_codec name include_folder)
  set(${name}_INCLUDE_DIR ${include_folder} CACHE PATH "" FORCE)
  set(${name}_LIBRARY ${PROJECT_BINARY_DIR}/libogg.a CACHE FILEPATH "" FORCE) # any will do: nothing is linked here
endfunction()
offer_codec(OGG ${SOURCES}/libogg/include)
offer_codec(FLAC ${SOURCES}/flac/include)
offer_codec(OPUS ${PROJECT_BINARY_DIR}/opus/opus)
foreach(part Vorbis Enc File)
  offer_codec(Vorbis_${part} ${SOURCES}/libvorbis/include)
endforeach()
foreach(package Vorbis FLAC Opus) # or it would silently do without all three
  set(CMAKE_REQUIRE_FIND_PACKAGE_${package} ON)
endforeach()
foreach(feature BUILD_PROGRAMS ENABLE_MPEG ENABLE_CPACK ENABLE_PACKAGE_CONFIG INSTALL_MANPAGES)
  set(${feature} OFF)
endforeach()
foreach(package ALSA Sndio Speex SQLite3 mp3lame mpg123)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()
# It asks for a C++ compiler, which only its tests use.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_FORCED ON)
add_subdirectory(${SOURCES}/libsndfile libsndfile EXCLUDE_FROM_ALL)
target_include_directories(sndfile PRIVATE ${PROJECT_BINARY_DIR}/ogg ${PROJECT_BINARY_DIR}/opus)
target_compile_definitions(sndfile PRIVATE FLAC__NO_DLL)
# A static library cannot hide its inner functions, and the linker would take ours of the same name for this one.
set_source_files_properties(${SOURCES}/libsndfile/src/sndfile.c ${SOURCES}/libsndfile/src/wav.c
                            TARGET_DIRECTORY sndfile PROPERTIES COMPILE_DEFINITIONS wav_open=sndfile_wav_open)
describe(sndfile sndfile 1.2 LINKS -lFLAC -lvorbis -lopus -logg HEADERS ${SOURCES}/libsndfile/include/sndfile.h)
