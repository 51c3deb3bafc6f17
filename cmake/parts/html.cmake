# The HTML pages. docs/html-report.md says how to add one.

# Joins the scripts in a folder into the symbol `symbol`, in the order of their names but with main.js last.
function(embed_script symbol folder)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.js)
  set(main ${scripts})
  list(FILTER scripts EXCLUDE REGEX "/main\\.js$")
  list(FILTER main INCLUDE REGEX "/main\\.js$")
  set(joined ${PROJECT_BINARY_DIR}/embedded/${symbol}.js)
  add_custom_command(OUTPUT ${joined} COMMAND ${CMAKE_COMMAND} -E cat ${scripts} ${main} > ${joined}
                     DEPENDS ${scripts} ${main} VERBATIM)
  embed_file(gbascope_frontend ${symbol} ${joined})
endfunction()

embed_file(gbascope_frontend html_shell_markup ${PROJECT_SOURCE_DIR}/frontend/report/html/shell/page.html)
embed_file(gbascope_frontend html_shell_style ${PROJECT_SOURCE_DIR}/frontend/report/html/shell/style.css)
embed_script(html_shell_script frontend/report/html/shell)
embed_script(html_report_script frontend/report/html/page)

if(GBASCOPE_TESTS)
  test_rom(short_calls SOURCES testsuite/html/short_calls.c)
  test_rom(scene SOURCES testsuite/video/scene.c)
  target_link_libraries(html_data_test PRIVATE resolv) # for base64

  # Every testsuite/FOLDER/NAME_test.mjs is the CTest tests browser_FOLDER_NAME_chromium and _firefox.
  # They run one at a time, so their COST starts them first, with the other tests beside them.
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/testsuite/*/*_test.mjs)
  foreach(script ${scripts})
    string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test\\.mjs$" "browser_\\1_\\2" name ${script})
    foreach(browser chromium firefox)
      add_test(NAME ${name}_${browser} COMMAND node ${script})
      set_tests_properties(${name}_${browser} PROPERTIES RESOURCE_LOCK browser COST 100 TIMEOUT 600
                           ENVIRONMENT "GBASCOPE_BROWSER=${browser};GBASCOPE_BUILD=${PROJECT_BINARY_DIR}")
    endforeach()
  endforeach()
endif()
