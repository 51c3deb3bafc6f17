# The target port_tests, which builds the suites that a cross-build can run. CTest passes over the others.

# These need a program or library that the port lacks, or spend their time in other programs.
set(LEFT_OUT "browser_.*|package_install|window_absent")
if(WIN32) # scripts/test-port runs their Linux build instead, and gives it gbascope.exe
  string(APPEND LEFT_OUT "|debug_protocol|edit_requests|engine_(baked|song)|html_data"
         "|load_limits|window_(files|format|play|saves|speaker|watch)")
endif()

add_custom_target(port_tests)
add_dependencies(port_tests gbascope test_roms)
get_directory_property(tests TESTS)
foreach(test ${tests})
  get_test_property(${test} DISABLED disabled)
  if(disabled OR test MATCHES "^(${LEFT_OUT})$")
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  elseif(TARGET ${test}_test)
    add_dependencies(port_tests ${test}_test)
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77)
    target_compile_options(${test}_test PRIVATE -O1) # these two are for the time that it takes to build them
    target_link_options(${test}_test PRIVATE -s)
  endif()
endforeach()

# A DLL finds hw_* only in a program that is called gbascope.exe, so the suites that load one take that name.
if(WIN32)
  foreach(test engine_demo engine_reload)
    set_target_properties(${test}_test PROPERTIES OUTPUT_NAME gbascope RUNTIME_OUTPUT_DIRECTORY tests/${test}
                          ENABLE_EXPORTS ON ARCHIVE_OUTPUT_DIRECTORY tests/${test})
    target_sources(${test}_test PRIVATE ${PROJECT_BINARY_DIR}/exports.def)
  endforeach()
endif()
