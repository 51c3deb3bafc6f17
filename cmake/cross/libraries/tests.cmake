# What the suites need: Check, without fork(), fnmatch() and gzopen().

file(CONFIGURE OUTPUT check/check_stdint.h CONTENT "#include <stdint.h>\n")
compile(check check FILES src/*.c lib/clock_gettime.c lib/getline.c lib/localtime_r.c
                          ../libiberty/libiberty/fnmatch.c ../zlib/gz*.c
        INCLUDES src ../libiberty/include
        DEFINES ${USUAL_HEADERS} HAVE_DECL_STRDUP HAVE_GETPID HAVE_GETTIMEOFDAY HAVE_MALLOC HAVE_MKSTEMP HAVE_REALLOC
                HAVE_SYS_TIME_H timer_t=int)
describe(check check 0.15 LINKS -lz HEADERS ${SOURCES}/check/src/check.h
         ${PROJECT_BINARY_DIR}/check/check_stdint.h ${SOURCES}/libiberty/include/fnmatch.h)
