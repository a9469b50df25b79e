# CUDA settings. Include it before LibTorch, which reads TORCH_CUDA_ARCH_LIST.

# Machine code for A100 and H100, and PTX for later cards.
set(TORCH_CUDA_ARCH_LIST "8.0;9.0+PTX" CACHE STRING "The GPU architectures to build for")

# A call from device code to host code must be an error: as a warning, it compiles to an empty
# kernel. Warning 177 calls members unused that only a concept looks at. The host compiler has
# already judged the source itself, and would stop at its warnings about nvcc's rewriting.
set(EMP_NVCC_FLAGS --expt-relaxed-constexpr --Werror=all-warnings --diag-suppress=177 -Xcompiler=-w
    CACHE INTERNAL "")

if(EMP_CUDA)
  # LibTorch adds the -gencode flags.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  # nvcc has no later standard, so neither have the headers that kernels include.
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
endif()

# emp_add_device_code(TARGET [GAMES] source...)
#
# Marks the target's sources that hold kernels. With CUDA, nvcc compiles them a second time, into the
# library TARGET_cuda, which the target loads. emp/core/gpu_launch.hpp says why.
function(emp_add_device_code target)
  cmake_parse_arguments(PARSE_ARGV 1 holds GAMES "" "")
  string(COMPARE EQUAL "${holds_GAMES}" TRUE has_games)
  set(library ${target}_cuda)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  foreach(source IN LISTS holds_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER "${PROJECT_NAME}/${name}" kernel_file)
    set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_DEFINITIONS "EMP_KERNEL_FILE=\"${kernel_file}\"")
    if(EMP_CUDA)
      set(copy "${CMAKE_CURRENT_BINARY_DIR}/${library}/${kernel_file}.cu")
      configure_file("${here}/DeviceCode.cu.in" "${copy}" @ONLY)
      list(APPEND copies "${copy}")
      # Hashes of the binaries key the reproduction's runs, so a build must repeat itself.
      if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.9)
        set_property(SOURCE "${copy}" PROPERTY COMPILE_OPTIONS --frandom-seed=${kernel_file})
      endif()
    endif()
  endforeach()
  if(NOT EMP_CUDA)
    return()
  endif()

  add_library(${library} SHARED ${copies})
  target_include_directories(${library} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${library} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_compile_options(${library} PRIVATE ${EMP_NVCC_FLAGS})
  # The table of symbols names nvcc's temporary files.
  target_link_options(${library} PRIVATE "LINKER:--version-script=${here}/DeviceCode.map" LINKER:--strip-all)
  # Device code registers itself when loaded, so no symbol of it is ever referenced.
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
endfunction()
