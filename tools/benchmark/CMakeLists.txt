# The part of the benchmark that times calls and kernels. run.py drives it.
add_executable(motifscan_timings native/main.c native/workload.c native/calls.c)
target_link_libraries(motifscan_timings PRIVATE internals)
if(MOTIFSCAN_HAS_CUDA)
  target_sources(motifscan_timings PRIVATE native/kernels.cu)
  target_compile_definitions(motifscan_timings PRIVATE WITH_CUDA)
  set_target_properties(motifscan_timings PROPERTIES LINKER_LANGUAGE C)
endif()
