# Enables CUDA and sets MOTIFSCAN_HAS_CUDA, if there is an nvcc that can build for sm_75.

# NVIDIA's installers do not put nvcc on PATH, and CMake would not look further.
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(MOTIFSCAN_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin)
  if(NOT MOTIFSCAN_NVCC)
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${MOTIFSCAN_NVCC} CACHE FILEPATH "CUDA compiler")
endif()

# Machine code for each generation that this toolkit knows, and PTX of the last for later ones.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(nvcc ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
  list(GET nvcc 0 nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  set(architectures)
  foreach(architecture 75 80 90 100 110 120)
    if(known MATCHES "sm_${architecture}\n")
      list(APPEND architectures ${architecture}-real)
      set(newest ${architecture})
    endif()
  endforeach()
  if(NOT architectures)
    message(STATUS "${nvcc} cannot build for sm_75; CUDA 11.2 or later is needed")
    return()
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} ${newest}-virtual CACHE STRING "GPUs to build for")
endif()

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# Without exceptions and guarded statics, the host code needs no C++ runtime.
string(APPEND CMAKE_CUDA_FLAGS " -Xcompiler=-Wall,-Wextra,-fno-exceptions,-fno-threadsafe-statics")
if(MOTIFSCAN_WERROR)
  string(APPEND CMAKE_CUDA_FLAGS " -Werror=all-warnings")
endif()

# The runtime becomes a part of both libraries, so that their users need no CUDA Toolkit.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
get_target_property(archive CUDA::cudart_static IMPORTED_LOCATION)
set(unpacked ${PROJECT_BINARY_DIR}/cuda_runtime)
execute_process(COMMAND ${CMAKE_AR} t ${archive} OUTPUT_VARIABLE members OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" cuda_runtime "${members}")
list(TRANSFORM cuda_runtime PREPEND ${unpacked}/)
file(MAKE_DIRECTORY ${unpacked})
add_custom_command(OUTPUT ${cuda_runtime} COMMAND ${CMAKE_AR} x ${archive}
                   DEPENDS ${archive} WORKING_DIRECTORY ${unpacked})
add_custom_target(cuda_runtime DEPENDS ${cuda_runtime})
set(MOTIFSCAN_HAS_CUDA TRUE)
