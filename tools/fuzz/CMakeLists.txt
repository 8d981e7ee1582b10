# A project of its own, for clang: each C file here is one libFuzzer target. `run` builds and runs them.
cmake_minimum_required(VERSION 3.18)
project(motifscan_fuzz LANGUAGES C)
set(CMAKE_C_STANDARD 11)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET htslib zlib)

add_compile_options(-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined,fuzzer)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${root}/src/base/*.c ${root}/src/io/*.c ${root}/src/sequence/*.c ${root}/src/motif/*.c)
list(FILTER sources EXCLUDE REGEX "/motif/library\\.c$")
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root}/include ${root}/src)
target_compile_definitions(parsers PUBLIC _GNU_SOURCE MS_CURSOR_BYTES=512)
target_link_libraries(parsers PUBLIC PkgConfig::LIBRARIES Threads::Threads m)

file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source ${targets})
  get_filename_component(target ${source} NAME_WE)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE parsers)
endforeach()
