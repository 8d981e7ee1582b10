cmake_minimum_required(VERSION 3.18)

file(STRINGS include/motifscan.h version_line REGEX "define MOTIFSCAN_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(motifscan VERSION ${version} LANGUAGES C)

option(MOTIFSCAN_CUDA "Build the GPU back end where nvcc is found" ON)
option(MOTIFSCAN_ISAL "Read and write gzip with ISA-L where it is found" ON)
option(MOTIFSCAN_TESTS "Build the tests where Check is found" ON)
option(MOTIFSCAN_WERROR "Make compiler warnings errors" OFF)
set(MOTIFSCAN_SANITIZE "" CACHE STRING "Sanitizers for the C code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# ---- Dependencies ----

if(MOTIFSCAN_CUDA)
  include(cuda/toolkit.cmake)
endif()
if(NOT MOTIFSCAN_HAS_CUDA)
  message(STATUS "Building for the CPU only. For the GPU, install the CUDA Toolkit, "
                 "put nvcc on PATH and configure again.")
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTSLIB REQUIRED IMPORTED_TARGET htslib>=1.10)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.7)
set(dependencies PkgConfig::HTSLIB PkgConfig::JANSSON ZLIB::ZLIB Threads::Threads m)
if(MOTIFSCAN_ISAL)
  pkg_check_modules(ISAL IMPORTED_TARGET libisal)
endif()

# ---- Settings for all of our code ----

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include src)
target_compile_definitions(settings INTERFACE _GNU_SOURCE)
# Results must not depend on whether the compiler fuses a multiplication with an addition.
target_compile_options(settings INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla;-ffp-contract=off;-fno-math-errno>"
  "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${MOTIFSCAN_WERROR}>>:-Werror>")
if(MOTIFSCAN_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${MOTIFSCAN_SANITIZE};-fno-sanitize-recover=all;-g>")
  add_link_options(-fsanitize=${MOTIFSCAN_SANITIZE})
endif()

# ---- The library ----

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER sources EXCLUDE REGEX "^src/cli/|/simd/(avx2|avx512|neon)\\.c$|/cuda_absent\\.c$")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND sources src/backend/simd/avx2.c src/backend/simd/avx512.c)
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mtune=haswell)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Both passes keep more vectors alive than there are registers, and so spill them.
    list(APPEND avx2 -fno-predictive-commoning -fno-tree-ter)
  endif()
  set_source_files_properties(src/backend/simd/avx2.c PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(src/backend/simd/avx512.c PROPERTIES COMPILE_OPTIONS
    "${avx2};-mavx512bw;-mavx512dq;-mavx512vl;-mprefer-vector-width=512")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND sources src/backend/simd/neon.c)
endif()
if(MOTIFSCAN_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu)
  list(APPEND sources ${cuda_sources})
  list(APPEND dependencies ${CMAKE_DL_LIBS} rt)
else()
  list(APPEND sources src/backend/cuda_absent.c)
endif()
if(ISAL_FOUND AND MOTIFSCAN_ISAL)
  set_source_files_properties(src/io/inflate.c src/io/deflate.c PROPERTIES
    COMPILE_DEFINITIONS MS_HAVE_ISAL)
  list(APPEND dependencies PkgConfig::ISAL)
endif()

set(default_motifs ${PROJECT_SOURCE_DIR}/data/jaspar_vertebrates.jaspar)
set_source_files_properties(src/motif/library.c PROPERTIES
  COMPILE_DEFINITIONS "MS_LIBRARY_PATH=\"${default_motifs}\"" OBJECT_DEPENDS ${default_motifs})

add_library(objects OBJECT ${sources})
target_link_libraries(objects PRIVATE settings ${dependencies})
if(MOTIFSCAN_HAS_CUDA)
  add_dependencies(objects cuda_runtime)
endif()

foreach(kind SHARED STATIC)
  string(TOLOWER motifscan_${kind} library)
  add_library(${library} ${kind} $<TARGET_OBJECTS:objects> ${cuda_runtime})
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PRIVATE ${dependencies})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME motifscan LINKER_LANGUAGE C)
endforeach()
set_target_properties(motifscan_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(motifscan_shared PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map)

# What the command, the tests and the benchmark link: the library with its internals.
add_library(internals INTERFACE)
target_link_libraries(internals INTERFACE settings motifscan_static ${dependencies})

# ---- Programs ----

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(motifscan ${cli_sources})
target_link_libraries(motifscan PRIVATE internals)

add_subdirectory(tools/packaging)
if(SKBUILD)
  return()
endif()
add_subdirectory(tools/benchmark)
add_subdirectory(tools/octave)

if(MOTIFSCAN_TESTS)
  pkg_check_modules(CHECK IMPORTED_TARGET check>=0.13)
  if(CHECK_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "Not building the tests, which need Check")
  endif()
endif()
