# Every testsuite/FOLDER/NAME_test.c is one Check program, and the CTest test FOLDER_NAME.

pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# Unlike the product, the tests run on Linux alone.
file(GLOB_RECURSE LINUX_SOURCES CONFIGURE_DEPENDS testsuite/*.c)
set_source_files_properties(${LINUX_SOURCES} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

# Parts add the ROMs that their tests load as dependencies of this target.
add_custom_target(test_roms ALL)

file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS testsuite/support/*.c)
add_library(test_support STATIC ${SUPPORT_SOURCES})
target_link_libraries(test_support PUBLIC gbascope_frontend PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC GUEST_DIR="${GUEST_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           GBASCOPE_PROGRAM="${PROJECT_BINARY_DIR}/gbascope")

file(GLOB TEST_SOURCES CONFIGURE_DEPENDS testsuite/*/*_test.c)
foreach(source ${TEST_SOURCES})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test\\.c$" "\\1_\\2" name ${source})
  add_executable(${name}_test ${source})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(${name}_test PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()
