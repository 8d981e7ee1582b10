# What `cmake --install`, CPack and the Python wheel hold.

set(root ${PROJECT_SOURCE_DIR})
if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATADIR ${SKBUILD_DATA_DIR}/share)
else()
  include(GNUInstallDirs)
endif()

install(TARGETS motifscan DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES ${default_motifs} ${root}/data/README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/motifscan)
install(DIRECTORY ${root}/tools/workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/motifscan
        PATTERN check EXCLUDE PATTERN checking EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN ".*" EXCLUDE)

if(SKBUILD)
  install(FILES $<TARGET_FILE:motifscan_shared> DESTINATION pymotifscan RENAME libmotifscan.so)
  return()
endif()

install(TARGETS motifscan_shared motifscan_static DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${root}/include/motifscan.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${root}/tools/octave/motifscan.c ${root}/tools/octave/motifscan.m
        DESTINATION ${CMAKE_INSTALL_DATADIR}/motifscan/octave)
install(FILES ${root}/README.md ${root}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${root}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)

# ---- The man page, from the program's own help ----

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT motifscan.1 DEPENDS motifscan man.cmake motifscan.1.in
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:motifscan> -DVERSION=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/man.cmake)
  add_custom_target(man_page ALL DEPENDS motifscan.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/motifscan.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# ---- For CMake and pkg-config. Both find the rest from their own place, so a tarball works. ----

set(static_needs ${HTSLIB_LDFLAGS} ${JANSSON_LDFLAGS} -lz)
if(ISAL_FOUND AND MOTIFSCAN_ISAL)
  list(APPEND static_needs ${ISAL_LDFLAGS})
endif()
list(APPEND static_needs -lpthread -ldl -lrt -lm)
list(JOIN static_needs " " static_flags)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/motifscan)
configure_package_config_file(motifscanConfig.cmake.in motifscanConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(motifscanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/motifscanConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/motifscanConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(summary "Score DNA sequences against motifs, and discover motifs, on the CPU or a CUDA GPU")
configure_file(motifscan.pc.in motifscan.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/motifscan.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- CPack ----

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION "The motifscan command, its C library and header, and JASPAR's vertebrate motifs.")
set(CPACK_PACKAGE_CONTACT "The motifscan project")
set(CPACK_PACKAGE_FILE_NAME motifscan-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
