# The HTML report's page. FILE.EXT in frontend/report/html/page/ becomes the symbol html_FILE_EXT.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/frontend/report/html/page/*)
foreach(file ${files})
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER html_${name} symbol)
  embed_file(gbascope_frontend ${symbol} ${file})
endforeach()

# For base64.
target_link_libraries(gbascope_frontend PUBLIC resolv)

if(GBASCOPE_TESTS)
  guest_rom(short_calls SOURCES testsuite/html/short_calls.c)
  guest_rom(scene SOURCES testsuite/video/scene.c)
  add_dependencies(test_roms rom_short_calls rom_scene)
endif()
