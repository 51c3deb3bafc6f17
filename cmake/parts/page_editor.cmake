# The cue editor's server and page. embed_script() comes from html.cmake, which is read first.
pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
target_link_libraries(gbascope_frontend PUBLIC PkgConfig::HTTP)
embed_script(edit_page_script frontend/edit/page)
embed_file(gbascope_frontend edit_page_style ${PROJECT_SOURCE_DIR}/frontend/edit/page/style.css)

if(GBASCOPE_TESTS)
  add_test(NAME edit_requests COMMAND node ${PROJECT_SOURCE_DIR}/testsuite/edit/requests.mjs)
  set_tests_properties(edit_requests PROPERTIES TIMEOUT 120 ENVIRONMENT GBASCOPE_BUILD=${PROJECT_BINARY_DIR})
endif()
