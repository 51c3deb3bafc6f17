# What `cmake --install` installs, and the .deb that CPack makes of it. docs/install.md lists the files.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(PACKAGE_DIR ${PROJECT_BINARY_DIR}/package)
file(MAKE_DIRECTORY ${PACKAGE_DIR})
add_custom_target(package_files ALL)

# install_output(FILE DESTINATION folder COMMAND word... DEPENDS file...)
# Installs what a command prints.
function(install_output name)
  cmake_parse_arguments(ARG "" "DESTINATION" "COMMAND;DEPENDS" ${ARGN})
  set(file ${PACKAGE_DIR}/${name})
  add_custom_command(OUTPUT ${file} COMMAND ${ARG_COMMAND} > ${file} DEPENDS ${ARG_DEPENDS} VERBATIM)
  target_sources(package_files PRIVATE ${file})
  install(FILES ${file} DESTINATION ${ARG_DESTINATION})
endfunction()

# The program and its manual.

install(TARGETS gbascope)
if(NOT WIN32 AND NOT GBASCOPE_HOST_TOOLS) # they are printed by the program, which must run here
  install_output(gbascope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
                 COMMAND gbascope help --man | gzip -9n DEPENDS gbascope)
  install_output(gbascope DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
                 COMMAND gbascope help --completion bash DEPENDS gbascope)
  install_output(gbascope.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d
                 COMMAND gbascope help --completion fish DEPENDS gbascope)
  install_output(_gbascope DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
                 COMMAND gbascope help --completion zsh DEPENDS gbascope)
endif()
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The sound engine: for the console, and for `gbascope run --native`.

set(INSTALL_HEADERS ${CMAKE_INSTALL_INCLUDEDIR}/gbascope)
set(INSTALL_LIBRARIES lib/gbascope)
set(INSTALL_PACKAGE lib/cmake/gbascope)

function(install_guest_library name)
  set(library ${PACKAGE_DIR}/lib${name}.a)
  add_custom_command(OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${library} COMMAND ${GUEST_AR} rcsD ${library} ${ARGN}
    DEPENDS ${ARGN} guest_runtime snd_guest VERBATIM)
  target_sources(package_files PRIVATE ${library})
  install(FILES ${library} DESTINATION ${INSTALL_LIBRARIES}/gba)
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} engine/*.h)
list(FILTER headers EXCLUDE REGEX "^engine/(demo|pack|player)/")
foreach(header ${headers})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${header} DESTINATION ${INSTALL_HEADERS}/${folder})
endforeach()

install(FILES ${ENGINE_LIBRARY} ${GUEST_RUNTIME}/rom.ld DESTINATION ${INSTALL_LIBRARIES}/gba)
install(FILES packaging/gbascope.mk DESTINATION ${INSTALL_LIBRARIES})
install_guest_library(snd_hw ${ENGINE_PROGRAM_OBJECTS})
install_guest_library(runtime ${GUEST_RUNTIME_OBJECTS})

# A game may be built by another compiler, so these hold machine code.
set_target_properties(snd_native snd_native_ui PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
install(FILES $<TARGET_FILE:snd_native> DESTINATION ${INSTALL_LIBRARIES}/native RENAME libsnd.a)
install(FILES $<TARGET_FILE:snd_native_ui> DESTINATION ${INSTALL_LIBRARIES}/native RENAME libsnd_hw.a)

configure_package_config_file(packaging/gbascope-config.cmake.in ${PACKAGE_DIR}/gbascope-config.cmake
  INSTALL_DESTINATION ${INSTALL_PACKAGE} PATH_VARS CMAKE_INSTALL_BINDIR INSTALL_HEADERS INSTALL_LIBRARIES
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${PACKAGE_DIR}/gbascope-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PACKAGE_DIR}/gbascope-config.cmake ${PACKAGE_DIR}/gbascope-config-version.cmake
              packaging/gba-toolchain.cmake DESTINATION ${INSTALL_PACKAGE})

# The .deb.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "gbascope <gbascope@localhost>" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "gbascope runs a ROM at real timing and reports the cycles spent in the mixer,
H-blank overruns and FIFO underruns. It is also a CI gate and a debugger, and
comes with a sound engine for the console.")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian-layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-arm-none-eabi, gdb-multiarch")
if(NOT GBASCOPE_WINDOW)
  set(CPACK_PACKAGE_NAME gbascope-headless)
  foreach(relation CONFLICTS PROVIDES REPLACES)
    set(CPACK_DEBIAN_PACKAGE_${relation} gbascope)
  endforeach()
endif()
include(CPack)

if(GBASCOPE_TESTS)
  add_dependencies(package_install_test package_files)
  # A sanitized library links only into a sanitized game.
  if(CMAKE_C_FLAGS_RELEASE MATCHES "-fsanitize")
    set_tests_properties(package_install PROPERTIES DISABLED ON)
  endif()
endif()
