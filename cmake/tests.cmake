# Every testsuite/FOLDER/NAME_test.c is one Check program, and the CTest test FOLDER_NAME.

pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# test_package(NAME MODULE)
# Makes PkgConfig::NAME for a library that only some tests need. A port may lack it, and then leaves them out.
function(test_package name module)
  if(NOT CMAKE_CROSSCOMPILING)
    set(required REQUIRED)
  endif()
  pkg_check_modules(${name} ${required} IMPORTED_TARGET ${module})
  if(NOT ${name}_FOUND)
    add_library(PkgConfig::${name} INTERFACE IMPORTED)
  endif()
endfunction()

# Unlike the product, the tests are written for Linux's C library.
file(GLOB_RECURSE LINUX_SOURCES CONFIGURE_DEPENDS testsuite/*.c)
set_source_files_properties(${LINUX_SOURCES} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

# Parts add the ROMs that their tests load as dependencies of this target.
add_custom_target(test_roms ALL)

file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS testsuite/support/*.c)
add_library(test_support STATIC ${SUPPORT_SOURCES})
target_link_libraries(test_support PUBLIC gbascope_frontend PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC GUEST_DIR="${GUEST_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BINARY_DIR="${PROJECT_BINARY_DIR}" MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
if(WIN32)
  target_sources(test_support PRIVATE testsuite/support/system/windows.c)
  target_compile_options(test_support PUBLIC "SHELL:-include testsuite/support/system/windows.h")
else()
  target_sources(test_support PRIVATE testsuite/support/system/posix.c)
endif()

file(GLOB TEST_SOURCES CONFIGURE_DEPENDS testsuite/*/*_test.c)
foreach(source ${TEST_SOURCES})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test\\.c$" "\\1_\\2" name ${source})
  add_executable(${name}_test ${source})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(${name}_test PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()
