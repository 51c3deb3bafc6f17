# `explore`: its page, its benchmark, and the games that its tests play. embed_script() comes from html.cmake.
embed_script(html_explore_script frontend/explore/page)

if(GBASCOPE_TESTS)
  add_executable(gbascope-bench-explore testsuite/explore/bench.c)
  target_link_libraries(gbascope-bench-explore PRIVATE gbascope_frontend)
  test_rom(quest SOURCES testsuite/explore/quest.c)
  test_rom(quest_slow_start SOURCES testsuite/explore/quest.c FLAGS -DLOADING_FRAMES=50)
  test_rom(secrets SOURCES testsuite/explore/secrets.c)
  test_rom(slow_handler SOURCES testsuite/explore/slow_handler.c)
endif()
