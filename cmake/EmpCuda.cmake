# CUDA settings. Include it before LibTorch, which reads TORCH_CUDA_ARCH_LIST.

# Machine code for A100 and H100, and PTX for later cards.
set(TORCH_CUDA_ARCH_LIST "8.0;9.0+PTX" CACHE STRING "The GPU architectures to build for")

# A call from device code to host code must be an error: as a warning, it compiles to an empty kernel.
# Warning 177 calls members unused that only a concept looks at.
set(EMP_NVCC_FLAGS --expt-relaxed-constexpr --Werror=all-warnings --diag-suppress=177
    -Xcompiler=-fno-math-errno,-fno-trapping-math,-fno-signed-zeros)

if(EMP_CUDA)
  # LibTorch adds the -gencode flags.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  enable_language(CUDA)
endif()

# In a build without CUDA, adds the target `emp_device_code`. It compiles all device code with the
# given nvcc, and the CUDA side of the host code too, and links nothing.
function(emp_add_device_code_check nvcc host_sources)
  get_property(sources GLOBAL PROPERTY EMP_DEVICE_SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT "${name}.fatbin"
      COMMAND "${nvcc}" -ccbin "${CMAKE_CXX_COMPILER}" -x cu -std=c++20 ${EMP_NVCC_FLAGS} -fatbin
              -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90
              "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src"
              -MD -MF "${name}.d" -o "${name}.fatbin" "${source}"
      DEPENDS "${source}" DEPFILE "${name}.d" COMMENT "Compiling ${name} for the GPU" VERBATIM)
    list(APPEND binaries "${name}.fatbin")
  endforeach()

  # The nvcc on PATH may be a wrapper far from the toolkit, so it is asked where its headers are.
  execute_process(COMMAND "${nvcc}" -ccbin "${CMAKE_CXX_COMPILER}" --dryrun -x cu -E /dev/null
    ERROR_VARIABLE plan COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH " INCLUDES=\"-I([^\"]+)\"" match "${plan}")
  set(toolkit_headers "${CMAKE_MATCH_1}")
  add_library(emp_device_code OBJECT EXCLUDE_FROM_ALL ${host_sources} ${binaries})
  target_link_libraries(emp_device_code PRIVATE emp::emp)
  target_include_directories(emp_device_code PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(emp_device_code SYSTEM PRIVATE ${toolkit_headers})
  target_compile_definitions(emp_device_code PRIVATE EMP_WITH_CUDA C10_CUDA_NO_CMAKE_CONFIGURE_FILE)
  emp_compile_options(emp_device_code)
endfunction()
