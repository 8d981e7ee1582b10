# The MEX gateway, where Octave's compiler driver is found. docs/bindings.md has MATLAB's command.

find_program(MKOCTFILE mkoctfile)
if(NOT MKOCTFILE OR CMAKE_CROSSCOMPILING OR MOTIFSCAN_SANITIZE)
  return()
endif()
execute_process(COMMAND ${MKOCTFILE} --print OCTINCLUDEDIR OUTPUT_VARIABLE headers
                OUTPUT_STRIP_TRAILING_WHITESPACE)
add_library(motifscan_mex MODULE motifscan.c)
target_include_directories(motifscan_mex SYSTEM PRIVATE ${headers})
target_link_libraries(motifscan_mex PRIVATE settings motifscan_shared)
set_target_properties(motifscan_mex PROPERTIES OUTPUT_NAME motifscan PREFIX "" SUFFIX .mex
  C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/octave
  INSTALL_RPATH "$ORIGIN/../..")
configure_file(motifscan.m ${PROJECT_BINARY_DIR}/octave/motifscan.m COPYONLY)

include(GNUInstallDirs)
install(TARGETS motifscan_mex DESTINATION ${CMAKE_INSTALL_LIBDIR}/motifscan/octave)
install(FILES motifscan.m DESTINATION ${CMAKE_INSTALL_LIBDIR}/motifscan/octave)
