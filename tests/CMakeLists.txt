# A file named *_test.c is one test, or one for each back end if it is named *_kernel_test.c.
# One named *_gpu_test.c runs on the GPU alone, and may take all of its memory.
# A file named test_*.py is one test of the command, through pytest.

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
add_executable(motifscan_tests ${test_sources})
target_include_directories(motifscan_tests PRIVATE .)
target_link_libraries(motifscan_tests PRIVATE internals PkgConfig::CHECK)
# allocations.c counts and fails the library's allocations through these.
target_link_options(motifscan_tests PRIVATE
  LINKER:--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/*.c)
foreach(source ${examples})
  get_filename_component(example ${source} NAME_WE)
  add_executable(example_${example} ${source})
  target_link_libraries(example_${example} PRIVATE motifscan_shared m)
endforeach()

function(add_check_test name)
  add_test(NAME ${name} COMMAND motifscan_tests ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(paths scalar neon cuda)
else()
  set(paths scalar avx2 avx512 cuda)
endif()
foreach(source ${test_sources})
  if(source MATCHES "^(.*)_kernel_test\\.c$")
    foreach(path ${paths})
      add_check_test(${CMAKE_MATCH_1}:${path} --on ${path} ${source})
    endforeach()
  elseif(source MATCHES "^(.*)_gpu_test\\.c$")
    add_check_test(${CMAKE_MATCH_1}:cuda --on cuda ${source})
    set_tests_properties(${CMAKE_MATCH_1}:cuda PROPERTIES RUN_SERIAL TRUE)
  elseif(source MATCHES "^(.*)_test\\.c$")
    add_check_test(${CMAKE_MATCH_1} ${source})
  endif()
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "The tests of the command need Python 3, with NumPy and pytest")
  return()
endif()
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
if(MOTIFSCAN_SANITIZE)
  # Other programs cannot load a sanitized library, and the manual's commands are slow and nothing new.
  list(FILTER scripts EXCLUDE REGEX "^(api|bindings|docs)/")
endif()
set(environment MOTIFSCAN=$<TARGET_FILE:motifscan> MOTIFSCAN_LIBRARY=$<TARGET_FILE:motifscan_shared>
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/python)
foreach(script ${scripts})
  string(REGEX REPLACE "test_([^/]*)\\.py$" "\\1" name ${script})
  add_test(NAME ${name}.py COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # A file shows as skipped when all of its tests are.
  set_tests_properties(${name}.py PROPERTIES
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
