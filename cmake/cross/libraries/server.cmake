# The cue editor's web server, without TLS or authentication.

if(WIN32)
  set(system WINDOWS MINGW MHD_USE_W32_THREADS _MHD_ITC_SOCKETPAIR HAVE_WINSOCK2_H HAVE_WS2TCPIP_H HAVE_WINDOWS_H
      HAVE_GMTIME_S HAVE_W32_GMTIME_S _WIN32_WINNT=0x0601)
  set(links -lws2_32)
else()
  set(system _GNU_SOURCE MHD_USE_POSIX_THREADS _MHD_ITC_PIPE HAVE_PTHREAD_H HAVE_POLL HAVE_POLL_H HAVE_GMTIME_R
      HAVE_SYS_SOCKET_H HAVE_SYS_SELECT_H HAVE_SYS_IOCTL_H HAVE_SYS_MMAN_H HAVE_NETINET_IN_H HAVE_NETINET_IP_H
      HAVE_NETINET_TCP_H HAVE_ARPA_INET_H HAVE_NETDB_H HAVE_SIGNAL_H HAVE_CLOCK_GETTIME HAVE_SYSCONF)
  set(links)
endif()
list(TRANSFORM system REPLACE "^([^=]+)$" "\\1=1")
file(CONFIGURE OUTPUT microhttpd/MHD_config.h CONTENT "#define _MHD_static_inline static inline
#define _MHD_NORETURN __attribute__((noreturn))\n#define _MHD_EXTERN extern\n#include <stdbool.h>\n")
compile(microhttpd libmicrohttpd FILES src/microhttpd/*.c INCLUDES src/include
        EXCEPT test_|base64|basicauth|digestauth|connection_https|md5|sha|tsearch
        DEFINES ${USUAL_HEADERS} ${system} BUILDING_MHD_LIB HAVE_ERRNO_H HAVE_FCNTL_H HAVE_TIME_H HAVE_SYS_TIME_H
                HAVE_SEARCH_H HAVE_CALLOC HAVE_SNPRINTF HAVE_ASSERT HAVE_MESSAGES HAVE_POSTPROCESSOR
                HAVE_GETSOCKNAME
                HAVE___FUNC__ SIZEOF_SIZE_T=8 SIZEOF_UINT64_T=8 SIZEOF_INT64_T=8 SIZEOF_UNSIGNED_LONG_LONG=8
                SIZEOF_UNSIGNED_INT=4 SIZEOF_INT=4 SIZEOF_STRUCT_TIMEVAL_TV_SEC=4 PACKAGE_VERSION="0.9.75")
describe(microhttpd libmicrohttpd 0.9.75 LINKS ${links} HEADERS ${SOURCES}/libmicrohttpd/src/include/microhttpd.h)
