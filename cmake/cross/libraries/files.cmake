# File formats.

compile(z zlib FILES *.c EXCEPT gz INCLUDES .)
describe(z zlib 1.2 HEADERS ${SOURCES}/zlib/zlib.h ${SOURCES}/zlib/zconf.h)

compile(zstd libzstd FILES lib/common/*.c lib/decompress/*.c DEFINES ZSTD_DISABLE_ASM)
describe(zstd libzstd 1.5 HEADERS ${SOURCES}/libzstd/lib/zstd*.h)

configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
compile(png libpng1.6 FILES png*.c EXCEPT pngtest DEFINES PNG_ARM_NEON_OPT=0)
target_link_libraries(png PRIVATE z)
describe(png libpng 1.6 LINKS -lz
         HEADERS ${SOURCES}/libpng1.6/png.h ${SOURCES}/libpng1.6/pngconf.h ${PROJECT_BINARY_DIR}/png/pnglibconf.h)

compile(yaml libyaml FILES src/*.c INCLUDES include DEFINES YAML_DECLARE_STATIC YAML_VERSION_MAJOR=0
        YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=0 YAML_VERSION_STRING="0.2")
describe(yaml yaml-0.1 0.2 FLAGS -DYAML_DECLARE_STATIC HEADERS ${SOURCES}/libyaml/include/yaml.h)

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${SOURCES}/jansson/src/jansson_config.h.in jansson/jansson_config.h)
file(CONFIGURE OUTPUT jansson/jansson_private_config.h CONTENT "")
compile(jansson jansson FILES src/*.c
        DEFINES ${USUAL_HEADERS} HAVE_ATOMIC_BUILTINS HAVE_FCNTL_H HAVE_LOCALE_H USE_URANDOM USE_WINDOWS_CRYPTOAPI)
describe(jansson jansson 2.14 HEADERS ${SOURCES}/jansson/src/jansson.h ${PROJECT_BINARY_DIR}/jansson/jansson_config.h)

foreach(feature COMMONCRYPTO GNUTLS MBEDTLS OPENSSL WINDOWS_CRYPTO BZIP2 LZMA ZSTD)
  set(ENABLE_${feature} OFF)
endforeach()
foreach(part TOOLS REGRESS EXAMPLES DOC)
  set(BUILD_${part} OFF)
endforeach()
set(ZLIB_INCLUDE_DIR ${SOURCES}/zlib)
set(ZLIB_LIBRARY ${PROJECT_BINARY_DIR}/libz.a)
add_subdirectory(${SOURCES}/libzip libzip EXCLUDE_FROM_ALL)
describe(zip libzip 1.7 FLAGS -DZIP_STATIC LINKS -lz
         HEADERS ${SOURCES}/libzip/lib/zip.h ${PROJECT_BINARY_DIR}/libzip/zipconf.h)
