add_library(emp_headers INTERFACE)
add_library(emp::headers ALIAS emp_headers)
target_include_directories(emp_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(emp_headers INTERFACE cxx_std_23)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernels.cpp *.cu)
file(GLOB cases CONFIGURE_DEPENDS games/cases/*.cpp)
file(GLOB cuda_gpu core/cuda_gpu.cpp)
list(REMOVE_ITEM sources ${cases} ${cuda_gpu})

# The code around the numerics spends its time in other libraries, so it is optimised less.
set(shell_sources ${sources})
list(FILTER shell_sources INCLUDE REGEX "/src/(api|config|eval|io|run)/")
list(REMOVE_ITEM sources ${shell_sources})
add_library(emp_shell OBJECT ${shell_sources})
target_compile_options(emp_shell PRIVATE $<$<CONFIG:Release>:-O1>)

add_library(emp SHARED ${sources} $<TARGET_OBJECTS:emp_shell>)
add_library(emp::emp ALIAS emp)
emp_add_device_code(emp ${kernels})
# Highway compiles a file once for each instruction set, by having it include itself.
file(GLOB vectorised nets/fused_cpu.cpp solvers/level_set/transport.cpp)
foreach(target emp emp_shell)
  target_include_directories(${target} PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE "${EMP_BOOST_HEADERS}")
  # fmt stands before LibTorch, whose wheels bundle another version of its headers.
  # The threads are OpenMP's, and so the same as LibTorch's.
  target_link_libraries(${target}
    PUBLIC emp::headers fmt::fmt  torch nlohmann_json::nlohmann_json
    PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX hwy::hwy yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
  # Without this, one header of LibTorch's includes all 1,300 of its operators.
  target_compile_definitions(${target} PUBLIC $<BUILD_INTERFACE:AT_PER_OPERATOR_HEADERS> PRIVATE BOOST_MATH_STANDALONE)
  emp_compile_options(${target})
  emp_compile_by_folder(${target} APART ${kernels} ${vectorised})
endforeach()
if(EMP_CUDA)
  target_sources(emp PRIVATE ${cuda_gpu})
  # LibTorch compiles some operators, such as erfinv, with NVRTC when they are first used. That opens
  # its builtins by name, which only Python would have loaded.
  file(GLOB builtins "${TORCH_INSTALL_PREFIX}/../nvidia/*/lib/libnvrtc-builtins.so.*"
    "${TORCH_INSTALL_PREFIX}/lib/libnvrtc-builtins.so.*")
  list(POP_FRONT builtins nvrtc_builtins)
  target_link_libraries(emp PRIVATE CUDA::cudart ${nvrtc_builtins})
endif()
# Whatever links the library must find its private libraries too.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  target_link_options(emp INTERFACE "LINKER:-rpath-link,${prefix}/lib")
endforeach()

# What `game.source` compiles with.
set(folders fmt::fmt torch nlohmann_json::nlohmann_json)
list(TRANSFORM folders REPLACE "(.+)" "$<TARGET_PROPERTY:\\1,INTERFACE_INCLUDE_DIRECTORIES>")
# Naming the system's own folder would break the standard library's #include_next.
set(folders "$<FILTER:$<REMOVE_DUPLICATES:${folders};${CUDAToolkit_INCLUDE_DIRS}>,EXCLUDE,^(/usr/include)?$>")
set(quoted_folders "\"$<JOIN:${folders},\"$<COMMA> \">\"")
set(nvcc "")
if(EMP_CUDA)
  separate_arguments(nvcc UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
  list(PREPEND nvcc "${CMAKE_CUDA_COMPILER}")
  list(APPEND nvcc ${EMP_NVCC_FLAGS})
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND nvcc -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
endif()
list(TRANSFORM nvcc REPLACE "(.+)" "\"\\1\"")
list(JOIN nvcc ", " quoted_nvcc)
configure_file(games/source/toolchain.hpp.in toolchain.hpp.in @ONLY)
file(GENERATE OUTPUT generated/games/source/toolchain.hpp INPUT "${CMAKE_CURRENT_BINARY_DIR}/toolchain.hpp.in")
target_include_directories(emp PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# What an exported controller needs, in the order of its includes.
set(runtime core/portable core/vec core/dual core/views config/range games/definition games/adapters
    games/table games/model games/optimal_control games/queries games/integrator games/gap_search
    games/kernels runtime/status runtime/lookahead_data runtime/shape runtime/scaling)
list(TRANSFORM runtime PREPEND "../include/emp/")
foreach(name scratch facts network value_function law epigraph_law held_controls forecast
    plan_search observed_controls lookahead safety_filter standalone)
  list(APPEND runtime runtime/${name})
endforeach()
list(TRANSFORM runtime APPEND ".hpp")
emp_embed_sources(emp runtime ${runtime})

emp_add_games(emp_games ${cases})
add_library(emp::games ALIAS emp_games)
set_target_properties(emp_games PROPERTIES EXPORT_NAME games)
set_target_properties(emp_headers PROPERTIES EXPORT_NAME headers)
